"""Notes in the reader's language, and as they are stored."""

from collections.abc import Iterable

from django.utils.translation import gettext, pgettext

from devctl.devices import Json
from devctl.notes import Note


def say(note: Note) -> str:
    return note.fill(gettext(note.template), comma())


def comma() -> str:
    return pgettext("between the items of a list", ", ")


def sentences(parts: Iterable[str]) -> str:
    """Japanese puts no space after its full stop."""
    return "".join(part if part.endswith(("。", "？")) else f"{part} " for part in parts if part).rstrip()


def stored(note: Note) -> Json:
    return {"template": note.template, "values": note.values}


def restored(data: Json) -> Note:
    return Note(data["template"], data["values"])
