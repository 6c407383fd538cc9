"""How translation fails. Importing this imports no SDK."""

from typing import Literal

Fault = Literal["key", "quota", "unavailable"]


class TranslationError(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault
