"""Clauses become calls: each order meets its devices, and is made now or put on a timer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache

from devctl.devices import Device, Json
from devctl.functions import Functions
from devctl.notes import Refusal
from devctl.targets import resolve
from smarthome.phrases.clauses import Clause
from smarthome.phrases.directory import Ids
from smarthome.phrases.lexicon import Sense
from smarthome.phrases.orders import Order, order_of, usual_kind
from smarthome.phrases.results import Context, Declined, Request
from smarthome.phrases.settings import POWER, settings_for
from smarthome.phrases.targets import Scene, devices_for
from smarthome.phrases.times import Timing, timing_of
from smarthome.phrases.words import NOUNS, PLACES, THINGS, TIME, Tags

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


class Commands:
    def __init__(self, functions: Functions, scene: Scene, context: Context, times: Sequence[str]) -> None:
        self.functions, self.scene, self.room = functions, scene, context.room
        self.now: datetime = context.now
        self.times = times  # their answers to "which time?"

    def calls(self, clauses: Sequence[Clause]) -> tuple[Request, ...]:
        scene, kept = self.scene, frozenset[str]()
        groups: list[list[Step]] = []
        for before, clause in zip([None, *clauses], clauses, strict=False):
            tags = Tags(_with_kind_from(before, clause))
            order = order_of(clause.words)
            if order.action == "keep":
                kept |= _kept(scene, tags, order)
                continue
            timing = timing_of(clause.words, self.now, self.times)
            groups.append([replace(step, timing=timing) for step in self._steps(scene, clause, tags, order)])
            scene = replace(scene, last=frozenset(step.target for step in groups[-1]) & scene.directory.everything)
        targets = {step.target for group in groups for step in group}
        if not groups or (kept and (kept & targets or targets - scene.directory.everything)):
            raise Declined
        return _requests(_timed(groups, clauses[0]))

    def _steps(self, scene: Scene, clause: Clause, tags: Tags, order: Order) -> list[Step]:
        _check_complete(tags, order, follows_on=bool(scene.last) and not tags.any(*PLACES))
        kind = usual_kind(order)
        if order.action in ("on", "off", "shut") and not kind and _means_everything(tags):
            return self._everything(scene, clause, tags, POWER[order.action])
        if order.action == "lock" and not tags.any(*THINGS, "it", "here"):
            tags = Tags([*clause.words, {"all": ""}])
        if "vacuum" in tags.all("kind") and not tags.any("name", "word"):
            tags = _for_the_vacuum(scene, clause, tags)
        if nearby := scene.place(Tags(clause.nearby)):
            scene = replace(scene, here=nearby)
        meaning = cache(lambda family: settings_for(order, family))

        def can(device: Device) -> bool:
            function, settings = meaning(device.family) or ("", {})
            controller = self.functions[function].controller if function in self.functions else None
            return controller is not None and not controller.objection(device, settings)

        ids = scene.excepted(clause.exceptions, devices_for(scene, tags, kind, can))
        steps = [
            Step(found[0], each.id, found[1])
            for each in scene.directory.in_order(ids)
            if (found := meaning(each.family))
        ]
        opens_several = len(steps) > 1 and any(_opens_a_door(step) for step in steps)
        if not steps or opens_several or ("both" in tags and len(steps) != 2):
            raise Declined
        return steps

    def _everything(self, scene: Scene, clause: Clause, tags: Tags, power: str) -> list[Step]:
        """The gate is given the group itself, so that it leaves out plugs and says so."""
        settings, home = {"power": power}, scene.directory.home
        if namesakes := scene.directory.having("name", tags.one("name_too")) if "all" not in tags else None:
            return [Step("set_power", each.id, settings) for each in scene.directory.in_order(namesakes)]
        group = _group_named(scene, tags)
        if not clause.exceptions:
            return [Step("set_power", group, settings)]
        try:
            covered = resolve(home, [group], self.functions["set_power"].controller, settings).devices
        except Refusal:
            raise Declined from None
        ids = scene.excepted(clause.exceptions, frozenset(device.id for device in covered))
        if not ids:
            raise Declined
        return [Step("set_power", device.id, settings) for device in scene.directory.in_order(ids)]


def _with_kind_from(before: Clause | None, clause: Clause) -> list[Sense]:
    """In "turn the hall light on and the kitchen off", the kitchen is its light."""
    lacks_kind = before and clause.has(PLACES) and not clause.has(THINGS | {"about", "of", "all"})
    return clause.words + (before.only(("kind", "kind_too")) if before and lacks_kind else [])


def _check_complete(tags: Tags, order: Order, follows_on: bool) -> None:
    """Refuse fragments that only happen to be made of our words, such as "cool" or "the vacuum can clean"."""
    is_aimed = tags.any(*THINGS, "of", "about") or follows_on
    is_bare_value = not order.action and not (order.station or order.button)
    faults = (
        "vague" in tags and not (tags.any(*THINGS, "of") or follows_on or tags.all("about") - {"light"}),
        order.sign and not (is_aimed or tags.any("it", "amount", *PLACES) or tags.all("degree") and "do" in tags),
        is_bare_value and not tags.any(*NOUNS, "of", "it") and ("verb" not in tags or order.mode == "cool"),
        order.action in ("open", "close", "unlock") and not tags.any(*THINGS, "room", "place") and not follows_on,
        order.action == "play" and "about" in tags and "resumes" not in tags,  # "play a song" wants one chosen
        "modal" in tags and "passive" not in tags,
        "query" in tags and "polite" not in tags,
    )
    if any(faults):
        raise Declined


def _means_everything(tags: Tags) -> bool:
    if tags.any("name", "label", "word", "about", "it", "of") or tags.all("kind") - {"everything"}:
        return False
    return tags.any(*PLACES, "all")


def _for_the_vacuum(scene: Scene, clause: Clause, tags: Tags) -> Tags:
    """A home's only vacuum cleans every room on its floor, wherever it is kept."""
    vacuums, place = scene.directory.in_order(scene.directory.having("kind", "vacuum")), scene.place(tags)
    if (
        len(vacuums) != 1
        or not place
        or vacuums[0].floor not in {each.floor for each in scene.directory.in_order(place)}
    ):
        return tags
    return Tags({slot: value for slot, value in word.items() if slot not in PLACES} for word in clause.words)


