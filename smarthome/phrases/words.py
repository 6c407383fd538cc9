"""From phrases with several senses to readings with one each, and the tags that a run of words carries."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from smarthome.phrases.lexicon import Phrase, Sense, Senses
from smarthome.phrases.results import Declined

MOST_READINGS = 64

PLACES = frozenset({"place", "room", "here", "home"})
THINGS = frozenset({"kind", "name", "label", "word"})
NOUNS = PLACES | THINGS
TARGET = NOUNS | {"all", "plural", "single", "it", "generic", "article", "both", "kind_too", "name_too"}
VALUES = frozenset({"number", "level", "color", "white", "mode", "swing", "station", "button"})
TIME = frozenset({"seconds", "clock", "half_day", "sun", "day", "days", "later"})
CONTENT = NOUNS | VALUES | TIME | {"do", "of", "about", "it", "all", "single", "degree", "amount", "power"}


def has(words: Iterable[Sense], slots: Iterable[str]) -> bool:
    wanted = frozenset(slots)
    return any(not wanted.isdisjoint(word) for word in words)


class Tags:
    """Everything that some words say, in no order."""

    def __init__(self, words: Iterable[Sense]) -> None:
        self._values: defaultdict[str, set[str]] = defaultdict(set)
        for word in words:
            for slot, value in word.items():
                self._values[slot].add(value)
        if "kind_too" in self._values and not self.any(*THINGS):  # borrowed from a name beside it
            self._values["kind"] = self._values["kind_too"]

    def __contains__(self, slot: str) -> bool:
        return slot in self._values

    def any(self, *slots: str) -> bool:
        return not self._values.keys().isdisjoint(slots)

    def all(self, slot: str) -> set[str]:
        return set(self._values.get(slot, ()))

    @property
    def names_a_lock(self) -> bool:
        """The lock itself is spoken of, and not its door. 「玄関の鍵」 does so even as a name."""
        return "lock" in self.all("kind") | self.all("kind_too")

    def one(self, slot: str) -> str:
        """The value of a slot, or "" if it has none. Two values contradict each other."""
        values = self._values.get(slot, {""})
        if len(values) > 1:
            raise Declined
        return next(iter(values))


def check_grammar(words: Sequence[Sense], verb_last: bool) -> None:
    """Word order is free, but a word that belongs elsewhere, or an article with no noun, spoils a reading."""
    links = {word["link"] for word in words if word.keys() == {"link"}}
    is_timed_oddly = "after" in links and not has(words, ("seconds",))
    has_deadline = not links.isdisjoint(("until", "by")) and has(words, TIME)
    if has(words, ("reply", "refuse")) or is_timed_oddly or has_deadline or _dangles(words, verb_last):
        raise Declined


def _dangles(words: Sequence[Sense], verb_last: bool) -> bool:
    if not verb_last:
        return bool(words) and not has(words, ("is",)) and ("article" in words[-1] or words[-1].keys() == {"link"})
    # A particle makes a noun or a condition of the verb before it: 「消すと」, 「消すには」.
    after_verbs = (then for word, then in itertools.pairwise(words) if "verb" in word)
    return any(word.keys() == {"link"} or "particle" in word for word in after_verbs)


def readings(phrases: Sequence[Phrase], verb_last: bool) -> Iterator[list[Sense]]:
    """Every way to give each phrase one of the senses that fit its position, without the fillers."""
    kept = _without_wake_words([phrase.senses for phrase in phrases if any(phrase.senses)])
    options = kept if verb_last else [_fitting(kept, index) for index in range(len(kept))]
    if math.prod(map(len, options)) <= MOST_READINGS:
        for reading in itertools.product(*options):
            yield [word for word in reading if word]


def _without_wake_words(options: list[Senses]) -> list[Senses]:
    """A wake word is passed over only at either end: in "turn off the computer light" it is a name we do not know."""
    inner = [index for index, senses in enumerate(options) if has(senses, CONTENT | {"verb"})]
    middle = range(inner[0], inner[-1]) if inner else ()
    return [
        tuple(each for each in senses if "wake" not in each or index not in middle)
        for index, senses in enumerate(options)
    ]


def _fitting(options: Sequence[Senses], index: int) -> Senses:
    """Where verbs come first, position tells "lock the door" from "the door lock", and "on the porch" from "is on"."""
    senses = options[index]
    if len(senses) < 2:
        return senses
    following = options[index + 1] if index + 1 < len(options) else ()
    if has(senses, ("except",)):  # "but" leaves something out, unless a new request follows
        return tuple(each for each in senses if ("except" in each) != has(following, ("verb", "polite")))
    starts_clause = index == 0 or has(options[index - 1], ("join", "polite", "remark", "wake", "aside"))
    after_wish = index > 0 and has(options[index - 1], ("get",))
    if has(senses, ("verb",)) and not after_wish:
        is_verb = starts_clause or has(following, ("article", "it"))
        if not is_verb or has(following, TARGET):
            senses = tuple(each for each in senses if ("verb" in each) == is_verb) or senses
    if not has(following, NOUNS | VALUES | {"article", "of", "all"}):
        senses = tuple(each for each in senses if "link" not in each and "article" not in each) or senses
    elif has(senses, ("link",)) and has(itertools.chain(*options[:index], *options[index + 1 :]), VALUES | {"do"}):
        senses = tuple(each for each in senses if "do" not in each)  # something else says what to do
    elif has(following, ("kind",)) and has(senses, ("label",)):
        senses = tuple(each for each in senses if "label" in each)
    return senses
