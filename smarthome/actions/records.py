"""Writing calls to the log, and telling open pages."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from uuid import UUID

from django.db import transaction

from smarthome.actions.models import Call
from smarthome.actions.steps import Step
from smarthome.core import live
from smarthome.core.database import SharedStep, database_step, update_all
from smarthome.homes.readings import cached_readings, note_commands

CHANGING_FIELDS = ["record", "refusal", "in_flight_since", "waits_until", "decided_by"]


@SharedStep
def record_intent(waves: list[list[Call]]) -> list[None]:
    """Nothing is sent unless this succeeds."""
    Call.objects.bulk_create(chain(*waves))
    return [None] * len(waves)


@SharedStep
@transaction.atomic
def record_outcomes(waves: list[list[Call]]) -> list[None]:
    calls = list(chain(*waves))
    carried_out: defaultdict[int, list[Step]] = defaultdict(list)
    for call in calls:
        call.in_flight_since = None
        carried_out[call.household_id] += [step for step in call.steps if step.status != "waiting"]
    update_all(calls, ["record", "refusal", "in_flight_since"])
    for household_id, steps in carried_out.items():
        note_effects(household_id, steps)
    return [None] * len(waves)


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
