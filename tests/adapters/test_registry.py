import subprocess
import sys
from pathlib import Path

import pytest

from adapters.llm.base import Connection, LlmError
from adapters.llm.providers import PROVIDERS
from adapters.speech.base import SpeechError
from adapters.speech.providers import RECOGNISERS, VOICES

ROOT = Path(__file__).parents[2]


def test_listing_providers_imports_no_sdk():
    code = "import sys, adapters.llm.providers, adapters.speech.providers, adapters.translate.base; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "adapters.registry" in imported
    assert not {"openai", "anthropic", "groq", "deepl", "httpx", "httpx2", "django"} & set(imported)


def test_whatever_a_provider_needs_can_come_from_the_environment():
    for provider in [*PROVIDERS.values(), *RECOGNISERS.values(), *VOICES.values()]:
        assert set(provider.needs) <= provider.variables.keys() <= vars(Connection()).keys()
        assert provider.default_model or "model" in provider.needs


@pytest.mark.parametrize(
    ("name", "connection", "fault", "cause"),
    [
        ("openai", Connection(api_key=" "), "key", "OPENAI_API_KEY"),
        ("openai", Connection(api_key="ｓｋ－１"), "key", "characters"),
        ("azure", Connection("key", "http://127.0.0.1"), "model", "AZURE_OPENAI_API_DEPLOYMENT_CHAT"),
        ("local", Connection(model="any"), "unreachable", "LOCAL_LLM_BASE_URL"),
        ("local", Connection(base_url="localhost:11434", model="any"), "unreachable", "http://"),
        ("local", Connection(base_url="http://localhost:port", model="any"), "unreachable", "http://"),
        ("local", Connection(base_url="http://localhost:99999", model="any"), "unreachable", "http://"),
        ("local", Connection(base_url="http://127.0.0.999/v1", model="any"), "unreachable", "http://"),
    ],
)
def test_a_connection_that_cannot_work_is_refused_with_its_cause(name, connection, fault, cause):
    with pytest.raises(LlmError, match=cause) as refusal:
        PROVIDERS[name].connect(connection)
    assert refusal.value.fault == fault


@pytest.mark.parametrize(
    ("provider", "library", "error"),
    [(PROVIDERS["llama"], "llama_cpp", LlmError), (RECOGNISERS["whisper"], "faster_whisper", SpeechError)],
)
def test_a_missing_extra_is_named(provider, library, error, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, provider.adapter.partition(":")[0], raising=False)
    with pytest.raises(error, match=f"{library}, which is not installed"):
        provider.connect(Connection(model="any"))
