"""Locks and garage doors."""

from typing import ClassVar

from devctl.controllers.base import Controller, Plan, command
from devctl.devices import Device, Json, State


class DoorController(Controller):
    arguments = ("action",)
    reading: ClassVar[str]
    actions: ClassVar[dict[str, tuple[str, str]]]  # action -> its command, and the reading afterwards

    def supported(self, device: Device) -> set[str]:
        return {"action"}

    def words(self, device: Device, setting: str) -> tuple[str, ...]:
        return tuple(self.actions)

    def build(self, device: Device, state: State, wanted: Json) -> Plan:
        name, result = self.actions[wanted["action"]]
        return Plan((command(device, name),), wanted, {self.reading: result})

    def undo(self, device: Device, before: State, plan: Plan) -> Json | None:
        was = before.get(self.reading)
        return next(({"action": action} for action, (_, result) in self.actions.items() if result == was), None)


class LockController(DoorController):
    families = ("lock",)
    reading = "lock"
    actions = {"lock": ("lock", "locked"), "unlock": ("unlock", "unlocked")}


class GarageController(DoorController):
    families = ("garage",)
    reading = "door"
    actions = {"open": ("turnOn", "open"), "close": ("turnOff", "closed")}
