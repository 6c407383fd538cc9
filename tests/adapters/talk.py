"""What the adapters' tests have in common: two tools, and a way to read a whole reply."""

from contextlib import aclosing

import pytest

from adapters.llm.base import Finished, LlmError, Prompt, TextDelta, Tool, UserMessage

LIGHT = Tool(
    "control_light",
    "Switch or dim lights.",
    {
        "type": "object",
        "properties": {
            "device": {"enum": ["lamp", "fan light"]},
            "power": {"enum": ["on", "off"]},
            "brightness": {"type": "integer", "minimum": 1, "maximum": 100},
        },
        "required": ["device", "power"],
        "additionalProperties": False,
    },
)
STATUS = Tool("get_status", "Read every device.", {"type": "object", "properties": {}, "additionalProperties": False})
REQUEST = UserMessage("Turn on the lamp.")


def prompt(*messages, tools=(LIGHT, STATUS), tool_choice="auto"):
    return Prompt("You run a home.", messages or (REQUEST,), tools, tool_choice)


async def finish(adapter, asked=None):
    """The end of a reply, having checked that the deltas before it add up to its text."""
    *deltas, finished = [event async for event in adapter.stream(asked or prompt())]
    assert isinstance(finished, Finished)
    assert "".join(delta.text for delta in deltas) == finished.message.text
    return finished


async def answer(adapter, asked=None):
    return (await finish(adapter, asked)).message


async def failure(adapter, asked=None):
    """The error that ends a reply, with the text that came before it as `shown`."""
    shown = ""
    with pytest.raises(LlmError) as caught:
        async with aclosing(adapter.stream(asked or prompt())) as events:
            async for event in events:
                assert isinstance(event, TextDelta)
                shown += event.text
    caught.value.shown = shown
    return caught.value


def calls_of(message):
    return [(call.name, call.arguments) for call in message.calls]
