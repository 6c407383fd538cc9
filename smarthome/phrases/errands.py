"""Sentences about the assistant's own affairs: undo, timers and routines."""

import unicodedata
from collections.abc import Sequence

from smarthome.phrases.language import Language
from smarthome.phrases.lexicon import Sense
from smarthome.phrases.results import Declined, Request
from smarthome.phrases.steps import timer_for
from smarthome.phrases.targets import Scene
from smarthome.phrases.times import Timing
from smarthome.phrases.words import CONTENT, NOUNS, TIME, Tags, has

LONGEST_NAME = 60
_SMALL_WORDS = {"polite", "article", "join", "link", "wake", "get", "query"}
_EDGES = " \t\n\"'“”「」『』.。!、,"


def is_errand(tags: Tags) -> bool:
    return tags.any("special", "routine_name", "timer") or ("routine" in tags and "scene" not in tags)


def errand_of(words: Sequence[Sense], scene: Scene, timing: Timing | None) -> Request:
    tags = Tags(words)
    others = {slot for word in words if not has([word], TIME) for slot in word} - _SMALL_WORDS
    if others == {"special"} and not timing:
        return Request(tags.one("special"), {})
    only_runs = others <= {"routine_name", "routine", "verb", "do", "of"} and tags.all("of") <= {"mode"}
    if "routine_name" in tags and only_runs and tags.all("do") <= {"start", "on", "play"}:
        return _running(tags.one("routine_name"), timing)
    says_more = tags.any("is", "ask", "except", "special", *(CONTENT - NOUNS - {"do", "all", "it"}))
    if "timer" in tags and tags.one("do") in ("cancel", "stop", "off", "release") and not says_more:
        return Request("cancel_timer", _timers_meant(tags, scene))
    raise Declined


def _running(name: str, timing: Timing | None) -> Request:
    call = Request("run_routine", {"name": name})
    if timing and timing.lasts:  # a routine has no opposite to end it with
        raise Declined
    return timer_for([call], timing.start) if timing else call


def _timers_meant(tags: Tags, scene: Scene) -> dict[str, object]:
    if not tags.any(*NOUNS):
        if "vague" in tags:  # "clear my schedule" is about a calendar
            raise Declined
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
            is_name = 0 < len(name) <= LONGEST_NAME and not name.lower().startswith(language.not_names)
            return Request("save_routine", {"name": name}) if is_name else None
    return None
