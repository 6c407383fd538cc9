from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.llm.base import AssistantMessage, ToolCall, ToolResult, UserMessage
from adapters.llm.history import portable, woven

ids = st.sampled_from(["", "a", "b", "call.0"])
texts = st.sampled_from(["", " ", "Hello"])
calls = st.builds(ToolCall, ids, st.just("get_status"), st.sampled_from([{}, '{"a']))
messages = st.one_of(
    st.builds(UserMessage, texts),
    st.builds(AssistantMessage, texts, st.lists(calls, max_size=3).map(tuple)),
    st.builds(ToolResult, ids, texts),
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(messages, max_size=8))
def test_in_any_history_each_call_is_followed_by_its_one_result(history):
    awaited, seen = [], []
    for message in portable(history, "any"):
        if isinstance(message, ToolResult):
            assert message.call_id == awaited.pop(0)
        else:
            assert not awaited
            awaited = [call.id for call in getattr(message, "calls", ())]
            assert awaited or message.text.strip()
            seen += awaited
    assert not awaited
    assert len(set(seen)) == len(seen)


def test_results_stay_with_their_calls_whatever_their_order():
    asked = AssistantMessage(calls=(ToolCall("a", "first", {}), ToolCall("b", "second", {})))
    _, first, second = portable([asked, ToolResult("b", "two"), ToolResult("a", "one")], "any")
    assert (first.content, second.content) == ("one", "two")


def test_a_longer_history_begins_as_the_shorter_did_so_that_it_is_cached():
    turn = [UserMessage("Hi"), AssistantMessage(calls=(ToolCall("a", "get_status", {}),)), ToolResult("a", "ok")]
    assert portable(turn * 2, "any")[:3] == portable(turn, "any")


def test_a_replay_cannot_bring_back_a_call_that_was_removed():
    thought, kept, removed = {"type": "thinking"}, {"type": "tool_use", "id": "a"}, {"type": "tool_use", "id": "b"}
    assert woven([kept, thought, removed], [kept], "id") == [kept, thought]
