"""One scripted reply, written in each of the three wire formats."""

import json
import re
from dataclasses import dataclass, field
from uuid import uuid4

INPUT_TOKENS, OUTPUT_TOKENS, CACHED_TOKENS = 120, 15, 100


@dataclass
class Call:
    name: str
    arguments: dict | str  # a string is sent as it stands
    id: str = field(default_factory=lambda: f"call_{uuid4().hex[:12]}")

    @property
    def text(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments, ensure_ascii=False)

    @property
    def halves(self):
        return self.text[: len(self.text) // 2], self.text[len(self.text) // 2 :]


@dataclass
class Say:
    """A reply in full. A plain text or a list of calls is short for one."""

    text: str = ""
    calls: list[Call] = field(default_factory=list)
    ending: str = "whole"  # or "cut_off", "filtered"; or "hang", "drop", "vanish", which never say why they stop
    signature: str = ""  # of reasoning that must come back
    pause: float = 0.0  # seconds between chunks

    @property
    def words(self):
        return re.findall(r"\S+\s*|\s+", self.text)


def chat_chunk(delta, finish_reason=None):
    return {
        "object": "chat.completion.chunk",
        "choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}],
    }


def chat_completions(say):
    """The chunks that carry the reply, and those that end it."""
    chunks = [chat_chunk({"role": "assistant"}), *(chat_chunk({"content": word}) for word in say.words)]
    for index, call in enumerate(say.calls):
        first, second = call.halves
        opening = {"index": index, "id": call.id, "type": "function"}
        if say.signature and index == 0:
            opening["extra_content"] = {"google": {"thought_signature": say.signature}}
        chunks.append(chat_chunk({"tool_calls": [opening | {"function": {"name": call.name, "arguments": first}}]}))
        chunks.append(chat_chunk({"tool_calls": [{"index": index, "function": {"arguments": second}}]}))
    reasons = {"cut_off": "length", "filtered": "content_filter"}
    usage = {
        "prompt_tokens": INPUT_TOKENS,
        "completion_tokens": OUTPUT_TOKENS,
        "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS},
    }
    reason = reasons.get(say.ending, "tool_calls" if say.calls else "stop")
    return chunks, [chat_chunk({}, reason), {"choices": [], "usage": usage}, "[DONE]"]


def responses(say):
    chunks = [{"type": "response.created", "response": {"status": "in_progress"}}]

    def item(whole, deltas=()):
        chunks.append({"type": "response.output_item.added", "item": {"type": whole["type"], "id": whole["id"]}})
        chunks.extend(deltas)
        chunks.append({"type": "response.output_item.done", "item": whole})

    if say.signature:
        item({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": say.signature})
    if say.text:
        content = [{"type": "output_text", "text": say.text, "annotations": []}]
        phase = "commentary" if say.calls else "final_answer"
        item(
            {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
            | {"phase": phase, "content": content},
            [{"type": "response.output_text.delta", "delta": word} for word in say.words],
        )
    for call in say.calls:
        item(
            {"type": "function_call", "id": f"fc_{call.id}", "call_id": call.id}
            | {"name": call.name, "arguments": call.text},
            [{"type": "response.function_call_arguments.delta", "delta": half} for half in call.halves],
        )
    if reason := {"cut_off": "max_output_tokens", "filtered": "content_filter"}.get(say.ending):
        return chunks, [{"type": "response.incomplete", "response": {"incomplete_details": {"reason": reason}}}]
    usage = {
        "input_tokens": INPUT_TOKENS,
        "output_tokens": OUTPUT_TOKENS,
        "input_tokens_details": {"cached_tokens": CACHED_TOKENS},
    }
    return chunks, [{"type": "response.completed", "response": {"status": "completed", "usage": usage}}]


def messages(say):
    blocks = []
    if say.signature:
        thought = {"type": "thinking_delta", "thinking": "Let me see."}
        signature = {"type": "signature_delta", "signature": say.signature}
        blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, [thought, signature]))
    if say.text:
        blocks.append(({"type": "text", "text": ""}, [{"type": "text_delta", "text": word} for word in say.words]))
    for call in say.calls:
        halves = [{"type": "input_json_delta", "partial_json": half} for half in call.halves]
        blocks.append(({"type": "tool_use", "id": call.id, "name": call.name, "input": {}}, halves))
    usage = {"input_tokens": INPUT_TOKENS - CACHED_TOKENS, "cache_read_input_tokens": CACHED_TOKENS, "output_tokens": 1}
    chunks = [{"type": "message_start", "message": {"role": "assistant", "content": [], "usage": usage}}]
    for index, (block, deltas) in enumerate(blocks):
        chunks.append({"type": "content_block_start", "index": index, "content_block": block})
        chunks.extend({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        chunks.append({"type": "content_block_stop", "index": index})
    reasons = {"cut_off": "max_tokens", "filtered": "refusal"}
    delta = {"stop_reason": reasons.get(say.ending, "tool_use" if say.calls else "end_turn")}
    ending = {"type": "message_delta", "delta": delta, "usage": {"output_tokens": OUTPUT_TOKENS}}
    return chunks, [ending, {"type": "message_stop"}]


def frame(chunk):
    """A chunk as a server-sent event."""
    if isinstance(chunk, str):
        return f"data: {chunk}\n\n".encode()
    name = f"event: {chunk['type']}\n" if "type" in chunk else ""
    return f"{name}data: {json.dumps(chunk)}\n\n".encode()
