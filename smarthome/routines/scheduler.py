"""Firing timers. Every worker looks at the same table, and a timer belongs to the one whose UPDATE moved it on."""

import asyncio
import logging
import uuid
from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta

from django.db import Error, transaction
from django.utils import timezone

from devctl.notes import Refusal, note
from smarthome.accounts.actors import Via
from smarthome.actions.models import Call
from smarthome.core.background import spawn, to_completion
from smarthome.core.database import database_step
from smarthome.homes.snapshots import load_snapshot
from smarthome.routines import clock, unattended
from smarthome.routines.models import Timer
from smarthome.routines.timers import place_of
from smarthome.routines.wording import what_of, when_of

log = logging.getLogger(__name__)

LOOK_EVERY = 0.5  # seconds. No delay is shorter, so a timer that another worker sets is seen before it is due.
LEASE = timedelta(minutes=2)  # after which a claimed timer is taken to have lost its worker
GRACE = timedelta(minutes=5)
CLAIMED_AT_ONCE = 50


async def keep_doing(look: Callable[[], Awaitable[float]]) -> None:
    """`look` returns the seconds until it should be called again. A database that is away is waited for."""
    failing = False
    while True:
        try:
            pause, failing = await look(), False
        except Error as error:
            if not failing:
                log.error("Timers and triggers are waiting for the database: %s", type(error).__name__)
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
    # The gate records before it sends, so a run that left nothing in the log sent nothing.
    interrupted = timer.wake != timer.due
    if not (interrupted and await database_step(Call.objects.filter(batch=timer.batch).exists)()):
        if timezone.now() - timer.due <= GRACE or timer.ending:
            await unattended.run(timer, Via.TIMER, timer.batch)
        else:
            when, what = when_of(timer, repeats=False), what_of(await load_snapshot(timer.household), timer)
            missed = note("Missed the timer for %(when)s, so this was not done: %(what)s.", when=when, what=what)
            await unattended.log_not_run(timer, Via.TIMER, timer.batch, missed)
    await move_on(timer)


@database_step
def move_on(timer: Timer) -> None:
    row = Timer.objects.filter(pk=timer.pk, batch=timer.batch)
    if timer.days and timer.person.has_access:
        try:
            due = clock.next_due(timer.at, timer.days, place_of(timer.household), max(timer.due, timezone.now()))
            row.update(due=due, wake=due, batch=uuid.uuid4())
        except Refusal as refusal:
            stopped = note("This timer will not repeat.")
            unattended.not_run(timer, Via.TIMER, uuid.uuid4(), refusal.reason, stopped).save()
    row.delete()
