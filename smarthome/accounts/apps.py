from importlib import import_module

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "smarthome.accounts"

    def ready(self) -> None:
        import_module("smarthome.accounts.sessions")  # for its receivers
