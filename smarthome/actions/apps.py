from importlib import import_module

from django.apps import AppConfig


class ActionsConfig(AppConfig):
    name = "smarthome.actions"

    def ready(self) -> None:
        import_module("smarthome.actions.approvals")  # for its receivers
