"""Plugs, relays, Bots, and appliances that have only a power button."""

from dataclasses import replace

from devctl.controllers.base import Plan, command, offered_by
from devctl.controllers.power import Powered
from devctl.devices import Device, Json, State
from devctl.notes import Refusal, note


class SwitchController(Powered):
    families = ("plug", "relay", "bot", "appliance")
    arguments = ("power", "press")
    exclusive = (("power", "press"),)

    def adjustable(self, device: Device) -> set[str]:
        return offered_by(device, {"press": ("press",)})

    def check_arguments(self, arguments: Json) -> None:
        super().check_arguments(arguments)
        if arguments.get("press") is False:
            raise Refusal(note("%(setting)s can only be true.", setting="press"))

    def build(self, device: Device, state: State, wanted: Json) -> Plan:
        press = Plan((command(device, "press"),), {"press": True}, {})
        if "press" in wanted:
            return press
        if device.family == "bot" and state.get("mode") == "press":
            doubt = note("%(name)s only presses a button, so I cannot tell on from off.", name=device.name)
            return replace(press, notes=(doubt,))
        plan = super().build(device, state, wanted)
        if device.family == "relay" and device.options.needs_approval:
            # A relay on a gate gives a pulse: a second one would undo the first, and it reads as off straight after.
            return replace(plan, commands=tuple(replace(each, retry_safe=False) for each in plan.commands), outcome={})
        return plan
