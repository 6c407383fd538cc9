"""Running saved calls with nobody there. Whatever does not run is written in the activity log."""

from collections.abc import Awaitable, Callable, Sequence
from uuid import UUID

from devctl.notes import Note, Refusal, note
from smarthome.accounts.actors import Actor, Via
from smarthome.actions import gate, records
from smarthome.actions.handlers import Context
from smarthome.actions.models import Call
from smarthome.actions.steps import Request, Step
from smarthome.homes.snapshots import load_snapshot
from smarthome.routines.models import Unattended
from smarthome.routines.notifications import alert
from smarthome.routines.saved import calls_of, unpin
from smarthome.routines.wording import what_of

Vet = Callable[[Context, list[Request]], Awaitable[None]]  # raises `Refusal` to stop a run

ACCESS_ENDED = note("It did not run, because the person who set it no longer has access.")


async def run(work: Unattended, via: Via, batch: UUID, vet: Vet | None = None) -> list[Call]:
    try:
        context = await gate.context_for(actor_of(work, via), batch=batch)
        requests, gone = unpin(context.snapshot, calls_of(work))
        if vet:
            await vet(context, requests)
    except Refusal as refusal:
        return [await log_not_run(work, via, batch, refusal.reason)]
    calls = await gate.submit(context, requests)
    return [*calls, await log_not_run(work, via, batch, *(step.notes[0] for step in gone))] if gone else calls


def actor_of(work: Unattended, via: Via) -> Actor:
    """Work is loaded with its person and household as it is claimed, so these are the rights that they have now."""
    if work.person.household_id != work.household_id or not (work.person.has_access or work.outlasts_its_person):
        raise Refusal(ACCESS_ENDED)
    return Actor(work.person, work.household, via)


def not_run(work: Unattended, via: Via, batch: UUID, *why: Note) -> Call:
    first = calls_of(work)[0]
    call = Call(household_id=work.household_id, person=work.person, person_name=work.person.username, via=via)
    call.batch, call.function, call.arguments = batch, first["function"], first["arguments"]
    call.steps = [Step(call.function, "failed", notes=why)]
    return call


async def log_not_run(work: Unattended, via: Via, batch: UUID, *why: Note) -> Call:
    call = not_run(work, via, batch, *why)
    await records.record_intent([call])
    await records.announce_call(call)
    return call


async def report(work: Unattended, calls: Sequence[Call]) -> None:
    """Nobody is reading the receipt, so speak up about anything short of success."""
    statuses = {call.status for call in calls}
    if statuses <= {"ok"}:
        return
    what = what_of(await load_snapshot(work.household), work)
    if "needs_approval" in statuses:
        news = note("A timer or trigger is waiting for approval: %(what)s.", what=what)
    else:
        news = note("A timer or trigger did not finish: %(what)s. The activity log says why.", what=what)
    await alert(work.household, news, work.person)
