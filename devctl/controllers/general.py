"""Functions that cut across families: power for anything, learned buttons and scenes."""

from devctl.controllers.air import HumidifierController, PurifierController
from devctl.controllers.base import Controller, Plan, command, pick
from devctl.controllers.climate import AirconController, ThermostatController
from devctl.controllers.fan import FanController
from devctl.controllers.light import LightController
from devctl.controllers.media import MediaController
from devctl.controllers.power import learned, power_choices
from devctl.controllers.switch import SwitchController
from devctl.devices import Device, Family, Json, State
from devctl.switchbot.catalog import MODELS, model_of

SWITCHABLE: dict[Family, Controller] = {
    family: controller
    for controller in (
        LightController(), SwitchController(), AirconController(), ThermostatController(), FanController(),
        HumidifierController(), PurifierController(), MediaController(),
    )
    for family in controller.families
}  # fmt: skip


class PowerController(Controller):
    families = tuple(SWITCHABLE)
    arguments = ("power",)

    def supported(self, device: Device) -> set[str]:
        return {"power"} if power_choices(device) else set()

    def words(self, device: Device, setting: str) -> tuple[str, ...]:
        return power_choices(device)

    def build(self, device: Device, state: State, wanted: Json) -> Plan:
        return SWITCHABLE[device.family].build(device, state, wanted)

    def undo(self, device: Device, before: State, plan: Plan) -> Json | None:
        return {"power": before["power"]} if "power" in before and "power" in plan.outcome else None


class ButtonController(Controller):
    families = ("unknown", *{model.family for model in MODELS if model.infrared})
    arguments = ("button",)

    def supported(self, device: Device) -> set[str]:
        # SwitchBot cannot list learned buttons. A remote that has nothing else takes any name until the owner does.
        has_nothing_else = device.family == "appliance" and not model_of(device).commands
        return {"button"} if device.infrared and (device.options.buttons or has_nothing_else) else set()

    def words(self, device: Device, setting: str) -> tuple[str, ...]:
        return tuple(device.options.buttons)

    def build(self, device: Device, state: State, wanted: Json) -> Plan:
        name = pick(wanted["button"], self.words(device, "button")) or wanted["button"]
        return Plan(learned(device.options.buttons.get(name, [name])), {"button": name}, {})


class SceneController(Controller):
    families = ("scene",)
    arguments = ()

    def supported(self, device: Device) -> set[str]:
        return {"devices"}  # a scene has no settings, and an empty set would mean that it cannot be run

    def build(self, device: Device, state: State, wanted: Json) -> Plan:
        return Plan((command(device, "execute"),), {}, {})
