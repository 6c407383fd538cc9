"""Robot vacuums, which speak one of three dialects."""

from devctl.controllers.base import NOTHING, Controller, Plan, command, contradiction, offered_by
from devctl.controllers.power import switch
from devctl.devices import Device, Json, State
from devctl.notes import Refusal, note
from devctl.switchbot.catalog import model_of

SUCTION = ("quiet", "standard", "strong", "max")
ACTIVITY = {"start": "cleaning", "stop": "paused", "dock": "returning"}
PUT_BACK = {
    "cleaning": "start",
    "paused": "stop",
    "idle": "stop",
    "returning": "dock",
    "charging": "dock",
    "docked": "dock",
}


class VacuumController(Controller):
    families = ("vacuum",)
    arguments = ("action", "suction", "mop")

    def supported(self, device: Device) -> set[str]:
        return {"action"} | offered_by(device, {"suction": ("PowLevel", "changeParam"), "mop": ("startClean",)})

    def words(self, device: Device, setting: str) -> tuple[str, ...]:
        actions = ("start", "stop") if device.infrared else tuple(ACTIVITY)
        return {"action": actions, "suction": SUCTION}.get(setting, ())

    def check_arguments(self, arguments: Json) -> None:
        super().check_arguments(arguments)
        if "mop" in arguments and arguments.get("action", "start") != "start":
            raise contradiction(["action", "mop"])
        if arguments.get("mop") is False and "action" not in arguments:
            raise Refusal(note("Mopping is chosen when a clean starts. Say whether to start or stop."))

    def build(self, device: Device, state: State, wanted: Json) -> Plan:
        action = wanted.get("action", "start" if "mop" in wanted else None)
        if device.infrared:
            plan = switch(device, "on" if action == "start" else "off")
            return Plan(plan.commands, wanted, {}, notes=plan.notes)
        model = model_of(device)
        if action == "start" and "startClean" in model.commands:
            job = {
                "action": model.mop if wanted.get("mop") else "sweep",
                "param": _effort(device, "startClean", wanted.get("suction", "standard")),
            }
            return Plan((command(device, "startClean", job),), {"action": action} | wanted, {"activity": "cleaning"})
        plan = _set_suction(device, wanted["suction"]) if "suction" in wanted else NOTHING
        if action:
            name = action if action in model.commands else "pause"
            plan += Plan((command(device, name),), {"action": action}, {"activity": ACTIVITY[action]})
        return plan

    def undo(self, device: Device, before: State, plan: Plan) -> Json | None:
        action = PUT_BACK.get(before.get("activity", ""))
        return {"action": action} if action and plan.outcome else None


def _effort(device: Device, name: str, suction: str) -> Json:
    water = {"waterLevel": 1} if name in model_of(device).water else {}
    return {"fanLevel": SUCTION.index(suction) + 1, **water, "times": 1}


def _set_suction(device: Device, suction: str) -> Plan:
    if "PowLevel" in model_of(device).commands:
        change = command(device, "PowLevel", str(SUCTION.index(suction)))
    else:
        change = command(device, "changeParam", _effort(device, "changeParam", suction))
    return Plan((change,), {"suction": suction}, {})
