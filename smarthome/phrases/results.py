"""What goes into the phrasebook with a sentence, and what comes out."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from devctl.devices import Json, State

Form = Literal["value", "yes_no", "any", "all", "which", "how_many"]
LOW_BATTERY = 20  # percent


class Declined(Exception):
    """This reading of the sentence makes no sense, or none that is certain."""


@dataclass(frozen=True)
class Context:
    room: str = ""  # where the speaker is
    last_devices: tuple[str, ...] = ()  # the ids that "it" means
    pending: Json | None = None  # from the previous `Understood`, if that asked something
    now: datetime = field(default_factory=lambda: datetime.now().astimezone())


@dataclass(frozen=True)
class Request:
    function: str
    arguments: Json


@dataclass(frozen=True)
class Question:
    """What the person wants to know about the devices of a `get_status` call."""

    about: str = ""  # a key of `State`, or "" for how the device is in general
    form: Form = "value"
    # on | off, open | closed, locked | unlocked, an activity, "detected" for motion and leaks, "low" for a battery
    wanted: str = ""

    def holds(self, state: State) -> bool | None:
        """Whether a device is as asked, or None when its state does not say."""
        value = state.get(self.about)
        if self.about == "power" and value is None and state.get("activity"):
            value = "on" if state["activity"] in ("cleaning", "returning") else "off"
        if value is None or not self.wanted:
            return None
        if self.about == "position":
            value = "open" if value > 0 else "closed"
        if self.about == "battery":
            value = "low" if state["battery"] <= LOW_BATTERY else "enough"
        if self.about == "lock" and value not in ("locked", "unlocked"):
            return False if self.wanted == "locked" else None
        if (self.wanted, value) == ("docked", "charging"):
            return True
        return bool(value) if self.wanted == "detected" else bool(value == self.wanted)


@dataclass(frozen=True)
class Understood:
    language: str
    calls: tuple[Request, ...] = ()
    question: Question | None = None  # the person asked this, and `calls` is one get_status
    ask: str = ""  # our own question, in their language; there are no calls
    pending: Json | None = None  # hand this back in the next Context, so that a short answer completes it
