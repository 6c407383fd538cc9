"""The hosted recognisers and the speech server's voice, through their real SDKs."""

import pytest

from adapters.llm.base import Connection
from adapters.speech.base import SpeechError
from adapters.speech.providers import RECOGNISERS, VOICES
from adapters.speech.remote import ServerVoice
from tests.standins.model import error
from tests.standins.server import DROP, HANG, Response
from tests.standins.speech import MP3, SpeechServer, form, silent_wav, spoken_wav

AUDIO = spoken_wav(0.5)
PAGE = Response(b"<h1>Hello</h1>", content_type="text/html")
each_recogniser = pytest.mark.parametrize("name", ["openai", "groq"])


@pytest.fixture
def server():
    with SpeechServer(" 和室の照明を消して ") as server:
        yield server


def recogniser(name, server):
    return RECOGNISERS[name].connect(Connection(server.KEY, f"{server.url}/openai/v1"))


def voice(server, names=""):
    return VOICES["server"].connect(Connection(base_url=f"{server.url}/v1", model="kokoro", voice=names))


async def fault_of(request):
    with pytest.raises(SpeechError) as caught:
        await request
    assert SpeechServer.KEY not in str(caught.value)
    return caught.value.fault


@pytest.mark.parametrize(
    ("name", "guidance"),
    [
        ("openai", {"model": ["gpt-transcribe"], "languages[]": ["ja"], "keywords[]": ["和室", "Desk lamp"]}),
        ("groq", {"model": ["whisper-large-v3-turbo"], "language": ["ja"], "prompt": ["和室, Desk lamp"]}),
    ],
)
async def test_audio_goes_with_its_language_and_the_homes_names(server, name, guidance):
    text = await recogniser(name, server).transcribe(AUDIO, "ja-JP", ["和室", "Desk\nlamp", "和室", ""])
    assert text == "和室の照明を消して"
    fields = form(server.requests[0])
    assert fields.pop("file") == [AUDIO]
    assert {key: [value.decode() for value in values] for key, values in fields.items()} == guidance


async def test_a_large_home_sends_only_its_first_names(server):
    await recogniser("groq", server).transcribe(AUDIO, "", [f"照明 {number}" for number in range(2000)])
    fields = form(server.requests[0])
    assert fields["prompt"][0].decode().startswith("照明 0, 照明 1")
    assert len(fields["prompt"][0]) <= 600
    assert "language" not in fields


@each_recogniser
async def test_silence_is_never_sent_and_never_becomes_text(server, name):
    adapter = recogniser(name, server)
    assert await fault_of(adapter.transcribe(silent_wav(2), "ja", ["おやすみ"])) == "silence"
    assert not server.requests
    server.transcript = " ... "
    assert await fault_of(adapter.transcribe(AUDIO, "ja", [])) == "silence"


@each_recogniser
async def test_a_recognisers_failures_are_named(server, name):
    adapter = recogniser(name, server)
    for failure, fault in [
        (error(401, f"{server.KEY} is wrong"), "key"),
        (error(404), "model"),
        (error(429), "rate_limit"),
        (error(500), "unavailable"),
        (DROP, "unavailable"),
        (PAGE, "unavailable"),
    ]:
        server.failure = failure
        assert await fault_of(adapter.transcribe(AUDIO, "en", [])) == fault


@pytest.mark.parametrize(
    ("names", "language", "chosen"),
    [
        ("", "en", "alloy"),
        ("ann", "ja", "ann"),
        ("en=ann, JA = hana", "ja-JP", "hana"),
        ("en=ann,ja=hana", "fr", "ann"),
    ],
)
async def test_the_voice_suits_the_language(server, names, language, chosen):
    assert await voice(server, names).speak("Done.", language) == MP3
    assert server.requests[0].json == {"model": "kokoro", "voice": chosen, "input": "Done.", "response_format": "mp3"}


async def test_a_voices_failures_are_named(server, monkeypatch):
    monkeypatch.setattr(ServerVoice, "patience", 0.1)
    adapter = voice(server)
    assert await fault_of(adapter.speak(" ", "en")) == "empty"
    assert await fault_of(adapter.speak("a" * 5000, "en")) == "too_long"
    for failure in (PAGE, HANG):
        server.failure = failure
        assert await fault_of(adapter.speak("Done.", "en")) == "unavailable"
