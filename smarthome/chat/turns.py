"""A turn from message to reply. It is a task that outlives its socket, one at a time in each conversation."""

import asyncio
import logging
import time
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from django.db import DatabaseError, IntegrityError, transaction
from django.utils import timezone

from devctl.notes import Refusal, note
from smarthome import phrases
from smarthome.accounts.actors import Actor
from smarthome.accounts.throttle import count_turn
from smarthome.actions import gate
from smarthome.chat import instant
from smarthome.chat.exchanges import Exchange, latest_exchanges, with_calls
from smarthome.chat.messages import Choices, Incoming, checked_choices, checked_text
from smarthome.chat.models import Conversation, Turn
from smarthome.chat.prompts import HISTORY_TURNS
from smarthome.chat.providers import BUILTIN
from smarthome.chat.rounds import Listener
from smarthome.chat.with_model import answer_with_model
from smarthome.core import live
from smarthome.core.background import lock_for, to_completion
from smarthome.core.database import database_step

log = logging.getLogger(__name__)

MESSAGE_IDS = uuid.UUID("6f1d6f0e-3c0b-4b53-9a55-0d8f0c1f7a42")
OUTCOME_FIELDS = [
    "language", "filtered", "answered_by", "model", "prose", "notices", "suggestions", "pending", "devices",
    "decided_call", "milliseconds",
]  # fmt: skip
REPEAT_POLL = 0.1  # seconds between looks at a turn that another request, perhaps on another worker, is running

listeners: dict[uuid.UUID, Listener] = {}  # of the turns running in this worker


@dataclass(frozen=True)
class Opened:
    turn: Turn
    is_repeat: bool = False
    is_first: bool = False


async def take_turn(
    actor: Actor,
    message: Incoming,
    listener: Listener | None = None,
    on_open: Callable[[Turn], Awaitable[None]] | None = None,
) -> Exchange:
    """Raises `Refusal` for a message that cannot become a turn, and `DoesNotExist` for another's conversation.

    Once the turn is open, whatever goes wrong is told in its reply.
    """
    text, choices = checked_text(message), checked_choices(actor, message)

    async def whole_turn() -> Exchange:
        opened = await open_turn(actor, message, text)
        if on_open:
            await on_open(opened.turn)
        if opened.is_repeat:
            return await first_result(opened.turn)
        return await run(actor, opened, choices, listener or Listener())

    return await to_completion(whole_turn())


def turn_id_for(actor: Actor, message_id: str) -> uuid.UUID:
    """The sender's id counts within their own messages only."""
    return uuid.uuid5(MESSAGE_IDS, f"{actor.person.pk}:{message_id!a}")


@database_step
def open_turn(actor: Actor, message: Incoming, text: str) -> Opened:
    turn = Turn(text=text, language=phrases.language_of(text, actor.person.language or "en"))
    if message.id:
        turn.pk = turn_id_for(actor, message.id)
        if first := Turn.objects.filter(pk=turn.pk).first():
            return Opened(first, is_repeat=True)
    count_turn(actor.person)
    try:
        with transaction.atomic():
            turn.conversation_id = conversation_for(actor, message.conversation, text)
            turn.save(force_insert=True)
    except IntegrityError:  # another worker has just taken the same message
        return Opened(Turn.objects.get(pk=turn.pk), is_repeat=True)
    return Opened(turn, is_first=message.conversation is None)


def conversation_for(actor: Actor, conversation_id: uuid.UUID | None, text: str) -> uuid.UUID:
    if conversation_id is None:
        return Conversation.objects.create(person=actor.person, title=" ".join(text.split())[:80]).pk
    if not Conversation.objects.filter(pk=conversation_id, person=actor.person).update(updated=timezone.now()):
        raise Conversation.DoesNotExist
    return conversation_id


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
            earlier = [] if opened.is_first else await load_earlier(turn)
            await answer(actor, exchange, earlier, choices, listener)
            touched = [
                step.device
                for call in exchange.calls
                for step in call.steps
                if step.device and step.status != "skipped"
            ]
            turn.devices = list(dict.fromkeys(touched)) or (
                earlier[-1].turn.devices if earlier and turn.pending else []
            )
            turn.milliseconds = round((time.monotonic() - began) * 1000)
            await close_turn(turn)
    finally:
        del listeners[turn.pk]
    await live.publish(
        live.person_group(actor.person.pk), "turn.ended", turn=str(turn.pk), conversation=str(turn.conversation_id)
    )
    return exchange


async def answer(
    actor: Actor, exchange: Exchange, earlier: list[Exchange], choices: Choices, listener: Listener
) -> None:
    try:
        context = await gate.context_for(actor, room=choices.room, batch=exchange.turn.pk)
        if await instant.answer_approval(context, exchange, earlier):
            return
        if choices.instant and await instant.answer_from_phrases(context, exchange, earlier):
            return
        if choices.provider == BUILTIN:
            instant.admit_defeat(context, exchange)
        else:
            await answer_with_model(context, exchange, earlier, choices, listener)
    except Refusal as refusal:
        exchange.notify(refusal.reason)
    except DatabaseError:
        raise
    except Exception:
        log.exception("A turn broke")
        exchange.notify(note("Something went wrong on the server."))


@database_step
def load_earlier(turn: Turn) -> list[Exchange]:
    return latest_exchanges(turn.conversation_id, HISTORY_TURNS, before=turn.created)


@database_step
def close_turn(turn: Turn) -> None:
    # An update, since the conversation may have been deleted meanwhile.
    Turn.objects.filter(pk=turn.pk).update(**{name: getattr(turn, name) for name in OUTCOME_FIELDS})
