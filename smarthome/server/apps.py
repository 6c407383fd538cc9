from importlib import import_module

from django.apps import AppConfig


class ServerConfig(AppConfig):
    name = "smarthome.server"

    def ready(self) -> None:
        for module in ("personal_data", "retention"):
            import_module(f"smarthome.server.{module}")  # for its receivers
