"""Makes a history that several providers wrote acceptable to the one that reads it next."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby, takewhile

from adapters.llm.base import AssistantMessage, Json, Message, ToolCall, ToolResult, UserMessage

NO_RESULT = "No result was recorded."


def portable(messages: Sequence[Message], provider: str) -> list[Message]:
    """Every call is followed by its result, under an id that any provider accepts; nothing is empty or foreign."""
    # Nine letters and digits meet every provider's rule, and counting keeps the cached prefix stable.
    fresh_ids = (f"call{number:05}" for number in count(1))
    history: list[Message] = []
    for position, message in enumerate(messages):
        if isinstance(message, UserMessage) and message.text.strip():
            history.append(message)
        elif isinstance(message, AssistantMessage) and (message.text.strip() or message.calls):
            history += _exchange(message, messages[position + 1 :], provider, fresh_ids)
    return history


def _exchange(
    message: AssistantMessage, later: Sequence[Message], provider: str, fresh_ids: Iterator[str]
) -> list[Message]:
    following = takewhile(lambda each: isinstance(each, ToolResult), later)
    recorded = {each.call_id: each for each in following if isinstance(each, ToolResult)}
    replay = message.replay if message.replay and message.replay.provider == provider else None
    calls, results = [], []
    for call in message.calls:
        call_id = call.id if replay else next(fresh_ids)  # a replay refers to its calls by id
        # Broken JSON in a history makes some servers fail on every later request.
        calls.append(ToolCall(call_id, call.name, call.arguments if isinstance(call.arguments, dict) else {}))
        results.append(replace(recorded.get(call.id) or ToolResult("", NO_RESULT, is_error=True), call_id=call_id))
    return [AssistantMessage(message.text, tuple(calls), replay), *results]


def by_speaker(messages: Sequence[Message]) -> Iterator[tuple[str, Iterator[Message]]]:
    """Alternating runs of "user" and "assistant" messages, for formats in which a result is the user's."""
    return groupby(messages, lambda each: "assistant" if isinstance(each, AssistantMessage) else "user")


def woven(parts: list[Json], calls: list[Json], id_key: str) -> list[Json]:
    """Put each call where the model made it among a reply's other parts. Calls with no place go last."""
    waiting = {call[id_key]: call for call in calls}
    ordered = []
    for part in parts:
        if part["type"] not in ("function_call", "tool_use"):
            ordered.append(part)
        elif call := waiting.pop(part[id_key], None):
            ordered.append(part | call)
    return [*ordered, *waiting.values()]


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
