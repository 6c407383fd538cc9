"""OpenAI's Responses format, with nothing stored on the server."""

import re
from hashlib import sha256
from typing import assert_never

from adapters.llm.base import AssistantMessage, Json, LlmError, Message, Prompt, ToolResult, Usage, UserMessage
from adapters.llm.faults import reported
from adapters.llm.history import compact, woven
from adapters.llm.remote import RemoteAdapter
from adapters.llm.reply import MAX_OUTPUT_TOKENS, Draft, Reply

_TAKES_LOW_EFFORT = re.compile(r"gpt-[56](?!.*-(pro|chat))")
_OPTIONAL = ("include", "reasoning", "prompt_cache_key")


class ResponsesReply(Reply):
    """Keeps every output item as its `done` event gave it: only there is the reasoning whole."""

    def read(self, chunk: Json) -> str:
        match chunk.get("type"):
            case "response.output_text.delta":
                return str(chunk["delta"])
            case "response.output_item.done":
                item = chunk["item"]
                self.kept.append(item)
                if item["type"] == "function_call":
                    self.drafts.append(Draft(item["call_id"], item["name"], item["arguments"]))
            case "response.completed":
                self.complete = True
                if usage := chunk["response"].get("usage"):
                    cached = (usage.get("input_tokens_details") or {}).get("cached_tokens")
                    self.usage = Usage(usage["input_tokens"], usage["output_tokens"], cached or 0)
            case "response.refusal.delta" | "response.refusal.done":
                raise LlmError("filtered")
            case "response.incomplete":
                reason = (chunk["response"].get("incomplete_details") or {}).get("reason") or ""
                raise LlmError("filtered" if reason == "content_filter" else "cut_off", reason)
            case "response.failed":
                raise reported(chunk["response"])
            case "error":
                raise reported(chunk)
        return ""


class Responses(RemoteAdapter):
    path = "/responses"
    reply_type = ResponsesReply

    def body(self, prompt: Prompt) -> Json:
        body: Json = {
            "model": self.connection.model,
            "stream": True,
            "store": False,
            "include": ["reasoning.encrypted_content"],
            "max_output_tokens": MAX_OUTPUT_TOKENS,
            "prompt_cache_key": sha256(prompt.instructions.encode()).hexdigest()[:32],
            "instructions": prompt.instructions,
            "input": [item for message in prompt.messages for item in _items(message)],
        }
        if _TAKES_LOW_EFFORT.match(self.connection.model):
            body["reasoning"] = {"effort": "low"}
        if prompt.tools:
            # Strict mode would have the model fill in every optional setting.
            body["tools"] = [{"type": "function", "strict": False, **vars(tool)} for tool in prompt.tools]
            choice = prompt.tool_choice
            named = choice not in ("auto", "none", "required")
            body["tool_choice"] = {"type": "function", "name": choice} if named else choice
        return body

    def amended(self, body: Json, complaint: str) -> Json | None:
        # An Azure deployment's name does not say whether its model reasons.
        if complaint.startswith(_OPTIONAL):
            return {key: value for key, value in body.items() if key not in _OPTIONAL}
        return None


def _items(message: Message) -> list[Json]:
    match message:
        case UserMessage():
            return [{"role": "user", "content": message.text}]
        case ToolResult():
            return [{"type": "function_call_output", "call_id": message.call_id, "output": message.content}]
        case AssistantMessage():
            text = [{"type": "message", "role": "assistant", "content": message.text}] if message.text else []
            calls = [
                {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": compact(call.arguments)}
                for call in message.calls
            ]
            return woven(message.replay.data if message.replay else text, calls, "call_id")
    assert_never(message)
