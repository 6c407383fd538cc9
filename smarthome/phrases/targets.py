"""Which devices a clause means. It is certain, or it asks, or it declines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from devctl.devices import Device
from smarthome.phrases import kinds
from smarthome.phrases.directory import Directory, Ids
from smarthome.phrases.lexicon import Sense
from smarthome.phrases.results import Declined
from smarthome.phrases.words import NOUNS, THINGS, Tags


class WhichDevice(Exception):
    def __init__(self, candidates: Ids, by_room: bool) -> None:
        self.candidates, self.by_room = candidates, by_room


class Unable(Declined):
    """The devices that are meant cannot do it."""


@dataclass(frozen=True)
class Scene:
    """What the speaker can take for granted."""

    directory: Directory
    here: Ids | None  # the devices in their room, if it is known
    last: Ids = frozenset()  # what "it" is
    chosen: Ids = frozenset()  # their answers to "which one?"

    def place(self, tags: Tags) -> Ids | None:
        """The devices in the place that is named, or None if none is."""
        named = [self.directory.having(slot, value) for slot in ("place", "room") for value in tags.all(slot)]
        if named:
            return frozenset.intersection(*named)
        if "home" in tags:
            return self.directory.everything
        return self.here if "here" in tags else None

    def is_the_garage(self, tags: Tags) -> bool:
        """To open the garage is to open its door."""
        place = self.place(tags) or frozenset()
        return place == self.directory.having("place", "garage") and bool(place & self._of_kind("garage"))

    def matching(self, tags: Tags, usual_kind: str = "", partly: bool = False) -> list[Ids]:
        """The devices that fit the description, and then those that fit it loosely ("lamp" for any light)."""
        found = self.place(tags)
        found = self.directory.everything if found is None else found
        for slot in ("name", "label", "word"):
            for value in tags.all(slot):
                found &= self.directory.having(slot, value)
        said = tags.all("kind") - {"everything"}
        if tags.any("word", "label") and not (said or partly or "name" in tags):
            found = frozenset(each for each in found if self._is_whole_name(each, tags))
        if not said and not tags.any("name", "label", "word"):
            said = tags.all("about") or {usual_kind} - {""}
        for kind in tags.all("about"):
            found &= self._of_kind(kind, loosely=True)
        strict = found.intersection(*(self._of_kind(kind) for kind in said))
        return [strict, found.intersection(*(self._of_kind(kind, loosely=True) for kind in said))]

    def _of_kind(self, kind: str, loosely: bool = False) -> Ids:
        found = self.directory.having("kind", kind)
        return found | self.directory.having("kind", kinds.OTHERWISE.get(kind, kind)) if loosely else found

    def _is_whole_name(self, device_id: str, tags: Tags) -> bool:
        """The Wemo Plug answers to "wemo", but the Water Heater does not to "water"."""
        family = self.directory.home.by_id[device_id].family
        return all(
            value in tags.all(slot)
            or slot == "place"
            or (slot == "kind" and family in (value, kinds.OTHERWISE.get(value)))
            for slot, value in self.directory.described[device_id]
        )

    def able(self, ids: Ids, can: Callable[[Device], bool]) -> Ids:
        return frozenset(each for each in ids if can(self.directory.home.by_id[each]))

    def excepted(self, exceptions: Sequence[Sequence[Sense]], among: Ids) -> Ids:
        left_out: set[str] = set()
        for words in exceptions:
            tags = Tags(words)
            strict, loose = self.matching(tags)
            if not tags.any(*NOUNS) or not loose or ("here" in tags and self.here is None):
                raise Declined
            left_out |= strict & among or loose & among
        return among - left_out


def devices_for(scene: Scene, tags: Tags, usual_kind: str, can: Callable[[Device], bool]) -> Ids:
    """The devices to act on."""
    if not tags.any(*NOUNS):
        last = scene.last & scene.matching(tags)[1]
        if last and last == scene.last == scene.able(last, can) and not tags.any("wake", "all"):
            return last
    if not usual_kind and not tags.any(*THINGS, "about"):
        raise Declined
    described = scene.matching(_widened(scene, tags), usual_kind)
    strict, loose = (scene.able(each, can) for each in described)
    if scene.place(tags) is not None or "all" in tags or ("both" in tags and len(strict) == 2):
        return _settle(scene, tags, strict or loose, usual_kind, placed=True)
    here = scene.here or frozenset()
    if nearby := strict & here or (loose & here if len(strict) != 1 and "both" not in tags else None):
        return _settle(scene, tags, nearby, usual_kind, placed=True)
    if described[0] & here:  # the one in this room is meant, even if one elsewhere could do it
        raise Unable
    return _settle(scene, tags, strict or loose, usual_kind, placed=False)


def _widened(scene: Scene, tags: Tags) -> Tags:
    """「寝室の電気を全部」 means every light in the bedroom, even if one of them has that very name."""
    if "all" not in tags or len(named := scene.directory.having("name", tags.one("name"))) != 1:
        return tags
    traits = scene.directory.described[next(iter(named))]
    if {slot for slot, _ in traits} != {"place", "kind"}:
        return tags
    return Tags([{"all": ""}, *({slot: value} for slot, value in traits)])


def _settle(scene: Scene, tags: Tags, found: Ids, usual_kind: str, placed: bool) -> Ids:
    if not found:
        raise Unable
    if len(found) == 1 or "all" in tags:
        return found
    devices = [scene.directory.home.by_id[each] for each in found]
    said = tags.all("kind") or tags.all("about") or {usual_kind}
    is_group = ("plural" in tags or said <= kinds.COLLECTIVE) and not tags.any("single", "name")
    rooms = {device.room for device in devices}
    is_exact_place = tags.all("place").isdisjoint(scene.directory.loose_places) or "plural" in tags
    is_one_place = len(rooms) == 1 or tags.any("label", "word") or (placed and is_exact_place)
    if is_group and is_one_place and (placed or "plural" in tags or len(scene.directory.home.rooms) < 2):
        return found
    if answered := found & scene.chosen:
        return answered
    namesakes = found & scene.directory.having("name", tags.one("name_too"))
    if said == {"plug"}:  # a plug that is named after what it powers is not "the plug"
        namesakes = frozenset(each for each in found if not scene.directory.powers_something(each))
    if len(namesakes) == 1 and not is_group:
        return namesakes
    raise WhichDevice(found, by_room=is_group and len(rooms) > 1 and "" not in rooms)
