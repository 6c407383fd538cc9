"""Clauses become calls: each order meets its devices, and is made now or put on a timer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from devctl.devices import Device, Json
from devctl.functions import Functions
from devctl.notes import Refusal
from devctl.targets import resolve
from smarthome.phrases.clauses import Clause
from smarthome.phrases.directory import Ids
from smarthome.phrases.lexicon import Sense
from smarthome.phrases.orders import Order, order_of, usual_kind
from smarthome.phrases.results import Declined, Request
from smarthome.phrases.settings import POWER, WARMTH, settings_for
from smarthome.phrases.steps import Step, requests_for
from smarthome.phrases.targets import Scene, Unable, WhichDevice, devices_for
from smarthome.phrases.times import Timing
from smarthome.phrases.words import NOUNS, PLACES, THINGS, Tags, has


@dataclass(frozen=True)
class Commands:
    functions: Functions
    timing_of: Callable[[Sequence[Sense]], Timing | None]

    def calls(self, clauses: Sequence[Clause], scene: Scene) -> tuple[Request, ...]:
        kept = frozenset[str]()
        done: list[tuple[Clause, list[Step]]] = []
        for before, clause in zip([None, *clauses], clauses, strict=False):
            clause = _with_kind_from(before, clause)
            order = order_of(clause.words)
            if order.action == "keep":
                kept |= _kept(scene, Tags(clause.words), order)
                continue
            timing = self.timing_of(clause.words)
            steps = [replace(step, timing=timing) for step in self._steps(scene, clause, order)]
            done.append((clause, steps))
            scene = replace(scene, last=_targets(steps) & scene.directory.everything)
        if not done:
            raise Declined
        steps = _timed(done)
        if kept and not _targets(steps) <= scene.directory.everything - kept:
            raise Declined
        return requests_for(steps, self.functions)

    def _steps(self, scene: Scene, clause: Clause, order: Order) -> list[Step]:
        tags, kind = Tags(clause.words), usual_kind(order)
        _check_complete(clause, order, follows_on=bool(scene.last) and not tags.any(*PLACES))
        if order.action in ("on", "off", "shut") and not kind and _means_everything(tags):
            return self._everything(scene, clause, tags, POWER[order.action])
        if "everything" in tags.all("kind") and not kind:  # only the gate's own group knows to spare the fridge
            raise Declined
        locks_up = order.action == "lock" and not tags.any(*THINGS, "it", "here")
        if locks_up or _excepts_elsewhere(scene, clause):
            tags = Tags([*clause.words, {"all": ""}])
        if "vacuum" in tags.all("kind") and not tags.any("name", "word"):
            tags = _for_the_vacuum(scene, clause, tags)
        if kind == "curtain" and not tags.any(*THINGS) and scene.is_the_garage(tags):
            kind = "garage"
        if nearby := scene.place(Tags(clause.nearby)):
            scene = replace(scene, here=nearby)
        meaning = cache(partial(settings_for, order))
        try:
            ids = devices_for(scene, tags, kind, self._ability(meaning))
        except Unable:  # the gate will say what these devices can do instead
            ids = devices_for(scene, tags, kind, lambda device: meaning(device.family) is not None)
        if not tags.any(*NOUNS, "of", "about"):
            ids = _without_guessing(scene, order, ids, self._ability(meaning))
        devices = scene.directory.in_order(scene.excepted(clause.exceptions, ids))
        if any(_is_a_stretch(each, order, tags) for each in devices):
            raise Declined
        steps = [Step(call[0], each.id, call[1]) for each in devices if (call := meaning(each.family))]
        opens_several = len(steps) > 1 and any(map(_opens_a_door, steps))
        if not steps or opens_several or ("both" in tags and len(steps) != 2):
            raise Declined
        return steps

    def _ability(self, meaning: Callable[[str], tuple[str, Json] | None]) -> Callable[[Device], bool]:
        """Whether a device can do it, worked out once for each type."""
        known: dict[str, bool] = {}

        def can(device: Device) -> bool:
            sort = device.id if device.infrared else device.type  # a remote has buttons of its own
            if sort not in known:
                function, settings = meaning(device.family) or ("", {})
                controller = self.functions[function].controller if function in self.functions else None
                known[sort] = controller is not None and not controller.objection(device, settings)
            return known[sort]

        return can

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


def _with_kind_from(before: Clause | None, clause: Clause) -> Clause:
    """In "turn the hall light on and the kitchen off", the kitchen is its light."""
    if before and clause.has(PLACES) and not clause.has(THINGS | {"about", "of", "all"}):
        return replace(clause, words=clause.words + before.only(("kind", "kind_too")))
    return clause


def _check_complete(clause: Clause, order: Order, follows_on: bool) -> None:
    """Refuse fragments that only happen to be made of our words, such as "cool" or "the vacuum can clean"."""
    tags = Tags(clause.words)
    is_aimed = follows_on or has((word for word in clause.words if "vague" not in word), THINGS | {"of", "about"})
    is_aimed = is_aimed or bool(order.station)
    is_bare_value = not order.action and not (order.station or order.button)
    faults = (
        "vague" in tags and not is_aimed,
        order.sign and not (is_aimed or tags.any("it", "amount", *PLACES) or (tags.all("degree") and "do" in tags)),
        is_bare_value and not tags.any(*NOUNS, "of", "it") and ("verb" not in tags or order.mode == "cool"),
        order.action in ("open", "close", "unlock")
        and not (tags.any(*THINGS, "room", "place", "button") or follows_on),
        order.action == "play" and "about" in tags and "resumes" not in tags,  # "play a song" wants one chosen
        "modal" in tags and "passive" not in tags,
    )
    if any(faults):
        raise Declined


def _without_guessing(scene: Scene, order: Order, ids: Ids, can: Callable[[Device], bool]) -> Ids:
    """With no noun, "warmer" may be the last lamp or the room, and "turn it up" after the heating is not the TV."""
    if order.sign and scene.last and ids != scene.last:
        raise Declined
    climate = scene.able(scene.directory.having("kind", "climate"), can)
    if order.action in WARMTH and climate and ids.isdisjoint(climate):
        either = ids | (climate & (scene.here or frozenset()) or climate)
        if not either & scene.chosen:
            raise WhichDevice(either, by_room=False)
        return either & scene.chosen
    return ids


def _is_a_stretch(device: Device, order: Order, tags: Tags) -> bool:
    """A lock cannot pull its door shut, and a TV is no way to start or stop "the music"."""
    if device.family == "lock":
        return order.action in ("close", "shut") and not tags.names_a_lock
    starts_or_stops = order.action in POWER or (order.action == "play" and "resumes" not in tags)
    return device.family in ("tv", "projector") and tags.all("kind") == {"music"} and starts_or_stops


def _means_everything(tags: Tags) -> bool:
    if tags.any("name", "label", "word", "about", "it", "of", "generic") or tags.all("kind") - {"everything"}:
        return False
    return tags.any(*PLACES, "all")


def _excepts_elsewhere(scene: Scene, clause: Clause) -> bool:
    """With an exception that is no part of this room, "the lights" are those of the whole home."""
    if not clause.exceptions or clause.has(PLACES) or not clause.has(("kind",)):
        return False
    here = scene.here or frozenset()
    return scene.excepted(clause.exceptions, here) in (here, frozenset())


def _for_the_vacuum(scene: Scene, clause: Clause, tags: Tags) -> Tags:
    """A home's only vacuum cleans every room on its floor, wherever it is kept."""
    vacuums = scene.directory.in_order(scene.directory.having("kind", "vacuum"))
    floors = {device.floor for device in scene.directory.in_order(scene.place(tags) or frozenset())}
    if len(vacuums) != 1 or vacuums[0].floor not in floors:
        return tags
    return Tags({slot: value for slot, value in word.items() if slot not in PLACES} for word in clause.words)


