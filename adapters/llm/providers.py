"""Every language model provider, in display order. Importing this imports no SDK."""

from dataclasses import dataclass

from adapters.llm.base import Connection, LlmAdapter
from adapters.registry import Entry, hosted_variables


@dataclass(frozen=True)
class Provider(Entry):
    def connect(self, connection: Connection) -> LlmAdapter:
        """Import the SDK and build a client, or raise `LlmError`. It blocks; use the result on one event loop."""
        adapter: LlmAdapter = self._build(connection)
        return adapter


def _hosted(name: str, label: str, default_model: str, adapter: str) -> Provider:
    return Provider(name, label, default_model, ("api_key",), hosted_variables(name, "CHAT"), adapter)


_ALL = (
    _hosted("openai", "OpenAI", "gpt-6-luna", "adapters.llm.vendors:OpenAI"),
    Provider(
        name="azure",
        label="Azure OpenAI",
        default_model="",
        needs=("api_key", "base_url", "model"),
        variables={
            "api_key": "AZURE_OPENAI_API_KEY",
            "base_url": "AZURE_OPENAI_ENDPOINT",
            "model": "AZURE_OPENAI_API_DEPLOYMENT_CHAT",
            "api_version": "OPENAI_API_VERSION",
        },
        adapter="adapters.llm.vendors:Azure",
    ),
    _hosted("anthropic", "Anthropic", "claude-haiku-5-5", "adapters.llm.vendors:Anthropic"),
    _hosted("groq", "Groq", "openai/gpt-oss-20b", "adapters.llm.vendors:Groq"),
    _hosted("gemini", "Gemini", "gemini-3.5-flash-lite", "adapters.llm.vendors:Gemini"),
    Provider(
        name="local",
        label="Local server",
        default_model="",
        needs=("base_url", "model"),
        variables={"base_url": "LOCAL_LLM_BASE_URL", "model": "LOCAL_LLM_MODEL", "api_key": "LOCAL_LLM_API_KEY"},
        adapter="adapters.llm.vendors:Local",
    ),
    Provider(
        name="llama",
        label="llama.cpp",
        default_model="",
        needs=("model",),
        variables={"model": "LLAMA_MODEL_PATH"},
        adapter="adapters.llm.llama:Llama",
    ),
)

PROVIDERS: dict[str, Provider] = {provider.name: provider for provider in _ALL}
