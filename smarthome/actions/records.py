"""Writing calls to the log, and telling open pages."""

from collections.abc import Callable, Sequence
from uuid import UUID

from django.db import transaction

from smarthome.actions.models import Call
from smarthome.actions.steps import Step
from smarthome.core import live
from smarthome.core.database import database_step
from smarthome.homes.readings import cached_readings, note_commands

CHANGING_FIELDS = ["record", "refusal", "in_flight_since", "waits_until", "decided_by"]


@database_step
def record_intent(calls: Sequence[Call]) -> None:
    """Nothing is sent unless this succeeds."""
    Call.objects.bulk_create(calls)


@database_step
@transaction.atomic
def record_outcomes(household_id: int, calls: Sequence[Call], carried_out: Sequence[Step]) -> None:
    for call in calls:
        call.in_flight_since = None
        call.save(update_fields=["record", "refusal", "in_flight_since"])
    note_effects(household_id, carried_out)


def note_effects(household_id: int, carried_out: Sequence[Step]) -> None:
    commanded = [step for step in carried_out if step.commands]
    remembered = [step for step in commanded if step.infrared and step.status == "sent" and step.outcome]
    last_sent = {}
    if remembered:
        readings = cached_readings(household_id, [step.device for step in remembered])
        last_sent = {key: reading.state for key, reading in readings.items()}
    for step in remembered:
        last_sent[step.device] = last_sent.get(step.device, {}) | step.outcome
    if commanded:
        note_commands(household_id, {step.device for step in commanded}, last_sent)


@database_step
@transaction.atomic
def amend(call_id: UUID, change: Callable[[Call, list[Step]], None]) -> Call:
    """Change a recorded call under its row's lock, since an approval and a read-back may meet, on any worker."""
    call = Call.objects.select_for_update().get(pk=call_id)
    steps = call.steps
    change(call, steps)
    call.steps = steps
    call.save(update_fields=CHANGING_FIELDS)
    return call


async def announce_call(call: Call) -> None:
    await live.publish(
        live.household_group(call.household_id),
        "call.changed",
        call=str(call.pk),
        batch=str(call.batch),
        person=call.person_id,
        devices=[each["device"] for each in call.record if "commands" in each],
        approval=call.waits_until is not None or bool(call.decided_by),
    )
