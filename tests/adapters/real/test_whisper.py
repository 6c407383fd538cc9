"""Speech from espeak-ng through faster-whisper."""

import os
import subprocess
from difflib import SequenceMatcher

import pytest

from adapters.llm.base import Connection
from adapters.speech.base import SpeechError
from adapters.speech.providers import RECOGNISERS
from tests.adapters.real.asked_for import only_with
from tests.standins.speech import silent_wav, spoken_wav

pytestmark = only_with("TEST_WHISPER_MODEL")


@pytest.fixture(scope="module")
def whisper():
    return RECOGNISERS["whisper"].connect(Connection(model=os.environ["TEST_WHISPER_MODEL"]))


def said(text):
    return subprocess.check_output(["espeak-ng", "-v", "en-us", "-s", "140", "--stdout", text])


@pytest.mark.parametrize("sentence", ["turn off the desk lamp", "open the bedroom curtains"])
async def test_a_command_is_heard(whisper, sentence):
    heard = await whisper.transcribe(said(sentence), "en-US", ["Desk lamp", "Bedroom curtains"])
    # The tiny model gets a synthetic voice nearly right: it hears "madroom".
    assert SequenceMatcher(None, heard.lower(), sentence).ratio() > 0.85


@pytest.mark.parametrize("audio", [silent_wav, spoken_wav], ids=["silence", "beeps"])
async def test_what_is_not_speech_never_becomes_a_scenes_name(whisper, audio):
    with pytest.raises(SpeechError, match="silence"):
        await whisper.transcribe(audio(2), "ja", ["おやすみ"])


def test_a_folder_that_holds_no_model_is_named(tmp_path):
    with pytest.raises(SpeechError, match="could not be loaded"):
        RECOGNISERS["whisper"].connect(Connection(model=str(tmp_path)))
