"""Humidifiers and air purifiers."""

from dataclasses import replace
from typing import Any, ClassVar

from devctl.controllers.base import Plan, contradiction, offered_by, step
from devctl.controllers.power import Powered
from devctl.devices import Device, Json, State
from devctl.switchbot.catalog import model_of

COMMANDS = {"mode": ("setMode",), "level": ("setMode",), "child_lock": ("setChildLock",)}
USUAL_HUMIDITY = 50  # the command needs a target even in modes that ignore it


class AirController(Powered):
    """Both families have one `setMode` command, in which a level or a target is a mode of its own."""

    restores = {"mode": "mode", "level": "level", "humidity": "target_humidity", "child_lock": "child_lock"}
    wakes_for = ("mode", "level", "humidity")
    implies: ClassVar[dict[str, str]]  # setting -> the only mode that it goes with

    def adjustable(self, device: Device) -> set[str]:
        return offered_by(device, COMMANDS)

    def check_arguments(self, arguments: Json) -> None:
        super().check_arguments(arguments)
        for setting, mode in self.implies.items():
            if setting in arguments and arguments.get("mode", mode) != mode:
                raise contradiction([setting, "mode"])

    def undo(self, device: Device, before: State, plan: Plan) -> Json | None:
        settings = {name: value for name, value in plan.settings.items() if name not in self.wakes_for}
        if settings == plan.settings:
            return super().undo(device, before, plan)
        # Going back to "manual" or "target" means going back to its level or humidity.
        earlier = next((name for name, mode in self.implies.items() if mode == before.get("mode")), "mode")
        changed = replace(
            plan, settings=settings | {earlier: None}, outcome=plan.outcome | {self.restores[earlier]: None}
        )
        return super().undo(device, before, changed)


class HumidifierController(AirController):
    families = ("humidifier",)
    arguments = ("power", "mode", "humidity", "level", "child_lock")
    exclusive = (("humidity", "level"),)
    implies = {"humidity": "target", "level": "manual"}

    def adjustable(self, device: Device) -> set[str]:
        return super().adjustable(device) | ({"humidity"} if "target" in model_of(device).modes else set())

    def words(self, device: Device, setting: str) -> tuple[str, ...]:
        if setting == "level":
            return tuple(str(level + 1) for level in range(len(model_of(device).levels)))
        return super().words(device, setting)

    def adjust(self, device: Device, state: State, wanted: Json) -> list[Plan]:
        model = model_of(device)
        target = wanted.get("humidity", state.get("target_humidity", USUAL_HUMIDITY))

        def set_mode(code: str | int, settings: Json, **outcome: Any) -> Plan:
            parameter = {"mode": code, "targetHumidify": target} if "target" in model.modes else code
            return replace(step(device, "setMode", parameter, **outcome), settings=settings)

        plans = []
        if level := wanted.get("level"):
            plans.append(set_mode(model.levels[level - 1], {"level": level}, mode="manual", level=level))
        elif "humidity" in wanted or wanted.get("mode") == "target":
            plans.append(set_mode(model.modes["target"], {"humidity": target}, mode="target", target_humidity=target))
        elif mode := wanted.get("mode"):
            plans.append(set_mode(model.modes[mode], {"mode": mode}, mode=mode))
        if "child_lock" in wanted:
            plans.append(step(device, "setChildLock", wanted["child_lock"], child_lock=wanted["child_lock"]))
        return plans


class PurifierController(AirController):
    families = ("purifier",)
    arguments = ("power", "mode", "level", "child_lock")
    implies = {"level": "manual"}

    def adjust(self, device: Device, state: State, wanted: Json) -> list[Plan]:
        modes = model_of(device).modes
        plans = []
        if level := wanted.get("level"):
            plan = step(device, "setMode", {"mode": modes["manual"], "fanGear": level}, mode="manual", level=level)
            plans.append(replace(plan, settings={"level": level}))
        elif mode := wanted.get("mode"):
            plans.append(step(device, "setMode", {"mode": modes[mode]}, mode=mode))
        if "child_lock" in wanted:
            plans.append(step(device, "setChildLock", int(wanted["child_lock"]), child_lock=wanted["child_lock"]))
        return plans
