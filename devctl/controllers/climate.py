"""Infrared air conditioners and radiator thermostats."""

from dataclasses import replace

from devctl.controllers.base import Plan, command, contradiction, step, stepped
from devctl.controllers.power import Powered, power_buttons
from devctl.devices import Device, Json, State
from devctl.notes import note
from devctl.switchbot.catalog import model_of

FAN_SPEEDS = {"auto": 1, "low": 2, "medium": 3, "high": 4}
COLDEST, WARMEST = 16, 30
FIRST_USE = {"target_temperature": 24, "mode": "auto", "fan": "auto"}


class AirconController(Powered):
    """Every command carries every setting, so whatever is not being changed comes from what was last sent."""

    families = ("aircon",)
    arguments = ("power", "temperature", "temperature_step", "mode", "fan")
    exclusive = (("temperature", "temperature_step"),)

    def adjustable(self, device: Device) -> set[str]:
        return set(self.arguments) if "setAll" in model_of(device).commands else set()

    def words(self, device: Device, setting: str) -> tuple[str, ...]:
        return tuple(FAN_SPEEDS) if setting == "fan" else super().words(device, setting)

    def build(self, device: Device, state: State, wanted: Json) -> Plan:
        power = wanted.get("power", "on")
        if not self.adjustable(device) or (wanted.keys() == {"power"} and power_buttons(device, power)):
            return super().build(device, state, wanted)
        known = {key: state[key] for key in FIRST_USE if key in state}
        known |= {key: wanted[key] for key in ("mode", "fan") if key in wanted}
        if "temperature" in wanted:
            known["target_temperature"] = wanted["temperature"]
        if change := wanted.get("temperature_step"):
            known["target_temperature"] = stepped(device, known.get("target_temperature"), change, COLDEST, WARMEST)
        sent: State = FIRST_USE | known | {"power": power}
        degrees, mode, fan = sent["target_temperature"], sent["mode"], sent["fan"]
        set_all = command(device, "setAll", f"{degrees},{model_of(device).modes[mode]},{FAN_SPEEDS[fan]},{power}")
        if power == "off":  # filler values must not be remembered as if someone had chosen them
            return Plan((set_all,), wanted, known | wanted)
        plan = Plan((set_all,), _as_arguments(sent), sent)
        if "mode" in known:
            return plan
        return replace(plan, notes=(note("No mode was remembered for %(name)s, so I used auto.", name=device.name),))

    def undo(self, device: Device, before: State, plan: Plan) -> Json | None:
        if before.get("power") == "on" and before.keys() >= FIRST_USE.keys() and self.adjustable(device):
            return _as_arguments(before)
        return super().undo(device, before, plan)


def _as_arguments(state: State) -> Json:
    return {"power": "on", "temperature": state["target_temperature"], "mode": state["mode"], "fan": state["fan"]}


class ThermostatController(Powered):
    families = ("thermostat",)
    arguments = ("power", "temperature", "mode")
    restores = {"mode": "mode", "temperature": "target_temperature"}
    wakes_for = ("temperature", "mode")

    def adjustable(self, device: Device) -> set[str]:
        return {"temperature", "mode"}

    def check_arguments(self, arguments: Json) -> None:
        super().check_arguments(arguments)
        if "temperature" in arguments and arguments.get("mode", "manual") != "manual":
            raise contradiction(["temperature", "mode"])

    def adjust(self, device: Device, state: State, wanted: Json) -> list[Plan]:
        plans = []
        if mode := wanted.get("mode", "manual" if "temperature" in wanted else None):  # no other mode has a target
            plans.append(step(device, "setMode", model_of(device).modes[mode], mode=mode))
        if degrees := wanted.get("temperature"):
            target = command(device, "setManualModeTemperature", f"{degrees:g}")
            plans.append(Plan((target,), {"temperature": degrees}, {"target_temperature": degrees}))
        return plans

    def undo(self, device: Device, before: State, plan: Plan) -> Json | None:
        if "temperature" in plan.settings and before.get("mode") != "manual":
            plan = replace(plan, settings={"mode": "manual"})  # going back to the old mode brings back its target
        return super().undo(device, before, plan)
