"""Cuts text into known phrases, leaving no character over."""

import bisect
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

# One meaning of a phrase, such as {"do": "more", "of": "brightness"}. A filler's is empty.
Sense = Mapping[str, str]
Senses = tuple[Sense, ...]

# Digits, a word of a script that is written with spaces, or any one other character.
_PIECES = re.compile(r"[0-9]+(?:[.:][0-9]+)?|[a-zß-öø-ӿ]+|\S")
# These only separate words: "T.V.", "A/C" and "what's" are "tv", "ac" and "whats".
_SILENT = frozenset("'’‘\"“”`/_・「」『』()〜~‐")
_NOUN_PHRASE = frozenset({"article", "all", "ask", "kind", "name", "label", "word", "place", "room"})
_PAUSES = frozenset(".-")


def pieces_of(text: str) -> list[str]:
    """The smallest units that a phrase may start or end at, with case and width folded."""
    found = _PIECES.findall(unicodedata.normalize("NFKC", text).casefold().replace(". ", " ; ").replace(" -", " − "))
    pieces: list[str] = []
    for piece in found:
        after_initial = piece == ";" and pieces and len(pieces[-1]) == 1 and pieces[-1].isalpha()  # "p. m."
        if not (piece in _SILENT or piece in _PAUSES or after_initial):
            pieces.append(piece)
    return pieces


def key_of(phrase: str) -> str:
    """Spaces do not count, so "bed room" is "bedroom"."""
    return joined(pieces_of(phrase))


def joined(pieces: Sequence[str]) -> str:
    # A number keeps its edge, or "Spot 1 50%" would name Spot 150.
    return "".join(piece + "#" if piece[0].isdigit() else piece for piece in pieces)


@dataclass(frozen=True)
class Phrase:
    key: str
    senses: Senses


class Lexicon:
    def __init__(self, entries: Mapping[str, Senses]) -> None:
        self.entries = entries
        self._keys = sorted(entries)

    def matches(self, pieces: Sequence[str], start: int) -> Iterator[tuple[int, Phrase]]:
        """Each phrase that begins at `start`, with where it ends, shortest first."""
        key = ""
        for end in range(start, len(pieces)):
            key += joined(pieces[end : end + 1])
            if key in self.entries:
                yield end + 1, Phrase(key, self.entries[key])
            following = bisect.bisect_right(self._keys, key)
            if following == len(self._keys) or not self._keys[following].startswith(key):
                return


def segment(pieces: Sequence[str], lexicons: Sequence[Lexicon]) -> list[Phrase] | None:
    """The fewest phrases that cover all the pieces. Of two lexicons that know a phrase, the later one counts."""
    best: dict[int, list[Phrase]] = {0: []}
    for start, piece in enumerate(pieces):
        if start not in best:
            continue
        found = {start + 1: Phrase(piece, (_digits(piece),))} if piece[0] in "0123456789" else {}
        for lexicon in lexicons:
            found.update(lexicon.matches(pieces, start))
        follows_noun = bool(start) and any(not _NOUN_PHRASE.isdisjoint(each) for each in best[start][-1].senses)
        for end, phrase in found.items():
            if follows_noun and all("opens" in each for each in phrase.senses):  # "turn the light up"
                continue
            if end not in best or len(best[start]) + 1 <= len(best[end]):
                best[end] = [*best[start], phrase]
    return best.get(len(pieces))


def skim(pieces: Sequence[str], lexicon: Lexicon) -> list[Phrase]:
    """The longest known phrases from left to right. What lies between them comes as pieces with no senses."""
    phrases, start = [], 0
    while start < len(pieces):
        unknown = (start + 1, Phrase(pieces[start], ()))
        start, phrase = [unknown, *lexicon.matches(pieces, start)][-1]
        phrases.append(phrase)
    return phrases


def _digits(piece: str) -> Sense:
    return {"clock": piece} if ":" in piece else {"number": piece, "digits": ""}
