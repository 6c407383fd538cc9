import pytest
from jsonschema import Draft202012Validator

from adapters.llm.base import Tool
from adapters.llm.grammar import calls_schema
from tests.adapters.talk import LIGHT, STATUS


def allows(tools, name, **arguments):
    return Draft202012Validator(calls_schema(tools)).is_valid([{"name": name, "arguments": arguments}])


def test_names_required_arguments_choices_and_small_ranges_are_kept():
    tools = [LIGHT, STATUS]
    assert allows(tools, "get_status")
    assert allows(tools, "control_light", device="lamp", power="on", brightness=100)
    assert not allows(tools, "open_door")
    assert not allows(tools, "control_light", device="lamp")
    assert not allows(tools, "control_light", device="oven", power="on")
    assert not allows(tools, "control_light", device="lamp", power="on", brightness=101)


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"type": "string", "pattern": r"\d+:\d+"}, "7:30", 7),
        ({"type": ["integer", "null"]}, None, "7"),
        ({"anyOf": [{"const": "up"}, {"type": "number"}]}, 1.5, "down"),
        ({"type": "array", "items": {"type": "string"}, "minItems": 1}, ["a"], []),
        ({"$ref": "#/$defs/Node"}, {"next": {"next": {}}}, {"next": 1}),
    ],
)
def test_a_schema_keeps_its_shape_without_the_keywords_that_break_the_converter(schema, good, bad):
    node = {"type": "object", "properties": {"next": {"$ref": "#/$defs/Node"}}}
    tools = [Tool("f", "", {"type": "object", "properties": {"value": schema}, "$defs": {"Node": node}})]
    assert allows(tools, "f", value=good)
    assert not allows(tools, "f", value=bad)
    assert not any(keyword in str(calls_schema(tools)) for keyword in ("pattern", "$ref"))
