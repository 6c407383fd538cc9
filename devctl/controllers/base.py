"""What every controller shares. A controller only plans: it does no I/O and remembers nothing."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from devctl.devices import Device, Family, Json, State
from devctl.notes import Note, Refusal, note, terms
from devctl.switchbot.catalog import model_of
from devctl.text import clip, fold

# How far a reading may be from what was asked and still count. Motors stop near the mark, and lamps round.
TOLERANCES = {"position": 5, "brightness": 2, "color_temperature": 100, "speed": 2}
COLOR_TOLERANCE = 8
SEQUELS = {
    "returning": ("charging", "docked"),
    "paused": ("idle", "charging", "docked"),
}  # a vacuum may have got further
SETTLE_SECONDS: dict[Family, float] = {
    "lock": 5, "bot": 6, "curtain": 10, "blind": 10, "shade": 10, "vacuum": 10, "garage": 20, "thermostat": 30,
}  # fmt: skip


@dataclass(frozen=True)
class Command:
    name: str
    parameter: Any = "default"
    custom: bool = False  # a button that the owner taught the remote
    retry_safe: bool = False  # it names an end state, so sending it twice does no harm
    pause: float = 0.0  # seconds to wait before it


@dataclass(frozen=True)
class Plan:
    commands: tuple[Command, ...]
    settings: Json  # what the receipt says, in the function's argument names
    outcome: State  # what should be true afterwards; empty if that cannot be known
    sensitive: bool = False
    notes: tuple[Note, ...] = ()

    def __add__(self, later: "Plan") -> "Plan":
        return Plan(
            self.commands + later.commands,
            self.settings | later.settings,
            self.outcome | later.outcome,
            self.sensitive or later.sensitive,
            self.notes + later.notes,
        )


NOTHING = Plan((), {}, {})


class LeftAlone(Refusal):
    """The request does not apply to this device as it now is. In a group, that is no failure."""


class Controller(ABC):
    families: ClassVar[tuple[Family, ...]]
    arguments: ClassVar[tuple[str, ...]]  # every setting; the function's definition must list exactly these
    exclusive: ClassVar[tuple[tuple[str, ...], ...]] = ()  # sets of settings, of which a call may give only one
    restores: ClassVar[dict[str, str]] = {}  # setting -> the reading that undo takes it from

    @abstractmethod
    def supported(self, device: Device) -> set[str]:
        """The settings of a device in one of `families`."""

    @abstractmethod
    def build(self, device: Device, state: State, wanted: Json) -> Plan:
        """Plan settings that are known to suit the device and each other."""

    def settings(self, device: Device) -> frozenset[str]:
        """The argument names that this device accepts. Empty if it is not this controller's."""
        return frozenset(self.supported(device) if device.family in self.families else ())

    def choices(self, device: Device, setting: str) -> tuple[str, ...]:
        """The values of a setting that is a choice of words. Empty for any other."""
        return self.words(device, setting) if setting in self.settings(device) else ()

    def words(self, device: Device, setting: str) -> tuple[str, ...]:
        """`choices`, for a setting that the device is known to have."""
        return tuple(model_of(device).modes) if setting == "mode" else ()

    def needs_state(self, device: Device, arguments: Json) -> bool:
        """Whether the plan depends on a fresh reading."""
        return model_of(device).status and any(name.endswith("_step") for name in given(arguments))

    def check_arguments(self, arguments: Json) -> None:
        """Refuse what no device could do: nothing at all, or two things that contradict each other."""
        wanted = given(arguments)
        if self.arguments and not wanted:
            raise Refusal(note("Say what to change: %(settings)s.", settings=terms(*self.arguments)))
        clashes = [[name for name in names if name in wanted] for names in self.exclusive]
        if wanted.get("power") == "off":
            clashes.append([name for name in wanted if name not in ("child_lock", "night_light")])
        for clash in clashes:
            if len(clash) > 1:
                raise contradiction(clash)

    def objection(self, device: Device, arguments: Json) -> Note | None:
        """Why this device cannot do what is asked, whatever state it is in."""
        able = self.settings(device)
        if not able:
            return note("%(name)s cannot be controlled that way.", name=device.name)
        for setting, value in given(arguments).items():
            if setting not in able:
                return note(
                    "%(name)s has no %(setting)s setting. It has: %(settings)s.",
                    name=device.name,
                    setting=terms(setting),
                    settings=terms(*(name for name in self.arguments if name in able)),
                )
            if not self.accepts(device, setting, value):
                return note(
                    "%(name)s has no “%(value)s”. It has: %(choices)s.",
                    name=device.name,
                    value=terms(clip(str(value))),
                    choices=terms(*self.choices(device, setting)),
                )
        return None

    def accepts(self, device: Device, setting: str, value: Any) -> bool:
        choices = self.choices(device, setting)
        return not choices or pick(str(value), choices) is not None

    def plan(self, device: Device, state: State, arguments: Json) -> Plan:
        self.check_arguments(arguments)
        if reason := self.objection(device, arguments):
            raise Refusal(reason)
        plan = self.build(device, state, given(arguments))
        sensitive = any(each.name in model_of(device).sensitive for each in plan.commands)
        marked = device.options.needs_approval and device.family != "lock"  # anyone may lock a door
        return replace(plan, sensitive=sensitive or marked)

    def undo(self, device: Device, before: State, plan: Plan) -> Json | None:
        """The arguments, less `devices`, that put back what `plan` changed. None if that is not known."""
        if "power" in plan.outcome and before.get("power") == "off":
            return {"power": "off"}
        readings = {setting: ({"power": "power"} | self.restores).get(setting) for setting in plan.settings}
        if not readings or not all(each in before and each in plan.outcome for each in readings.values()):
            return None
        arguments = {setting: before[str(reading)] for setting, reading in readings.items()}
        return None if self.objection(device, arguments) else arguments


