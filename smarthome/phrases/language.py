"""Loads the languages, each of which is a folder of YAML under languages/."""

import itertools
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import yaml

from smarthome.phrases.lexicon import Lexicon, Senses, key_of, pieces_of, segment

FOLDER = Path(__file__).parent / "languages"
DESCRIBING = frozenset({"kind", "place", "label"})
_RULE = re.compile(r"<(\w+)>")
_SYNTAX = re.compile(r"([()\[\]|])")


@dataclass(frozen=True)
class Language:
    code: str
    letters: re.Pattern[str]
    verb_last: bool  # verbs and particles follow what they govern, as in Japanese
    says: Mapping[str, str]  # our own questions
    examples: Mapping[str, list[str]]  # function -> sentences, with {name} for a device
    saving: list[tuple[str, str]]  # what comes before and after the name of a new routine, longest first
    not_names: tuple[str, ...]  # how a format starts, as in "save this as a PDF"
    announcing: tuple[str, ...]  # the endings with which people say what they will do themselves
    rules: Mapping[str, str]
    words: Mapping[str, list[str]]  # tags -> templates

    @cached_property
    def lexicon(self) -> Lexicon:
        entries: dict[str, Senses] = {}
        for tags, templates in self.words.items():
            sense = {slot: value for slot, _, value in (tag.partition("=") for tag in tags.split()) if slot != "filler"}
            for template in templates:
                for key in expand(template, self.rules):
                    if sense not in (known := entries.get(key, ())):
                        entries[key] = (*known, sense)
        return Lexicon(entries)

    def is_announcement(self, text: str) -> bool:
        return key_of(text).rstrip("。!;ー").endswith(self.announcing)


def expand(template: str, rules: Mapping[str, str]) -> list[str]:
    """The key of every phrase that a template allows: (one|other), [optional] and <rule>."""
    while _RULE.search(template):
        template = _RULE.sub(lambda match: f"({rules[match[1]]})", template)
    # Each open bracket holds its finished alternatives and the one being read.
    finished: list[list[str]] = [[]]
    current = [[""]]
    for part in filter(None, _SYNTAX.split(template)):
        if part in "([":
            finished.append([""] if part == "[" else [])
            current.append([""])
        elif part == "|":
            finished[-1] += current[-1]
            current[-1] = [""]
        else:
            endings = finished.pop() + current.pop() if part in ")]" else [_key_of(part)]
            current[-1] = [start + ending for start in current[-1] for ending in endings]
    [alternatives], [last] = finished, current
    return [key for key in alternatives + last if key]


_key_of = cache(key_of)


def load_language(folder: Path) -> Language:
    # The base loader reads only strings, so `on`, `off` and `no` stay words.
    data = yaml.load((folder / "language.yaml").read_bytes(), yaml.CBaseLoader)
    words: defaultdict[str, list[str]] = defaultdict(list)
    for path in sorted((folder / "words").glob("*.yaml")):
        document = yaml.compose(path.read_bytes(), yaml.CBaseLoader)  # as nodes, so that a repeated key adds more
        for tags, templates in document.value if document else ():
            words[tags.value] += templates.value.split(",")
    edges = itertools.product(data["saving"]["before"], data["saving"]["after"])
    return Language(
        code=folder.name,
        letters=re.compile(data["letters"]),
        verb_last=data["verb"] == "last",
        says=data["says"],
        examples=data["examples"],
        saving=sorted(edges, key=lambda pair: -len("".join(pair))),
        not_names=tuple(data["saving"].get("unless", ())),
        announcing=tuple(data.get("announcing", ())),
        rules=data["rules"],
        words=words,
    )


@cache
def languages() -> dict[str, Language]:
    return {folder.name: load_language(folder) for folder in sorted(FOLDER.iterdir()) if folder.is_dir()}


@cache
def nouns() -> Lexicon:
    """The words of every language that may describe a device, since a name can be in any of them."""
    entries: dict[str, Senses] = {}
    for language in languages().values():
        for key, senses in language.lexicon.entries.items():
            if found := tuple(each for each in senses if not DESCRIBING.isdisjoint(each) and "do" not in each):
                entries.setdefault(key, found)
    return Lexicon(entries)


def is_plural(name: str) -> bool:
    """A name such as "Hall Lights" takes a plural verb."""
    return any("plural" in sense for sense in nouns().entries.get(key_of(name.rpartition(" ")[2]), ()))


def language_of(text: str, default: str = "en") -> str:
    """The language whose letters are used. In a mixture it is the one that supplies the grammar, not the names."""
    return next((language.code for language in languages_in(text[:400])), default)


def languages_in(text: str) -> list[Language]:
    """Those whose letters appear, the likeliest first."""
    pieces = pieces_of(text)
    written = [each for each in languages().values() if any(map(each.letters.match, pieces))]
    return sorted(written, key=lambda each: _grammar_in(pieces, each), reverse=True) if len(written) > 1 else written


def _grammar_in(pieces: list[str], language: Language) -> tuple[int, bool, int]:
    own = [piece if language.letters.match(piece) else "\0" for piece in pieces]
    found = [phrase for start in range(len(own)) for _, phrase in language.lexicon.matches(own, start)]
    telling = {
        phrase.key for phrase in found if any({"verb", "is", "ask", "article"} & set(each) for each in phrase.senses)
    }
    return len(telling), bool(own) and own[-1] != "\0", len(own) - own.count("\0")


def is_yes(text: str) -> bool:
    return _is_only(text, "yes")


def is_no(text: str) -> bool:
    return _is_only(text, "no")


def _is_only(text: str, reply: str) -> bool:
    """The whole message is this reply, give or take a "please" and a full stop."""
    pieces = pieces_of(text) if len(text) <= 60 else []
    for language in languages().values():
        phrases = segment(pieces, [language.lexicon]) or []
        replies = [any(sense.get("reply") == reply for sense in phrase.senses) for phrase in phrases]
        asides = [any(sense in ({"polite": ""}, {"join": "pause"}) for sense in phrase.senses) for phrase in phrases]
        if any(replies) and all(map(max, replies, asides)):
            return True
    return False
