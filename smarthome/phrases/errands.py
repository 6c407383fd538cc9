"""Sentences about the assistant's own affairs: undo, timers and routines."""

import unicodedata
from collections.abc import Sequence

from smarthome.phrases.language import Language
from smarthome.phrases.lexicon import Sense
from smarthome.phrases.results import Declined, Request
from smarthome.phrases.targets import Scene
from smarthome.phrases.words import CONTENT, NOUNS, Tags

SLOTS = ("special", "routine_name", "timer", "routine")
LONGEST_NAME = 60
_EDGES = " \t\n\"'“”「」『』.。!、,"


def errand_of(words: Sequence[Sense], scene: Scene) -> Request:
    tags = Tags(words)
    others = {slot for word in words for slot in word} - {"polite", "article", "join", "link", "wake", "get", "query"}
    if others == {"special"}:
        return Request(tags.one("special"), {})
    only_runs = others <= {"routine_name", "routine", "verb", "do"} and tags.all("do") <= {"start", "on", "play"}
    if "routine_name" in tags and only_runs and ("query" not in tags or "polite" in tags):
        return Request("run_routine", {"name": tags.one("routine_name")})
    says_more = tags.any("is", "ask", "except", "special", *(CONTENT - NOUNS - {"do", "all", "it"}))
    if "timer" in tags and tags.one("do") in ("cancel", "stop", "off", "release") and not says_more:
        return Request("cancel_timer", _timers_meant(tags, scene))
    raise Declined


def _timers_meant(tags: Tags, scene: Scene) -> dict[str, object]:
    if not tags.any(*NOUNS):
        return {"all": True} if tags.any("all", "plural") else {}
    strict, loose = scene.matching(tags)
    if not loose:
        raise Declined
    return {"devices": [device.id for device in scene.directory.in_order(strict or loose)]}


def routine_to_save(text: str, language: Language) -> Request | None:
    """The new name in "save that as movie time" is in no lexicon, so this sentence is matched by its edges."""
    plain = unicodedata.normalize("NFKC", text).strip(_EDGES)
    for before, after in language.saving:
        if plain.lower().startswith(before) and plain.lower().endswith(after):
            name = plain[len(before) : len(plain) - len(after)].strip(_EDGES)
            return Request("save_routine", {"name": name}) if 0 < len(name) <= LONGEST_NAME else None
    return None
