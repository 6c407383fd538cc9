"""Recognition inside this process by faster-whisper, so that audio stays in the house."""

import asyncio
import io
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from faster_whisper import WhisperModel  # type: ignore[import-not-found, import-untyped, unused-ignore]

from adapters.llm.base import Connection
from adapters.speech.base import Recogniser, SpeechError


class Whisper(Recogniser):
    def __init__(self, connection: Connection) -> None:
        """The model is a CTranslate2 folder, or a name such as "small", which is downloaded once."""
        try:
            self._model = WhisperModel(str(Path(connection.model).expanduser()), device="cpu", compute_type="int8")
        except (OSError, RuntimeError, ValueError) as error:
            raise SpeechError("model", f"The model {connection.model} could not be loaded.") from error
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="whisper")

    async def recognise(self, audio: bytes, language: str, hints: list[str]) -> str:
        try:
            return await asyncio.wrap_future(self._thread.submit(self._run, audio, language, hints))
        except (RuntimeError, ValueError) as error:
            raise SpeechError("unavailable", str(error)) from error

    def _run(self, audio: bytes, language: str, hints: list[str]) -> str:
        segments, _ = self._model.transcribe(
            io.BytesIO(audio),
            language=language or None,
            hotwords=", ".join(hints) or None,
            vad_filter=True,  # drops sounds that are not speech, for which Whisper would invent words
            condition_on_previous_text=False,
        )
        return "".join(segment.text for segment in segments)
