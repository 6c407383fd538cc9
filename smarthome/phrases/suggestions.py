"""Sentences to offer, made from each language's examples and checked against the phrasebook."""

import itertools
from collections.abc import Callable, Iterator

from rapidfuzz import fuzz, process

from devctl.devices import Device
from devctl.functions import Functions
from devctl.targets import Home, fold
from smarthome.phrases.language import Language

Works = Callable[[str], bool]
NEAR_ENOUGH = 65  # of 100
MOST_TRIES = 12


def varied(language: Language, home: Home, functions: Functions, works: Works) -> list[str]:
    """One sentence for each function that the home can use, topped up with more in a home with few."""
    offered = [(device, functions.offered(device)) for device in home.devices]
    by_function = [
        [_filled(template, device) for device in devices[:3] for template in templates]
        for function, templates in language.examples.items()
        if (devices := [device for device, own in offered if function in own])
    ]
    interleaved = (each for row in itertools.zip_longest(*by_function) for each in row if each)
    return list(itertools.islice(filter(works, dict.fromkeys(interleaved)), 6))


def _filled(template: str, device: Device) -> str:
    """With a name in the sentence's own script, if the device has one."""
    alike = (name for name in (device.name, *device.aliases) if name.isascii() == template.isascii())
    return template.format(name=next(alike, device.name))


def nearest(text: str, language: Language, home: Home, functions: Functions, works: Works) -> list[str]:
    """What can be said to the devices whose names are most like part of `text`."""
    names = [device.name for device in home.devices]
    close = process.extract(text, names, scorer=fuzz.partial_ratio, processor=fold, score_cutoff=NEAR_ENOUGH, limit=4)
    likeness = {
        sentence: score + fuzz.ratio(fold(text), fold(sentence))
        for name, score, index in close
        if score == 100 or len(name) > 2  # almost anything is nearly "TV"
        for sentence in _sentences(language, home.devices[index], functions)
    }
    ranked = sorted(likeness, key=lambda sentence: -likeness[sentence])[:MOST_TRIES]
    return list(itertools.islice(filter(works, ranked), 3))


def _sentences(language: Language, device: Device, functions: Functions) -> Iterator[str]:
    for function in (*functions.offered(device), "get_status"):
        yield from (template.format(name=device.name) for template in language.examples.get(function, ()))
