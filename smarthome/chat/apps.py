from importlib import import_module

from django.apps import AppConfig


class ChatConfig(AppConfig):
    name = "smarthome.chat"

    def ready(self) -> None:
        import_module("smarthome.chat.startup")  # for its receiver
