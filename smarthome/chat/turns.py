"""A turn from message to reply. It is a task that outlives its socket, one at a time in each conversation."""

import asyncio
import logging
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from django.db import DatabaseError

from devctl.notes import Note, Refusal, note
from smarthome.accounts.actors import Actor
from smarthome.actions import gate
from smarthome.chat import instant
from smarthome.chat.exchanges import Exchange, latest_exchanges, with_calls
from smarthome.chat.messages import Choices, Incoming, checked_choices, checked_text
from smarthome.chat.models import Turn
from smarthome.chat.prompts import HISTORY_TURNS
from smarthome.chat.providers import BUILTIN
from smarthome.chat.rounds import Listener
from smarthome.chat.storing import Opened, close_turn, open_turn
from smarthome.chat.with_model import answer_with_model
from smarthome.core import live
from smarthome.core.background import lock_for, to_completion
from smarthome.core.database import STORAGE_FAULT, database_step, save_eventually

log = logging.getLogger(__name__)

REPEAT_POLL = 0.1  # seconds between looks at a turn that another request, perhaps on another worker, is running

listeners: dict[uuid.UUID, Listener] = {}  # of the turns running in this worker


async def take_turn(
    actor: Actor,
    message: Incoming,
    listener: Listener | None = None,
    on_open: Callable[[Turn], Awaitable[None]] | None = None,
) -> Exchange:
    """Raises `Refusal` for a message that cannot become a turn, and `DoesNotExist` for another's conversation.

    Once the turn is open, whatever goes wrong is told in its reply.
    """
    message, choices = replace(message, text=checked_text(message)), checked_choices(actor, message)

    async def whole_turn() -> Exchange:
        opened = await open_turn(actor, message)
        if on_open:
            with suppress(DatabaseError):  # the turn is on record, so it must end even if it cannot be shown yet
                await on_open(opened.turn)
        if opened.is_repeat:
            return await first_result(opened.turn)
        return await run(actor, opened, choices, listener or Listener())

    return await to_completion(whole_turn())


async def first_result(turn: Turn) -> Exchange:
    while turn.is_running:
        await asyncio.sleep(REPEAT_POLL)
        await database_step(turn.refresh_from_db)()
    return (await database_step(with_calls)([turn]))[0]


async def run(actor: Actor, opened: Opened, choices: Choices, listener: Listener) -> Exchange:
    turn, began = opened.turn, time.monotonic()
    exchange = Exchange(turn)
    listeners[turn.pk] = listener
    try:
        async with lock_for("conversation", turn.conversation_id):
            async with faults_told_in(exchange):
                earlier = [] if opened.new_conversation else await load_earlier(turn)
                await answer(actor, exchange, earlier, choices, listener)
                turn.devices = devices_in_mind(exchange, earlier)
            turn.milliseconds = round((time.monotonic() - began) * 1000)
            await save_eventually(lambda: close_turn(turn))
    finally:
        del listeners[turn.pk]
    await live.publish(
        live.person_group(actor.person.pk), "turn.ended", turn=str(turn.pk), conversation=str(turn.conversation_id)
    )
    return exchange


async def answer(
    actor: Actor, exchange: Exchange, earlier: list[Exchange], choices: Choices, listener: Listener
) -> None:
    context = await gate.context_for(actor, room=choices.room, batch=exchange.turn.pk)
    if await instant.answer_approval(context, exchange, earlier):
        return
    if choices.instant and await instant.answer_from_phrases(context, exchange, earlier):
        return
    if choices.provider == BUILTIN:
        instant.admit_defeat(context, exchange)
    else:
        await answer_with_model(context, exchange, earlier, choices, listener)


@asynccontextmanager
async def faults_told_in(exchange: Exchange) -> AsyncIterator[None]:
    try:
        yield
    except Refusal as refusal:
        exchange.notify(refusal.reason)
    except DatabaseError as error:
        log.error("The database failed: %s", error)
        await own_up(exchange, STORAGE_FAULT)
    except Exception:
        log.exception("A turn broke")
        await own_up(exchange, note("Something went wrong on the server."))


async def own_up(exchange: Exchange, fault: Note) -> None:
    """Some of the turn's calls may have gone out before the fault."""
    exchange.notify(fault)
    with suppress(DatabaseError):
        (recorded,) = await database_step(with_calls)([exchange.turn])
        exchange.calls += [call for call in recorded.calls if call not in exchange.calls]


@database_step
def load_earlier(turn: Turn) -> list[Exchange]:
    return latest_exchanges(turn.conversation_id, HISTORY_TURNS, before=turn.created)


def devices_in_mind(exchange: Exchange, earlier: list[Exchange]) -> list[str]:
    """What "it" will mean. A question of ours in between does not change the subject."""
    steps = (step for call in exchange.calls for step in call.steps)
    touched = [*dict.fromkeys(step.device for step in steps if step.device and step.status != "skipped")]
    return touched or (earlier[-1].turn.devices if earlier and exchange.turn.pending else [])
