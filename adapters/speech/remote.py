"""Speech through OpenAI's audio API, and the servers that imitate it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from adapters.clients import OPENAI_URL, Client, groq_client, openai_client
from adapters.llm.base import Connection, Json
from adapters.llm.faults import as_llm_errors
from adapters.speech.base import Recogniser, Voice, primary_language
from adapters.speech.errors import SpeechError, as_speech_errors

MAX_SPOKEN_CHARACTERS = 4096
DEFAULT_VOICE = "alloy"


class _Remote:
    patience: ClassVar[float] = 20  # seconds without a byte

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.client = self.make_client()
        self.audio = self.client.api.audio  # the SDK imports this part on first use

    def make_client(self) -> Client:
        return openai_client(self.connection.api_key, self.connection.base_url or OPENAI_URL, self.patience)

    @contextmanager
    def talking(self) -> Iterator[None]:
        with as_speech_errors(), as_llm_errors(self.client, self.connection.api_key):
            yield


class OpenAIRecogniser(_Remote, Recogniser):
    async def recognise(self, audio: bytes, language: str, hints: list[str]) -> str:
        guidance: Json = {"language": language, "prompt": ", ".join(hints)}
        if self.connection.model.startswith("gpt-transcribe"):
            guidance = {"languages": language and [language], "keywords": hints}
        with self.talking():
            transcription = await self.audio.transcriptions.create(
                model=self.connection.model,
                file=("speech.wav", audio, "audio/wav"),
                **{name: value for name, value in guidance.items() if value},
            )
            return transcription.text or ""


class GroqRecogniser(OpenAIRecogniser):
    def make_client(self) -> Client:
        return groq_client(self.connection.api_key, self.connection.base_url, self.patience)


class ServerVoice(_Remote, Voice):
    async def speak(self, text: str, language: str) -> bytes:
        if not text.strip():
            raise SpeechError("empty")
        if len(text) > MAX_SPOKEN_CHARACTERS:
            raise SpeechError("too_long")
        with self.talking():
            speech = await self.audio.speech.create(
                model=self.connection.model, voice=self._voice_for(language), input=text, response_format="mp3"
            )
        if not speech.content or speech.response.headers.get("Content-Type", "").startswith(
            ("text/", "application/json")
        ):
            raise SpeechError("unavailable", "The server's answer was not audio.")
        return bytes(speech.content)

    def _voice_for(self, language: str) -> str:
        """The voice named for this language, or else the first."""
        entries = (entry.rpartition("=") for entry in self.connection.voice.split(","))
        voices = {tag.strip().lower(): name.strip() for tag, _, name in entries}
        return voices.get(primary_language(language)) or next(iter(voices.values())) or DEFAULT_VOICE
