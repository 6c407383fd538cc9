"""Steps, one for each device, are gathered into as few calls and timers as will do."""

from collections.abc import Sequence
from dataclasses import dataclass

from devctl.devices import Json
from devctl.functions import Functions
from devctl.notes import Refusal
from smarthome.phrases.results import Declined, Request
from smarthome.phrases.times import Timing

# How the second half of "for ten minutes" puts things back. Nothing here unlocks or opens a door.
ENDINGS = {
    ("power", "on"): "off", ("power", "off"): "on", ("action", "start"): "stop", ("action", "mute"): "mute",
    ("action", "pause"): "play", ("action", "play"): "pause", ("action", "open"): "close", ("action", "unlock"): "lock",
}  # fmt: skip


@dataclass(frozen=True)
class Step:
    function: str
    target: str  # a device's id, or a group that the gate will pick from
    settings: Json
    timing: Timing | None = None


def requests_for(steps: Sequence[Step], functions: Functions) -> tuple[Request, ...]:
    requests: list[Request] = []
    for timing in _distinct([step.timing for step in steps]):
        calls = _grouped([step for step in steps if step.timing == timing])
        for call in calls:
            _check(call, functions)
        if timing is None:
            requests += calls
        elif timing.lasts:
            endings = [_ending(call) for call in calls]
            requests += [*calls, timer_for(endings, {"in_seconds": timing.lasts, "ending": True})]
        else:
            requests.append(timer_for(calls, timing.start))
    return tuple(requests)


def _check(call: Request, functions: Functions) -> None:
    """Two clauses may ask for settings that cannot go together."""
    if call.function not in functions:
        raise Declined
    try:
        if controller := functions[call.function].controller:
            controller.check_arguments(call.arguments)
    except Refusal:
        raise Declined from None


def _distinct(timings: Sequence[Timing | None]) -> list[Timing | None]:
    return [each for index, each in enumerate(timings) if each not in timings[:index]]


def _grouped(steps: Sequence[Step]) -> list[Request]:
    """One call for each device, shared by the devices that get the same."""
    settings: dict[tuple[str, str], Json] = {}
    for step in steps:
        known = settings.setdefault((step.function, step.target), {})
        if (known.get("action"), step.settings.get("action")) == ("stop", "dock"):  # docking stops it
            known.clear()
        if any(known.get(name, value) != value for name, value in step.settings.items()):
            raise Declined
        known |= step.settings
    calls: dict[tuple[str, str], Request] = {}
    for (function, target), each in settings.items():
        call = calls.setdefault((function, str(sorted(each.items()))), Request(function, {"devices": [], **each}))
        call.arguments["devices"].append(target)
    return list(calls.values())


def _ending(call: Request) -> Request:
    name = "action" if "action" in call.arguments else "power"
    is_running = call.function in ("control_aircon", "control_fan") and name not in call.arguments
    value = "off" if is_running else ENDINGS.get((name, call.arguments.get(name, "")))
    if value is None:
        raise Declined
    return Request(call.function, {"devices": call.arguments["devices"], name: value})


def timer_for(calls: Sequence[Request], when: Json) -> Request:
    return Request("set_timer", {"calls": [{"function": c.function, "arguments": c.arguments} for c in calls], **when})