def _group_named(scene: Scene, tags: Tags) -> str:
    place, home = scene.place(tags), scene.directory.home
    if not tags.any("place", "room", "here"):
        return "all"
    for name, devices in (*home.rooms.items(), *home.floors.items()):
        if frozenset(device.id for device in devices) == place:
            return name
    raise Declined


def _kept(scene: Scene, tags: Tags, order: Order) -> Ids:
    if order.values or not tags.any(*NOUNS):
        raise Declined
    return scene.matching(tags)[1]


def _opens_a_door(step: Step) -> bool:
    return step.function in ("control_lock", "control_garage") and step.settings["action"] in ("unlock", "open")


def _targets(steps: Sequence[Step]) -> Ids:
    return frozenset(step.target for step in steps)


def _timed(done: Sequence[tuple[Clause, list[Step]]]) -> list[Step]:
    """A time that opens a sentence covers all of it. One that ends it may or may not, and that is not guessed."""
    steps = [step for _, own in done for step in own]
    now, later = [step for step in steps if not step.timing], [step for step in steps if step.timing]
    if not now or not later:
        return steps
    (first, first_steps), (last, last_steps) = done[0], done[-1]
    if later == first_steps and first.opens_with_time:
        return [replace(step, timing=later[0].timing) for step in steps]
    if later == last_steps and (last.opens_with_time or _targets(now) == _targets(later)):
        return steps
    raise Declined