def given(arguments: Json) -> Json:
    """The settings among `arguments`. A step of zero asks for nothing."""
    return {
        name: value
        for name, value in arguments.items()
        if name != "devices" and not (name.endswith("_step") and value == 0)
    }


def contradiction(settings: list[str]) -> Refusal:
    return Refusal(note("These cannot be set together: %(settings)s.", settings=terms(*settings)))


def pick(word: str, choices: Sequence[str]) -> str | None:
    """The choice that `word` spells, if any."""
    if word in choices:
        return word
    folded = fold(word)
    return next((each for each in choices if fold(each) == folded), None)


def command(device: Device, name: str, parameter: Any = "default", pause: float = 0.0) -> Command:
    return Command(name, parameter, retry_safe=model_of(device).retry_safe(name), pause=pause)


def step(device: Device, name: str, parameter: Any = "default", **settings: Any) -> Plan:
    """One command, whose settings are read back under the same names."""
    return Plan((command(device, name, parameter),), settings, dict(settings))


def offered_by(device: Device, commands: Mapping[str, Sequence[str]]) -> set[str]:
    """The settings for which the device has any of the listed commands."""
    known = model_of(device).commands
    return {setting for setting, names in commands.items() if any(name in known for name in names)}


def stepped(device: Device, now: int | None, change: int, low: int, high: int) -> int:
    """A relative change made absolute."""
    if now is None:
        raise Refusal(note("The current setting of %(name)s is not known. Give an exact value.", name=device.name))
    return max(low, min(high, now + change))


def took_effect(outcome: State, state: State) -> bool | None:
    """Whether a reading shows what a plan expected. None if it cannot tell, or the device is still moving."""
    if not outcome or state.get("moving") or state.get("lock") in ("locking", "unlocking"):
        return None
    if state.get("online") is False:  # the cloud is repeating the last thing it heard
        return None
    if any(key in state and not _matches(key, wanted, state[key]) for key, wanted in outcome.items()):
        return False
    return True if outcome.keys() <= state.keys() else None


def _matches(key: str, wanted: Any, seen: Any) -> bool:
    if key in TOLERANCES:
        return bool(abs(wanted - seen) <= TOLERANCES[key])
    if key == "color":
        pairs = zip(bytes.fromhex(wanted[1:]), bytes.fromhex(seen[1:]), strict=True)
        return all(abs(one - other) <= COLOR_TOLERANCE for one, other in pairs)
    if key == "activity":
        return wanted == seen or seen in SEQUELS.get(wanted, ())
    return bool(wanted == seen)


def settle_seconds(device: Device) -> float:
    """How long to leave a device before reading back."""
    return SETTLE_SECONDS.get(device.family, 3.0)
