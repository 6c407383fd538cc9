"""Reading the devices that triggers watch, and no others, at a pace that their share of the quota can keep up."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from devctl.devices import Device
from devctl.notes import Refusal
from smarthome.accounts.models import Household
from smarthome.core.background import spawn
from smarthome.core.database import database_step
from smarthome.homes.models import Account
from smarthome.homes.quota import Purpose
from smarthome.homes.readings import cached_readings, read_devices
from smarthome.homes.snapshots import Snapshot, snapshot_of
from smarthome.routines.models import Watch

LOOK_EVERY = 5.0  # seconds
SHARE = Purpose.TRIGGER.value - Purpose.PAGE.value  # what is left to triggers when pages have had all of theirs
FASTEST = timedelta(minutes=1)
TRUST_WEBHOOKS_FOR = timedelta(minutes=10)  # they can be lost, so a device that falls silent is polled again


def pace(devices: int) -> timedelta:
    """The time between readings of each watched device."""
    return max(FASTEST, timedelta(days=devices / (settings.SWITCHBOT_DAILY_LIMIT * SHARE)))


def watched_devices(snapshot: Snapshot) -> list[Device]:
    keys = snapshot.household.triggers.filter(enabled=True).values_list("device", flat=True)
    return [snapshot.home.by_id[key] for key in dict.fromkeys(keys) if key in snapshot.home.by_id]


async def poll_due() -> float:
    for snapshot, devices in await claim_due(timezone.now()):
        spawn(poll(snapshot, devices))
    return LOOK_EVERY


@database_step
def claim_due(now: datetime) -> list[tuple[Snapshot, list[Device]]]:
    claimed = []
    for watch in Watch.objects.filter(due__lte=now).select_related("household"):
        snapshot, unchanged = snapshot_of(watch.household), Watch.objects.filter(pk=watch.pk, due=watch.due)
        devices = watched_devices(snapshot)
        if not watch.household.triggers.filter(enabled=True).exists():
            unchanged.delete()
        elif unchanged.update(due=now + pace(len(devices))):
            heard = heard_from(watch.household, devices, now)
            claimed.append((snapshot, [device for device in devices if device.id not in heard]))
    return claimed


def heard_from(household: Household, devices: list[Device], now: datetime) -> set[str]:
    """Those whose webhooks are arriving. Apart from a command or a sync, only a webhook disturbs a reading."""
    if Account.objects.filter(household=household, webhook_digest="").exists():
        return set()
    return {
        key
        for key, reading in cached_readings(household.pk, [device.id for device in devices]).items()
        if reading.state
        and reading.disturbed_at
        and reading.disturbed_at != reading.commanded_at
        and now - reading.disturbed_at < TRUST_WEBHOOKS_FOR
    }


async def poll(snapshot: Snapshot, devices: list[Device]) -> None:
    """A reading that has changed reaches the triggers by a signal, as it does whoever took it."""
    with suppress(Refusal):  # the credentials are missing, which every page that needs them says
        await read_devices(snapshot, devices, Purpose.TRIGGER)
