"""Trying credentials before they are saved, and telling a bad key from no connection."""

import asyncio
from functools import partial

from adapters.llm.base import LlmError, ModelInfo
from adapters.llm.providers import PROVIDERS
from adapters.speech.errors import SpeechError
from adapters.speech.providers import RECOGNISERS, VOICES
from adapters.translate.base import TranslationError
from devctl.notes import Note, Refusal, note
from devctl.switchbot.client import SwitchBot
from devctl.switchbot.errors import SwitchBotError
from smarthome.chat.providers import connection_from, kept_client
from smarthome.chat.translating import connect_deepl
from smarthome.homes.cloud import real_cloud
from smarthome.homes.credentials import Service, Values, label_of
from smarthome.routines.ntfy import try_ntfy

PATIENCE = 15  # seconds for a list of models
UNNAMED_MODEL = {"model": "any"}  # an adapter insists on a model, even to list them


async def try_out(household_id: int, service: Service, values: Values) -> list[ModelInfo]:
    """Raises `Refusal` unless the service accepts these. A provider proves them by listing its models."""
    try:
        match service.name:
            case "switchbot":
                await real_cloud(household_id, values).ask(SwitchBot.devices)
            case "deepl":
                await (await asyncio.to_thread(connect_deepl, values)).check()
            case "whisper":
                await asyncio.to_thread(RECOGNISERS["whisper"].connect, connection_from(values))
            case "speech":
                voice = await asyncio.to_thread(VOICES["server"].connect, connection_from(values))
                await voice.speak("Hello.", "en")
            case "ntfy":
                await try_ntfy(values)
            case provider:
                return await models_of(household_id, provider, values)
    except SwitchBotError as error:
        raise Refusal(error.reason) from None
    except (LlmError, SpeechError) as error:
        raise Refusal(explain(label_of(service.name), error.fault, error.detail)) from None
    except TranslationError as error:
        raise Refusal(explain(label_of(service.name), error.fault, "")) from None
    return []


async def models_of(household_id: int, provider: str, values: Values) -> list[ModelInfo]:
    connection = connection_from(UNNAMED_MODEL | values if provider == "local" else values)
    adapter = await kept_client(household_id, provider, connection, partial(PROVIDERS[provider].connect, connection))
    try:
        return await asyncio.wait_for(adapter.models(), PATIENCE)
    except TimeoutError:
        raise LlmError("timeout") from None


def explain(name: str, fault: str, detail: str) -> Note:
    if fault == "key":
        return note("%(name)s answered, but did not accept the key. Copy it again.", name=name)
    if fault in ("rate_limit", "quota"):
        return note("%(name)s is limiting requests, or its allowance has run out.", name=name)
    if fault in ("unreachable", "timeout") or not detail:
        return note("%(name)s could not be reached. Check the address and the connection.", name=name)
    return note("%(name)s did not work: %(detail)s", name=name, detail=detail)
