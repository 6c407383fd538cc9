"""The pages about devices say what the code does."""

import re

from devctl.functions import BUILT_IN
from devctl.switchbot import catalog
from devctl.switchbot.table import table
from tests.devctl.support import account_with, planned


def page(name):
    return (BUILT_IN / "docs" / name).read_text(encoding="utf-8")


def test_the_table_of_types_is_current():
    assert f"\n\n{table()}\n\n" in page("devices.md"), "paste in the output of: python -m devctl.switchbot.table"
    assert f"{len(catalog.MODELS)} types" in page("devices.md")


def test_no_two_types_share_a_spelling():
    spellings = [(name.lower(), each.infrared) for each in catalog.MODELS for name in (each.type, *each.aliases)]
    assert len(spellings) == len(set(spellings))


def test_the_example_of_a_new_model_works(monkeypatch):
    [entry] = re.findall(r"```toml\n(.*?)```", page("adding-a-device.md"), re.DOTALL)
    [model] = catalog.read_models(entry)
    monkeypatch.setitem(catalog.BY_NAME, (model.type.lower(), False), model)
    client, _, lamp = account_with(model.type)
    for command in planned("control_light", lamp, brightness=30).commands:
        client.send(lamp, command)
    assert client.status(lamp) == {"power": "on", "brightness": 30}
