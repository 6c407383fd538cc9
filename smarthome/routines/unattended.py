"""Running saved calls with nobody there. Whatever does not run is written in the activity log."""

from uuid import UUID

from devctl.notes import Note, Refusal, note
from smarthome.accounts.actors import Via, load_actor
from smarthome.actions import gate, records
from smarthome.actions.models import Call
from smarthome.actions.steps import Request, Step
from smarthome.core.database import database_step
from smarthome.routines.models import Unattended
from smarthome.routines.saved import unpin


async def run(work: Unattended, via: Via, batch: UUID) -> list[Call]:
    actor = await database_step(load_actor)(work.person_id, via)
    if actor is None or actor.household.pk != work.household_id:
        return [await log_not_run(work, via, batch, access_ended(work))]
    try:
        context = await gate.context_for(actor, batch=batch)
    except Refusal as refusal:
        return [await log_not_run(work, via, batch, refusal.reason)]
    if work.routine:
        return await gate.submit(context, [Request("run_routine", {"name": work.routine.name})])
    requests, gone = unpin(context.snapshot, work.calls)
    calls = await gate.submit(context, requests)
    return [*calls, await log_not_run(work, via, batch, *(step.notes[0] for step in gone))] if gone else calls


def access_ended(work: Unattended) -> Note:
    return note("It did not run, because %(person)s no longer has access.", person=work.person.username)


def not_run(work: Unattended, via: Via, batch: UUID, *why: Note) -> Call:
    first = {"function": "run_routine", "arguments": {"name": work.routine.name}} if work.routine else work.calls[0]
    call = Call(household_id=work.household_id, person=work.person, person_name=work.person.username, via=via)
    call.batch, call.function, call.arguments = batch, first["function"], first["arguments"]
    call.steps = [Step(call.function, "failed", notes=why)]
    return call


async def log_not_run(work: Unattended, via: Via, batch: UUID, *why: Note) -> Call:
    call = not_run(work, via, batch, *why)
    await records.record_intent([call])
    await records.announce_call(call)
    return call
