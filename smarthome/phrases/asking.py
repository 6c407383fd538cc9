"""Our one short question, and what the answer adds to the sentence that raised it."""

from collections.abc import Sequence

from devctl.devices import Device, Json
from smarthome.phrases.language import Language
from smarthome.phrases.lexicon import Sense
from smarthome.phrases.results import Declined, Understood
from smarthome.phrases.targets import Scene
from smarthome.phrases.times import clock_times
from smarthome.phrases.words import CONTENT, NOUNS, TARGET, Tags

MOST_CHOICES = 5


def ask_device(request: Json, language: Language, devices: Sequence[Device], by_room: bool) -> Understood:
    names = [device.name for device in devices]
    if by_room or len(set(names)) == 1:
        wording, choices = "which_room", list(dict.fromkeys(device.room for device in devices))
    else:
        wording, choices = "which", [f"{d.name} ({d.room})" if names.count(d.name) > 1 else d.name for d in devices]
    if len(choices) < 2 or "" in choices:  # nothing that they could say would tell these apart
        raise Declined
    pending = {"request": request, "devices": [device.id for device in devices]}
    return Understood(language.code, ask=_worded(language, wording, choices), pending=pending)


def ask_time(request: Json, language: Language, times: Sequence[str]) -> Understood:
    pending = {"request": request, "times": list(times)}
    return Understood(language.code, ask=_worded(language, "which_time", times), pending=pending)


def _worded(language: Language, wording: str, choices: Sequence[str]) -> str:
    says = language.says
    *most, last = choices if len(choices) <= MOST_CHOICES else [*choices[:MOST_CHOICES], says["more"]]
    return says[wording].format(choices=says["comma"].join(most) + says["or"] + last)


def with_answer(pending: Json, words: Sequence[Sense], scene: Scene) -> Json:
    """The request that was pending, with what these words choose."""
    tags = Tags(words)
    topic = "times" if "times" in pending else "devices"
    chosen = _times(tags, pending[topic]) if topic == "times" else _devices(tags, pending[topic], scene)
    request: Json = pending["request"]
    return request | {topic: [*request.get(topic, ()), *chosen]}


def _times(tags: Tags, offered: list[str]) -> list[str]:
    if tags.any(*(CONTENT - {"clock", "half_day", "number", "single"})):
        raise Declined
    clock = tags.one("clock") or (f"{tags.one('number')}:0" if "number" in tags else offered[0].lstrip("0"))
    chosen = [
        each
        for each in clock_times(clock if clock[0] != ":" else f"12{clock}", tags.one("half_day"))
        if each in offered
    ]
    if len(chosen) != 1:
        raise Declined
    return chosen


def _devices(tags: Tags, offered: list[str], scene: Scene) -> list[str]:
    if tags.any("except", "ask", "is", *(CONTENT - TARGET)) or not tags.any(*NOUNS, "all", "both"):
        raise Declined
    if "here" in tags and scene.here is None:
        raise Declined
    strict, loose = (each.intersection(offered) for each in scene.matching(tags, partly=True))
    found = strict or loose
    rooms = {scene.directory.home.by_id[each].room for each in found}
    is_clear = len(found) == 1 or tags.any("all", "both", "home") or (len(rooms) == 1 and len(found) < len(offered))
    if not found or not is_clear:
        raise Declined
    return sorted(found)
