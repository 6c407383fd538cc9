"""Circulators, the older Smart Fan and infrared fans. Speed is a percentage on all of them."""

import math

from devctl.controllers.base import Plan, command, given, offered_by, step, stepped
from devctl.controllers.power import Powered
from devctl.devices import Device, Json, State
from devctl.notes import Refusal, note
from devctl.switchbot.catalog import model_of

COMMANDS = {
    "speed": ("setWindSpeed", "setAllStatus", "lowSpeed"),
    "speed_step": ("setWindSpeed", "setAllStatus", "lowSpeed"),
    "mode": ("setWindMode", "setAllStatus"),
    "swing": ("swing",),
    "night_light": ("setNightLightMode",),
}
REMOTE_GEARS = ("lowSpeed", "middleSpeed", "highSpeed")
SMART_FAN_GEARS = 4


class FanController(Powered):
    families = ("fan",)
    arguments = ("power", *COMMANDS)
    exclusive = (("speed", "speed_step"),)
    restores = {"speed": "speed", "mode": "mode", "night_light": "night_light"}
    wakes_for = ("speed", "speed_step", "mode")

    def adjustable(self, device: Device) -> set[str]:
        return offered_by(device, COMMANDS)

    def words(self, device: Device, setting: str) -> tuple[str, ...]:
        return tuple(model_of(device).night_lights) if setting == "night_light" else super().words(device, setting)

    def check_arguments(self, arguments: Json) -> None:
        super().check_arguments(arguments)
        if arguments.get("swing") is False:
            raise Refusal(note("%(setting)s can only be true.", setting="swing"))

    def needs_state(self, device: Device, arguments: Json) -> bool:
        resends_all = "setAllStatus" in model_of(device).commands and given(arguments).keys() != {"power"}
        return resends_all or super().needs_state(device, arguments)

    def adjust(self, device: Device, state: State, wanted: Json) -> list[Plan]:
        model = model_of(device)
        if "setAllStatus" in model.commands:
            return [_set_all(device, state, wanted)] if wanted.keys() != {"power"} else []
        plans = []
        if mode := wanted.get("mode"):
            plans.append(step(device, "setWindMode", model.modes[mode], mode=mode))
        if device.infrared and (gear := _gear(device, state, wanted, len(REMOTE_GEARS))):
            plans.append(step(device, REMOTE_GEARS[gear - 1], speed=gear * 100 // len(REMOTE_GEARS)))
        elif speed := _gear(device, state, wanted, 100):
            plans.append(step(device, "setWindSpeed", str(speed), speed=speed))
        if light := wanted.get("night_light"):
            plans.append(step(device, "setNightLightMode", model.night_lights[light], night_light=light))
        if "swing" in wanted:
            plans.append(Plan((command(device, "swing"),), {"swing": True}, {}))
        return plans


def _gear(device: Device, state: State, wanted: Json, gears: int) -> int | None:
    """The wanted speed on a fan with this many gears. A step moves by at least one."""
    if change := wanted.get("speed_step"):
        now = math.ceil(state["speed"] * gears / 100) if "speed" in state else None
        shift = max(1, round(abs(change) * gears / 100))
        return stepped(device, now, shift if change > 0 else -shift, 1, gears)
    return math.ceil(wanted["speed"] * gears / 100) if "speed" in wanted else None


def _set_all(device: Device, state: State, wanted: Json) -> Plan:
    gear = _gear(device, state, wanted, SMART_FAN_GEARS) or math.ceil(state.get("speed", 1) * SMART_FAN_GEARS / 100)
    mode = wanted.get("mode") or state.get("mode", "normal")
    parameter = f"on,{model_of(device).modes[mode]},{gear},{state.get('swing_range', 0)}"
    return step(device, "setAllStatus", parameter, speed=gear * 100 // SMART_FAN_GEARS, mode=mode)
