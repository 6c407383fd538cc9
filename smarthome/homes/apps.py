from importlib import import_module

from django.apps import AppConfig


class HomesConfig(AppConfig):
    name = "smarthome.homes"

    def ready(self) -> None:
        import_module("smarthome.homes.startup")  # for its receiver
