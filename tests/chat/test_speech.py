"""Recordings in and replies out, through the real SDKs to a speech server on loopback."""

import pytest

from smarthome.accounts.models import Household, Person
from smarthome.actions.models import Call
from tests.household import db
from tests.standins.model import Say, call, error
from tests.standins.speech import MP3, SpeechServer, form, silent_wav, spoken_wav, wav


async def prefer(person, **settings):
    await db(Person.objects.filter(pk=person.pk).update, **settings)


@pytest.fixture
async def speech(home, configure):
    with SpeechServer() as server:
        await configure(
            {
                "GROQ_API_KEY": server.KEY,
                "GROQ_BASE_URL": server.url,
                "GROQ_API_MODEL_CHAT": "a-chat-model",
                "SPEECH_BASE_URL": f"{server.url}/v1",
                "SPEECH_MODEL": "a-voice-model",
            }
        )
        await prefer(home.owner, recogniser="groq")
        yield server


async def upload(home, audio):
    return await (await home.browser()).post("/speech/transcribe/?language=ja", audio, content_type="audio/wav")


async def listen_to(home, exchange, person=None):
    return await (await home.browser(person)).post(f"/speech/reply/{exchange.turn.pk}/")


async def test_a_recording_comes_back_as_words_and_moves_nothing_by_itself(home, speech):
    assert (await upload(home, spoken_wav())).json() == {"text": "turn off the desk lamp"}
    assert await db(Call.objects.count) == 0


async def test_the_recogniser_gets_the_language_and_the_nearest_names_first(home, speech):
    await home.edit("Fan", room="Attic")
    await prefer(home.owner, room="Attic")
    await upload(home, spoken_wav())
    fields = form(speech.requests[0])
    assert fields["language"] == [b"ja"]
    assert fields["prompt"][0].startswith(b"Fan, ") and b"Desk Lamp" in fields["prompt"][0]


async def test_the_chat_model_is_not_the_transcription_model(home, speech, configure):
    await upload(home, spoken_wav())
    await configure({"GROQ_API_MODEL_TRANSCRIBE": "sharper-ears"})
    await upload(home, spoken_wav())
    assert [form(each)["model"] for each in speech.requests] == [[b"whisper-large-v3-turbo"], [b"sharper-ears"]]


@pytest.mark.parametrize(
    ("audio", "reason"),
    [
        (silent_wav(2), "No speech was heard"),
        (b"", "The recording was empty"),
        (b"OggS" + bytes(200), "not 16-bit mono WAV"),
        (wav([0] * 48_000 * 61, rate=48_000), "at most 60 seconds"),
    ],
    ids=["silent", "empty", "unknown format", "too long"],
)
async def test_bad_audio_says_what_to_do_and_reaches_no_recogniser(home, speech, audio, reason):
    response = await upload(home, audio)
    assert response.status_code == 422 and reason in response.text
    assert speech.requests == []


async def test_a_wrong_key_is_named_and_not_shown(home, speech):
    speech.failure = error(401, f"Incorrect API key provided: {speech.KEY}")
    assert (
        await upload(home, spoken_wav())
    ).text == "Groq did not accept the API key. An owner can change it in Settings."


@pytest.mark.parametrize("recogniser", ["browser", "openai", "groq"])
async def test_audio_goes_only_to_a_recogniser_that_is_chosen_set_up_and_allowed(home, speech, recogniser):
    await prefer(home.owner, recogniser=recogniser)
    await db(Household.objects.update, barred_providers=["groq"] if recogniser == "groq" else [])
    assert "not set up" in (await upload(home, spoken_wav())).text
    assert speech.requests == []


async def test_recordings_count_against_the_limit(home, speech, settings):
    settings.TURNS_PER_MINUTE = 0
    assert (await upload(home, spoken_wav())).status_code == 429
    assert speech.requests == []


async def test_a_claim_with_no_call_is_followed_aloud_by_the_truth(home, speech, model):
    model.script("**Done**, it is off.")
    assert (await listen_to(home, await home.ask())).content == MP3
    assert speech.requests[0].json["input"] == "Done, it is off.\n\nNo device was changed."


async def test_once_something_was_tried_only_the_record_is_spoken(home, speech, model):
    model.script([call("control_lock", devices=["Front Door"], action="unlock")], then=Say("The door is open."))
    await listen_to(home, await home.ask())
    assert speech.requests[0].json["input"] == "Unlock Front Door? It waits for your approval."


async def test_nobody_hears_anothers_reply(home, speech):
    assert (await listen_to(home, await home.say("turn on the fan"), home.member)).status_code == 404


async def test_a_speech_server_that_fails_says_so(home, speech):
    speech.failure = error(400)
    assert "could not read this reply aloud" in (await listen_to(home, await home.say("turn on the fan"))).text
