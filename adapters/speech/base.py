"""How the product hears and speaks. Importing this imports no SDK."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence

from adapters.speech.audio import check_recording
from adapters.speech.errors import Fault, SpeechError

__all__ = ["Fault", "Recogniser", "SpeechError", "Voice"]

HINT_BYTES = 600  # Whisper reads about 220 tokens of hints, and Groq refuses more


class Recogniser(ABC):
    async def transcribe(self, audio: bytes, language: str, hints: Sequence[str]) -> str:
        """What was said in a WAV recording, never blank; or `SpeechError`.

        `language` is a tag such as "ja" or "en-GB", or blank to detect it. Put the likeliest hints first.
        """
        # Given silence, recognisers invent phrases such as "good night", which may be a scene's name.
        await asyncio.to_thread(check_recording, audio)
        text = await self.recognise(audio, primary_language(language), _within_budget(hints))
        if not any(character.isalnum() for character in text):
            raise SpeechError("silence")
        return text.strip()

    @abstractmethod
    async def recognise(self, audio: bytes, language: str, hints: list[str]) -> str:
        """Transcribe a recording that is known to be valid and to hold sound."""


class Voice(ABC):
    @abstractmethod
    async def speak(self, text: str, language: str) -> bytes:
        """The text as MP3, or `SpeechError`."""


def primary_language(tag: str) -> str:
    return tag.partition("-")[0].lower()


def _within_budget(hints: Sequence[str]) -> list[str]:
    kept, room = [], HINT_BYTES
    for hint in dict.fromkeys(" ".join(hint.split()) for hint in hints):
        size = len(hint.encode()) + len(", ")
        if hint and size <= room:
            kept.append(hint)
            room -= size
    return kept
