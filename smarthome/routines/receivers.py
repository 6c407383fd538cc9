"""What timers, routines and triggers do when something happens in the layers below."""

from typing import Any

from django.dispatch import receiver

from smarthome.core.background import spawn
from smarthome.core.signals import server_started
from smarthome.homes.signals import snapshot_loaded
from smarthome.homes.snapshots import Snapshot
from smarthome.routines import scheduler
from smarthome.routines.names import routine_names


@receiver(server_started)
async def start(**_: Any) -> None:
    spawn(scheduler.keep_doing(scheduler.fire_due))


@receiver(snapshot_loaded)
def add_routine_names(snapshot: Snapshot, **_: Any) -> None:
    routine_names(snapshot)
