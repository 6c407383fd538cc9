"""Carrying out steps that are already on record."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from traceback import format_tb

from pydantic_core import to_json, to_jsonable_python

from devctl.arguments import UNSTORABLE
from devctl.devices import Device, Json
from devctl.functions import Function
from devctl.notes import Refusal, note
from devctl.switchbot.client import SwitchBot
from devctl.switchbot.errors import SwitchBotError
from smarthome.actions.handlers import Context, Expander
from smarthome.actions.registry import functions_of, handler_of
from smarthome.actions.steps import Step
from smarthome.core.background import lock_for

log = logging.getLogger(__name__)

OWN_FUNCTION_THREADS = ThreadPoolExecutor(8, thread_name_prefix="own-function")
LONGEST_RESULT = 8_000  # bytes of a user's function's result


class OwnFunctionError(Exception):
    pass


async def carry_out(context: Context, step: Step) -> list[Step]:
    """Return the steps as they ended: the one given or, for a handler, those that it reports."""
    try:
        if not step.device:
            return await run_handler(context, step)
        await send(context, step)
    except Refusal as refusal:
        step.end("failed" if step.device else "refused", refusal.reason)
    except Exception:
        log.exception("%s broke", step.function)
        step.end("unknown", note("Something went wrong on the server."))
    return [step]


async def send(context: Context, step: Step) -> None:
    device: Device | None = context.snapshot.home.by_id.get(step.device)
    if device is None:
        raise Refusal(note("That device is no longer in this home."))
    cloud = context.snapshot.cloud()
    async with lock_for("device", context.actor.household.pk, device.id):
        for number, command in enumerate(step.commands):
            if command.pause:
                await asyncio.sleep(command.pause)
            try:
                await cloud.ask(partial(SwitchBot.send, device=device, command=command))
            except SwitchBotError as error:
                step.end("unknown" if error.may_have_run else "failed", error.reason)
                if number:
                    total = len(step.commands)
                    step.end(
                        step.status, note("%(sent)s of its %(total)s commands went out.", sent=number, total=total)
                    )
                return
    step.end("sent")


async def run_handler(context: Context, step: Step) -> list[Step]:
    function = functions_of(context.actor.household).get(step.function)
    handler = handler_of(function) if function else None
    if function is None or isinstance(handler, Expander):
        raise Refusal(note("%(function)s cannot be run from here.", function=step.function))
    if handler:
        return await handler(context, step.settings)
    try:
        async with asyncio.timeout(function.timeout):
            loop = asyncio.get_running_loop()
            step.value = await loop.run_in_executor(OWN_FUNCTION_THREADS, run_own_function, function, step.settings)
    except TimeoutError:
        # A thread cannot be stopped, so the function may yet finish.
        step.end("unknown", note("It did not finish within %(seconds)s seconds.", seconds=f"{function.timeout:g}"))
    except OwnFunctionError as error:
        step.end("failed", note("It raised %(error)s.", error=str(error)))
    else:
        step.end("done")
    return [step]


def run_own_function(function: Function, arguments: Json) -> object:
    """All on the function's own thread: a generator does its work only as its result is read."""
    assert function.python is not None
    try:
        value = as_plain_json(function.python(**arguments))
    except BaseException as error:
        # Its message can hold a URL with a key in it, so only its type and place are passed on.
        log.error("%s raised %s\n%s", function.name, type(error).__name__, "".join(format_tb(error.__traceback__)))
        raise OwnFunctionError(type(error).__name__) from None
    text = to_json(value)
    return value if len(text) <= LONGEST_RESULT else f"{text[:LONGEST_RESULT].decode(errors='ignore')}…"


def as_plain_json(result: object) -> object:
    """As JSON, less the characters that a database refuses."""
    match result:
        case str():
            return UNSTORABLE.sub("", result)
        case dict():
            return {as_plain_json(str(key)): as_plain_json(each) for key, each in result.items()}
        case list() | tuple():
            return [*map(as_plain_json, result)]
    plain = to_jsonable_python(result, fallback=str, inf_nan_mode="null", bytes_mode="base64")
    return as_plain_json(plain) if isinstance(plain, str | dict | list) else plain
