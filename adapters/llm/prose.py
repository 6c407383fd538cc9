"""Lets through the part of a model's text that is meant for a person, as early as that is certain."""

import re
from collections.abc import Collection

from adapters.llm.written_calls import NAMESPACE

_OPEN, _CLOSE = "<think>", "</think>"


class ThoughtFilter:
    """Removes <think> blocks, wherever the stream happens to split them."""

    def __init__(self) -> None:
        self._thinking = False
        self._undecided = ""

    def feed(self, piece: str) -> str:
        *parts, last = re.split(f"({_OPEN}|{_CLOSE})", self._undecided + piece)
        start = last.rfind("<")
        cut = start if start >= 0 and any(tag.startswith(last[start:]) for tag in (_OPEN, _CLOSE)) else len(last)
        self._undecided = last[cut:]
        spoken = ""
        for part in (*parts, last[:cut]):
            if part in (_OPEN, _CLOSE):
                self._thinking = part == _OPEN
            elif not self._thinking:
                spoken += part
        return spoken

    def rest(self) -> str:
        return "" if self._thinking else self._undecided


class Prose:
    """From the first character that could open a written call, everything is held until the reply is whole."""

    def __init__(self, tools: Collection[str]) -> None:
        self.shown = ""
        self._held = ""
        self._suspicious = False
        self._thoughts = ThoughtFilter()
        name = "|".join([r"\w+\(", *(rf"{re.escape(tool)}\W" for tool in tools)])
        opening = rf"(?P<opening>[<`\[{{]|\b{NAMESPACE}(?:{name}))"
        # The last word waits for one more character, which may be the bracket that makes it a name.
        self._stop = re.compile(rf"{opening}|\b{NAMESPACE}\w*\Z(?<=[\w.])", re.ASCII)

    def feed(self, piece: str) -> str:
        """The text that may be shown now."""
        self._held += self._thoughts.feed(piece)
        if self._suspicious:
            return ""
        if not self.shown:
            self._held = self._held.lstrip()
        stop = self._stop.search(self._held)
        self._suspicious = bool(stop and stop["opening"])
        cut = stop.start() if stop else len(self._held)
        safe, self._held = self._held[:cut], self._held[cut:]
        self.shown += safe
        return safe

    @property
    def held(self) -> str:
        return self._held + self._thoughts.rest()
