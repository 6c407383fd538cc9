"""Acting when a reading crosses a value or a state changes."""

import uuid
from collections.abc import Sequence
from functools import partial

from django.db import transaction
from django.utils import timezone

from devctl.devices import Device, State
from devctl.notes import Note, Refusal, note
from smarthome.accounts.actors import Via
from smarthome.actions import gate
from smarthome.actions.handlers import Context
from smarthome.actions.steps import Request
from smarthome.core.background import spawn
from smarthome.core.database import database_step
from smarthome.homes.quota import Purpose
from smarthome.homes.readings import Reading, current_readings
from smarthome.routines import unattended
from smarthome.routines.models import Comparison, Trigger, Watch
from smarthome.routines.routines import require_member, work_for

TRIGGERS_PER_HOME = 100


def holds(trigger: Trigger, state: State) -> bool | None:
    """None if the state does not say, as when a webhook is partial or the cloud repeats what it last heard."""
    seen = state.get(trigger.reading)
    if seen is None or (state.get("online") is False and trigger.reading != "online"):
        return None
    if trigger.comparison == Comparison.BECOMES:
        return bool(seen == trigger.value)
    return bool(seen > trigger.value if trigger.comparison == Comparison.ABOVE else seen < trigger.value)


async def observe(household_id: int, device_id: str, state: State) -> None:
    for trigger in await claim_crossings(household_id, device_id, state):
        spawn(fire(trigger))


@database_step
def claim_crossings(household_id: int, device_id: str, state: State) -> list[Trigger]:
    watching = Trigger.objects.filter(household_id=household_id, device=device_id, enabled=True)
    return [each for each in watching.select_related("household", "person", "routine") if claim(each, state)]


def claim(trigger: Trigger, state: State) -> bool:
    """Note which side of its value the reading is on. Of workers that see the same crossing, one gets True."""
    now, now_holds = timezone.now(), holds(trigger, state)
    if now_holds is None or now_holds == trigger.holds:
        return False
    is_rested = trigger.fired is None or now - trigger.fired >= trigger.cool_down
    fires = now_holds and trigger.holds is False and is_rested
    unchanged = Trigger.objects.filter(pk=trigger.pk, holds=trigger.holds, fired=trigger.fired, enabled=True)
    return unchanged.update(holds=now_holds, fired=now if fires else trigger.fired) == 1 and fires


async def fire(trigger: Trigger) -> None:
    calls = await unattended.run(trigger, Via.TRIGGER, uuid.uuid4(), partial(confirm_for_a_door, trigger))
    await unattended.report(trigger, calls)


async def confirm_for_a_door(trigger: Trigger, context: Context, requests: list[Request]) -> None:
    """A webhook is unsigned, so on its word alone nobody is even asked to approve. It leaves the reading stale."""
    if all(call.waits_until is None for call in await gate.dry_run(context, requests)):
        return
    reading = await reading_for(context, watched_by(context, trigger))
    if reading.failure or not holds(trigger, reading.state):
        raise Refusal(
            note("It did not run, because %(device)s did not confirm the report.", device=trigger.device_name)
        )


def watched_by(context: Context, trigger: Trigger) -> Device:
    if device := context.snapshot.home.by_id.get(trigger.device):
        return device
    raise Refusal(note("%(device)s is no longer in this home.", device=trigger.device_name))


async def reading_for(context: Context, device: Device) -> Reading:
    return (await current_readings(context.snapshot, [device], Purpose.TRIGGER, renew=[device]))[device.id]


async def arm(context: Context, trigger: Trigger, requests: Sequence[Request] | None = None) -> tuple[Note, ...]:
    """Save it, switched on, with any new work. It starts from how things are now, which is no crossing."""
    require_member(context)
    device = watched_by(context, trigger)
    trigger.holds = holds(trigger, (await reading_for(context, device)).state)
    trigger.person, trigger.device_name, trigger.enabled = context.actor.person, device.name, True
    return await store(context, trigger, requests)


@database_step
@transaction.atomic
def store(context: Context, trigger: Trigger, requests: Sequence[Request] | None) -> tuple[Note, ...]:
    household, remarks = context.actor.household, tuple[Note, ...]()
    if requests is not None:
        trigger.routine, pinned = work_for(context, requests)
        trigger.calls, remarks = pinned.calls, pinned.remarks
    if household.triggers.exclude(pk=trigger.pk).count() >= TRIGGERS_PER_HOME:
        raise Refusal(note("A home can have at most %(limit)s triggers.", limit=TRIGGERS_PER_HOME))
    trigger.save()
    Watch.objects.get_or_create(household=household)
    return remarks
