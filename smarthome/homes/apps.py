from typing import Any

from django.apps import AppConfig

from smarthome.core.signals import server_started


class HomesConfig(AppConfig):
    name = "smarthome.homes"

    def ready(self) -> None:
        server_started.connect(start)


async def start(**_: Any) -> None:
    from smarthome.core.background import spawn
    from smarthome.homes.quota import keep_saving_counts

    spawn(keep_saving_counts())
