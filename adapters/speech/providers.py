"""Every speech provider, in display order. Importing this imports no SDK."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from adapters.llm.base import Connection
from adapters.registry import Entry, hosted_variables
from adapters.speech.base import Recogniser, Voice
from adapters.speech.errors import as_speech_errors

T = TypeVar("T", Recogniser, Voice)


@dataclass(frozen=True)
class SpeechProvider(Entry, Generic[T]):
    in_process: bool = False  # nothing leaves this computer

    def connect(self, connection: Connection) -> T:
        """Import the SDK or load the model, or raise `SpeechError`. It blocks; use the result on one event loop."""
        with as_speech_errors():
            adapter: T = self._build(connection)
        return adapter


def _hosted(name: str, label: str, default_model: str, adapter: str) -> SpeechProvider[Recogniser]:
    return SpeechProvider(name, label, default_model, ("api_key",), hosted_variables(name, "TRANSCRIBE"), adapter)


RECOGNISERS: dict[str, SpeechProvider[Recogniser]] = {
    "openai": _hosted("openai", "OpenAI", "gpt-transcribe", "adapters.speech.remote:OpenAIRecogniser"),
    "groq": _hosted("groq", "Groq", "whisper-large-v3-turbo", "adapters.speech.remote:GroqRecogniser"),
    "whisper": SpeechProvider(
        name="whisper",
        label="faster-whisper",
        default_model="",
        needs=("model",),
        variables={"model": "WHISPER_MODEL"},
        adapter="adapters.speech.whisper:Whisper",
        in_process=True,
    ),
}

VOICES: dict[str, SpeechProvider[Voice]] = {
    "server": SpeechProvider(
        name="server",
        label="Speech server",
        default_model="",
        needs=("base_url", "model"),
        variables={
            "base_url": "SPEECH_BASE_URL",
            "model": "SPEECH_MODEL",
            "voice": "SPEECH_VOICE",
            "api_key": "SPEECH_API_KEY",
        },
        adapter="adapters.speech.remote:ServerVoice",
    ),
}
