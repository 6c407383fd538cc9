"""Answering a turn with no model."""

from collections.abc import Sequence

from django.utils import timezone, translation

from devctl.notes import note
from smarthome import phrases
from smarthome.actions import approvals, gate
from smarthome.actions.handlers import Context
from smarthome.actions.registry import functions_of
from smarthome.actions.steps import Request
from smarthome.chat.answers import answer
from smarthome.chat.exchanges import Exchange
from smarthome.homes.snapshots import Snapshot
from smarthome.routines.names import routine_names


def phrasebook(snapshot: Snapshot) -> phrases.Phrasebook:
    def build() -> phrases.Phrasebook:
        return phrases.Phrasebook(snapshot.home, functions_of(snapshot.household), routine_names(snapshot))

    return snapshot.once("phrasebook", build)


async def answer_approval(context: Context, exchange: Exchange, earlier: Sequence[Exchange]) -> bool:
    """A plain yes or no counts only as the whole next message after our own question, with one call waiting."""
    turn = exchange.turn
    # Our question comes at the end of a reply, so a message that was queued behind that reply is no answer.
    if not earlier or earlier[-1].turn.decided_call or not earlier[-1].turn.had_ended_by(turn.created):
        return False
    asked = [call for call in earlier[-1].calls if call.waits_until and call.created < turn.created]
    if not asked or not ((agreed := phrases.is_yes(turn.text)) or phrases.is_no(turn.text)):
        return False
    waiting = {call.pk for each in earlier for call in each.calls if call.is_waiting}
    if len(waiting | {call.pk for call in asked}) > 1:
        exchange.notify(note("More than one thing is waiting, so use the button beside the one that you mean."))
    elif agreed and not context.actor.may_approve:
        exchange.notify(note("You cannot approve this from here. An owner or member can, in the app."))
    else:
        turn.decided_call = asked[0].pk
        exchange.calls.append(await (approvals.approve if agreed else approvals.decline)(context.actor, asked[0].pk))
    return True


async def answer_from_phrases(context: Context, exchange: Exchange, earlier: Sequence[Exchange]) -> bool:
    turn = exchange.turn
    last = earlier[-1].turn if earlier else None
    situation = phrases.Context(
        room=context.room,
        last_devices=tuple(last.devices) if last else (),
        pending=last.pending if last else None,
        now=timezone.now().astimezone(context.actor.household.zone),
    )
    understood = phrasebook(context.snapshot).understand(turn.text, situation)
    if understood is None:
        return False
    turn.language, turn.prose, turn.pending = understood.language, understood.ask, understood.pending
    exchange.calls += await gate.submit(context, [Request(each.function, each.arguments) for each in understood.calls])
    if understood.question and not exchange.calls[0].refusal:
        with translation.override(turn.language):
            turn.prose = answer(understood.question, exchange.calls[0].steps)
    return True


def admit_defeat(context: Context, exchange: Exchange) -> None:
    turn = exchange.turn
    turn.suggestions = phrasebook(context.snapshot).suggest(turn.text, turn.language)
    exchange.notify(note("I did not understand that, so I did nothing. A language model, chosen in Settings, may."))
    if turn.suggestions:
        exchange.notify(note("You could try “%(sentence)s”.", sentence=turn.suggestions[0]))