def _group_named(scene: Scene, tags: Tags) -> str:
    place, home = scene.place(tags), scene.directory.home
    if not tags.any("place", "room", "here"):
        return "all"
    for name, devices in (*home.rooms.items(), *home.floors.items()):
        if {device.id for device in devices} == place:
            return name
    raise Declined


def _kept(scene: Scene, tags: Tags, order: Order) -> Ids:
    if order.values or not tags.any(*NOUNS):
        raise Declined
    return scene.matching(tags)[1]


def _opens_a_door(step: Step) -> bool:
    return step.function in ("control_lock", "control_garage") and step.settings["action"] in ("unlock", "open")


def _timed(groups: list[list[Step]], first: Clause) -> list[Step]:
    """A time that opens the sentence covers all of it. One that ends it might, so that is not guessed."""
    steps = [step for group in groups for step in group]
    timed = [step for step in steps if step.timing]
    if not timed or len(timed) == len(steps):
        return steps
    opening = next(word for word in first.words if Tags([word]).any(*TIME, *NOUNS, "do", "verb"))
    if Tags([opening]).any(*TIME) and len(timed) == len(groups[0]):
        return [replace(step, timing=timed[0].timing) for step in steps]
    if steps[0].timing is None and {step.target for step in steps if not step.timing} == {
        step.target for step in timed
    }:
        return steps
    raise Declined


def _requests(steps: Sequence[Step]) -> tuple[Request, ...]:
    requests: list[Request] = []
    for timing in _distinct([step.timing for step in steps]):
        calls = _grouped([step for step in steps if step.timing == timing])
        if timing is None:
            requests += calls
        elif timing.lasts:
            requests += [
                *calls,
                _timer([_ending(call) for call in calls], {"in_seconds": timing.lasts, "ending": True}),
            ]
        else:
            requests.append(_timer(calls, timing.start))
    return tuple(requests)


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
        if each.get("power") == "off" and len(each) > 1:
            raise Declined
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


def _timer(calls: Sequence[Request], when: Json) -> Request:
    return Request("set_timer", {"calls": [{"function": c.function, "arguments": c.arguments} for c in calls], **when})
