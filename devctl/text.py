"""Comparing and quoting what people type."""

import unicodedata

QUOTE_LIMIT = 60


def fold(text: str) -> str:
    """The form in which names are compared: width, letter case and runs of spaces make no difference."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def clip(text: str, limit: int = QUOTE_LIMIT) -> str:
    """Outside text, made short and printable enough to quote in a sentence."""
    shown = "".join(each if each.isprintable() else " " for each in text[:limit])
    return f"{shown}…" if len(text) > limit else shown
