"""What homes do once the server is answering."""

from typing import Any

from django.dispatch import receiver

from smarthome.core.background import spawn
from smarthome.core.database import database_step
from smarthome.core.signals import server_started
from smarthome.homes.models import KnownDevice
from smarthome.homes.quota import keep_saving_counts
from smarthome.homes.readings import forget_readings


@receiver(server_started)
async def start(**_: Any) -> None:
    await forget_the_demos_readings()
    spawn(keep_saving_counts())


@database_step
def forget_the_demos_readings() -> None:
    """The simulator starts afresh with the server."""
    forget_readings(KnownDevice.objects.filter(household__account__is_real=False))
