"""Writing calls to the log, and telling open pages."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import timedelta
from itertools import chain
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from smarthome.actions.handlers import Context
from smarthome.actions.models import Call
from smarthome.actions.planning import Planned
from smarthome.actions.steps import Step
from smarthome.core import live
from smarthome.core.database import SharedStep, database_step, update_all
from smarthome.core.notes import stored
from smarthome.homes.readings import cached_readings, note_commands, within_a_scenes_reach

CHANGING_FIELDS = ["record", "refusal", "in_flight_since", "waits_until", "decided_by"]


def call_for(context: Context, planned: Planned, window: timedelta) -> Call:
    actor, now = context.actor, timezone.now()
    statuses = {step.status for step in planned.steps}
    call = Call(
        household=actor.household,
        person=actor.person,
        person_name=actor.person.username,
        via=actor.via,
        batch=context.batch,
        function=storable(planned.request.function[:64]),
        arguments=storable_arguments(planned.request.arguments) if planned.refusal else planned.request.arguments,
        refusal=stored(planned.refusal) if planned.refusal else None,
        created=now,
        in_flight_since=now if "unknown" in statuses else None,
        waits_until=now + window if "waiting" in statuses else None,
    )
    call.steps = planned.steps
    return call


def storable(text: str) -> str:
    return "".join(filter(str.isprintable, text))


def storable_arguments(arguments: object) -> object:
    """Refused arguments may be anything, NaN and NUL included, which a database would refuse in its turn."""
    try:
        text = json.dumps(arguments, allow_nan=False, ensure_ascii=False)
    except (ValueError, RecursionError):
        return "…"
    if isinstance(arguments, dict) and len(text) <= 2_000 and text.isprintable() and "\\u0000" not in text:
        return arguments
    return storable(arguments if isinstance(arguments, str) else text)[:2_000]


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
    # Infrared is never confirmed, so a lost answer changes little: the next command still builds on what was asked.
    remembered = [step for step in commanded if step.infrared and step.may_have_run and step.outcome]
    last_sent = {}
    if remembered:
        readings = cached_readings(household_id, [step.device for step in remembered])
        last_sent = {key: reading.state for key, reading in readings.items()}
    for step in remembered:
        last_sent[step.device] = last_sent.get(step.device, {}) | step.outcome
    if commanded:
        note_commands(household_id, reach_of(household_id, commanded), last_sent)


def reach_of(household_id: int, commanded: Sequence[Step]) -> set[str]:
    """The devices whose state these steps may have changed."""
    ran_a_scene = any(step.function == "run_scene" and step.may_have_run for step in commanded)
    return {step.device for step in commanded} | (within_a_scenes_reach(household_id) if ran_a_scene else set())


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
