"""Firing timers. Every worker looks at the same table, and a timer belongs to the one whose UPDATE moved it on."""

import asyncio
import logging
import uuid
from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from devctl.devices import Json
from devctl.notes import Refusal, note
from smarthome.accounts.actors import Via
from smarthome.actions.models import Call
from smarthome.core.background import spawn, to_completion
from smarthome.core.database import database_step
from smarthome.homes.snapshots import load_snapshot
from smarthome.routines import clock, unattended
from smarthome.routines.models import Timer
from smarthome.routines.saved import devices_of, narrowed
from smarthome.routines.timers import announce_change, place_of
from smarthome.routines.wording import what_of, when_of

log = logging.getLogger(__name__)

LOOK_EVERY = 0.5  # seconds. No delay is shorter, so a timer that another worker sets is seen before it is due.
LEASE = timedelta(minutes=2)  # after which a claimed timer is taken to have lost its worker
GRACE = timedelta(minutes=5)
CLAIMED_AT_ONCE = 50
RETRIES, RETRY_AFTER = 30, timedelta(minutes=1)  # of an ending


async def keep_doing(look: Callable[[], Awaitable[float]]) -> None:
    """`look` returns the seconds until it should be called again. It outlasts any fault, such as a lost database."""
    failing = False
    while True:
        try:
            pause, failing = await look(), False
        except Exception:
            if not failing:
                log.exception("Timers or triggers are held up, and will keep trying")
            pause, failing = LOOK_EVERY, True
        await asyncio.sleep(pause)


async def fire_due() -> float:
    claimed, upcoming = await claim_due(timezone.now())
    for timer in claimed:
        spawn(to_completion(fire(timer)))
    return min(LOOK_EVERY, (upcoming - timezone.now()).total_seconds()) if upcoming else LOOK_EVERY


@database_step
def claim_due(now: datetime) -> tuple[list[Timer], datetime | None]:
    """The timers that are now this worker's, and when to look next."""
    earliest = Timer.objects.order_by("wake").values_list("wake", flat=True).first()
    if earliest is None or earliest > now:
        return [], earliest
    due = list(Timer.objects.filter(wake__lte=now).select_related("household", "person", "routine")[:CLAIMED_AT_ONCE])
    with transaction.atomic():
        return [timer for timer in due if claim(timer, now)], now


def claim(timer: Timer, now: datetime) -> bool:
    return Timer.objects.filter(pk=timer.pk, wake=timer.wake).update(wake=now + LEASE) == 1


async def fire(timer: Timer) -> None:
    calls = await already_made(timer) if timer.wake != timer.due else []
    if not calls and timezone.now() - timer.due > GRACE and not timer.ending:
        when, what = when_of(timer, repeats=False), what_of(await load_snapshot(timer.household), timer)
        missed = note("Missed the timer for %(when)s, so this was not done: %(what)s.", when=when, what=what)
        calls = [await unattended.log_not_run(timer, Via.TIMER, timer.batch, missed)]
    calls = calls or await unattended.run(timer, Via.TIMER, timer.batch)
    if timer.ending and timer.tries < RETRIES and (again := worth_repeating(timer, calls)):
        await try_again(timer, again)
    else:
        await move_on(timer)
    await announce_change(timer.household_id)
    if not timer.tries or timer.tries == RETRIES:
        await unattended.report(timer, calls)


@database_step
def already_made(timer: Timer) -> list[Call]:
    """By a worker that died. The gate records before it sends, so a run that left nothing in the log sent nothing."""
    return list(Call.objects.filter(batch=timer.batch))


def worth_repeating(timer: Timer, calls: list[Call]) -> list[Json]:
    """The timer's calls, for those devices that may still be on and that a second command cannot harm."""
    unsure = {
        step.device
        for call in calls
        for step in call.steps
        if step.status in ("failed", "unknown") and step.commands and all(each.retry_safe for each in step.commands)
    }
    return [
        narrowed(call, keys) for call in timer.calls if (keys := [each for each in devices_of(call) if each in unsure])
    ]


@database_step
def try_again(timer: Timer, calls: list[Json]) -> None:
    """After a power cut the server may well be up before the router or the hub."""
    set_for(timer, timezone.now() + RETRY_AFTER, calls=calls, tries=timer.tries + 1)


@database_step
def move_on(timer: Timer) -> None:
    if timer.days and timer.person.has_access:
        repeat(timer, after=max(timer.due, timezone.now()))
    else:
        this_run(timer).delete()


def repeat(timer: Timer, after: datetime) -> None:
    try:
        set_for(timer, clock.next_due(timer.at, timer.days, place_of(timer.household), after))
    except Refusal as refusal:
        unattended.not_run(timer, Via.TIMER, uuid.uuid4(), refusal.reason, note("The timer was cancelled.")).save()
        this_run(timer).delete()


def set_for(timer: Timer, due: datetime, **changes: object) -> None:
    this_run(timer).update(due=due, wake=due, batch=uuid.uuid4(), **changes)


def this_run(timer: Timer) -> QuerySet[Timer]:
    """Nothing, if the timer has since been cancelled or moved on."""
    return Timer.objects.filter(pk=timer.pk, batch=timer.batch)
