"""The in-process adapter on a real model, which is too small to write a valid call without the grammar."""

import asyncio
import os
from pathlib import Path

import pytest
from jsonschema import validate

from adapters.llm.base import Connection, LlmError, TextDelta, Tool, ToolResult, UserMessage
from adapters.llm.providers import PROVIDERS
from tests.adapters.real.asked_for import only_with
from tests.adapters.talk import LIGHT, REQUEST, STATUS, answer, failure, finish, prompt

pytestmark = only_with("TEST_GGUF")

QUESTION = prompt(UserMessage("What is the capital of France? Answer in one word."), tools=())


@pytest.fixture
def adapter():
    return PROVIDERS["llama"].connect(Connection(model=os.environ["TEST_GGUF"]))


async def test_text_streams_with_usage(adapter):
    finished = await finish(adapter, QUESTION)
    assert "Paris" in finished.message.text
    assert finished.usage.input_tokens > finished.usage.output_tokens > 0


@pytest.mark.parametrize("choice", ["required", "control_light", "get_status"])
async def test_a_forced_call_fits_its_schema_and_its_result_goes_back(adapter, choice):
    message = await answer(adapter, prompt(tool_choice=choice))
    schemas = {tool.name: tool.parameters for tool in (LIGHT, STATUS) if choice in ("required", tool.name)}
    assert message.calls
    for call in message.calls:
        validate(call.arguments, schemas[call.name])

    results = [ToolResult(call.id, "sent") for call in message.calls]
    assert (await answer(adapter, prompt(REQUEST, message, *results, *QUESTION.messages, tool_choice="none"))).text


async def test_left_to_choose_it_gives_words_or_calls_but_never_both(adapter):
    message = await answer(adapter)
    assert bool(message.text) != bool(message.calls)


async def test_awkward_schemas_make_a_grammar_that_loads(adapter):
    properties = {
        "room": {"enum": ["和室", "寝室"]},
        "time": {"type": "string", "pattern": r"\d+:\d+", "maxLength": 4000},
        "quoted": {"enum": ['a "b"', "c\\d"]},
        "anything": {"description": "No type."},
        "tree": {"$ref": "#"},
    }
    tool = Tool("plan", "Make a plan.", {"type": "object", "properties": properties, "required": ["room"]})
    flat = Tool(
        "pick", "Pick a room.", {"type": "object", "properties": {"room": properties["room"]}, "required": ["room"]}
    )
    adapter.reply_tokens = 2
    assert (await failure(adapter, prompt(tools=[tool], tool_choice="plan"))).fault == "cut_off"
    adapter.reply_tokens = 200
    assert (await answer(adapter, prompt(tools=[flat], tool_choice="pick"))).calls[0].arguments["room"] in (
        "和室",
        "寝室",
    )


async def test_replies_do_not_mix_after_a_stop_or_side_by_side(adapter):
    story = adapter.stream(prompt(UserMessage("Tell me a long story."), tools=()))
    assert isinstance(await anext(story), TextDelta)
    await story.aclose()
    for message in await asyncio.gather(answer(adapter, QUESTION), answer(adapter, QUESTION)):
        assert "Paris" in message.text


async def test_a_prompt_that_is_too_long_is_refused(adapter):
    assert (await failure(adapter, prompt(UserMessage("lamp " * 9000)))).fault == "rejected"


@pytest.mark.parametrize("path", [Path(__file__), Path(__file__).with_name("missing.gguf")])
def test_a_file_that_is_no_model_is_named(path):
    with pytest.raises(LlmError, match=f"model: {path.name}"):
        PROVIDERS["llama"].connect(Connection(model=str(path)))
