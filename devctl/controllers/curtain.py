"""Curtains, blinds and shades. People say percent open; each of the three counts in its own way."""

from dataclasses import replace

from devctl.controllers.base import Controller, Plan, command, step, stepped
from devctl.devices import Device, Json, State
from devctl.switchbot.catalog import model_of

ENDS = {"open": 100, "close": 0}


class CurtainController(Controller):
    families = ("curtain", "blind", "shade")
    arguments = ("action", "position", "position_step")
    exclusive = (arguments,)

    def supported(self, device: Device) -> set[str]:
        return set(self.arguments)

    def words(self, device: Device, setting: str) -> tuple[str, ...]:
        if setting != "action":
            return ()
        return (*ENDS, "pause") if "pause" in model_of(device).commands else tuple(ENDS)

    def build(self, device: Device, state: State, wanted: Json) -> Plan:
        if wanted.get("action") == "pause":
            return Plan((command(device, "pause"),), wanted, {})
        if "action" in wanted:
            return replace(_move_to_end(device, state, wanted["action"]), settings=wanted)
        if "position" in wanted:
            return _move(device, state, wanted["position"])
        return _move(device, state, stepped(device, state.get("position"), wanted["position_step"], 0, 100))

    def undo(self, device: Device, before: State, plan: Plan) -> Json | None:
        return {"position": before["position"]} if plan.outcome and "position" in before else None


def _move_to_end(device: Device, state: State, action: str) -> Plan:
    if device.family == "curtain":
        name = "turnOn" if action == "open" else "turnOff"
    elif device.family == "blind":
        name = "fullyOpen" if action == "open" else "closeUp" if state.get("tilt") == "up" else "closeDown"
    else:
        return _move(device, state, ENDS[action])
    return step(device, name, position=ENDS[action])


def _move(device: Device, state: State, position: int) -> Plan:
    if device.family == "curtain":
        return step(device, "setPosition", f"0,ff,{100 - position}", position=position)
    if device.family == "blind":
        even = position - position % 2
        return step(device, "setPosition", f"{state.get('tilt', 'down')};{even}", position=even)
    return step(device, "setPosition", 100 - position, position=position)  # a shade ignores a quoted number
