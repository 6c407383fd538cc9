"""Anthropic's Messages format."""

from dataclasses import replace
from typing import assert_never

from adapters.llm.base import AssistantMessage, Json, LlmError, Message, Prompt, ToolResult, Usage, UserMessage
from adapters.llm.history import by_speaker, woven
from adapters.llm.remote import RemoteAdapter
from adapters.llm.reply import MAX_OUTPUT_TOKENS, Draft, Reply

_CACHED = {"cache_control": {"type": "ephemeral"}}
_CHOICES = {"auto": {"type": "auto"}, "none": {"type": "none"}, "required": {"type": "any"}}


class MessagesReply(Reply):
    """Keeps every content block, since thinking must go back unedited and in its place."""

    def read(self, chunk: Json) -> str:
        match chunk.get("type"):
            case "message_start":
                self._count(chunk["message"].get("usage") or {})
            case "content_block_start":
                block = chunk["content_block"]
                self.kept.append(block)
                if block["type"] == "tool_use":
                    self.drafts.append(Draft(block["id"], block["name"]))
                return block.get("text") or ""
            case "content_block_delta":
                return self._extend(self.kept[chunk["index"]], chunk["delta"])
            case "message_delta":
                self._count(chunk.get("usage") or {})
                self._stop(chunk["delta"].get("stop_reason"))
        return ""

    def _extend(self, block: Json, delta: Json) -> str:
        if delta["type"] == "input_json_delta":
            draft = next(each for each in reversed(self.drafts) if each.id == block["id"])
            draft.arguments += delta["partial_json"]
        for field in ("text", "thinking", "signature"):
            if field in delta:
                block[field] = (block.get(field) or "") + delta[field]
        return delta.get("text") or ""

    def _count(self, usage: Json) -> None:
        # Anthropic counts what it read from or wrote to the cache apart from the rest of the input.
        cached = usage.get("cache_read_input_tokens") or 0
        total = (usage.get("input_tokens") or 0) + (usage.get("cache_creation_input_tokens") or 0) + cached
        if total > self.usage.input_tokens:
            self.usage = Usage(total, self.usage.output_tokens, cached)
        self.usage = replace(self.usage, output_tokens=usage.get("output_tokens") or self.usage.output_tokens)

    def _stop(self, reason: str | None) -> None:
        match reason:
            case "end_turn" | "tool_use" | "stop_sequence":
                self.complete = True
            case "refusal":
                raise LlmError("filtered")
            case "schema_enforcement_failed":
                raise LlmError("bad_call")
            case str():
                raise LlmError("cut_off", reason)


class Messages(RemoteAdapter):
    path = "/v1/messages"
    models_path = "/v1/models?limit=1000"
    reply_type = MessagesReply

    def body(self, prompt: Prompt) -> Json:
        body: Json = {
            "model": self.connection.model,
            "stream": True,
            "max_tokens": MAX_OUTPUT_TOKENS,
            "messages": [
                {"role": role, "content": [block for message in messages for block in _blocks(message)]}
                for role, messages in by_speaker(prompt.messages)
            ],
            **_CACHED,  # for this turn's later rounds; the mark on the instructions serves every conversation
        }
        if prompt.instructions:
            body["system"] = [{"type": "text", "text": prompt.instructions, **_CACHED}]
        if prompt.tools:
            body["tools"] = [
                {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
                for tool in prompt.tools
            ]
            body["tool_choice"] = _CHOICES.get(prompt.tool_choice) or {"type": "tool", "name": prompt.tool_choice}
        return body


def _blocks(message: Message) -> list[Json]:
    match message:
        case UserMessage():
            return [{"type": "text", "text": message.text}]
        case ToolResult(call_id=call_id, content=content, is_error=is_error):
            return [{"type": "tool_result", "tool_use_id": call_id, "content": content, "is_error": is_error}]
        case AssistantMessage():
            parts = message.replay.data if message.replay else [{"type": "text", "text": message.text}]
            calls = [{"type": "tool_use", "id": c.id, "name": c.name, "input": c.arguments} for c in message.calls]
            # A blank text block is refused.
            return woven([part for part in parts if part["type"] != "text" or part["text"].strip()], calls, "id")
    assert_never(message)
