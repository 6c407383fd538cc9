"""Bulbs, strips, ceiling lights and infrared lights."""

import math
import re
from dataclasses import replace
from typing import Any

from devctl.controllers.base import LeftAlone, Plan, offered_by, step, stepped
from devctl.controllers.power import Powered, presses
from devctl.devices import Device, Json, State
from devctl.notes import Refusal, note, terms
from devctl.switchbot.catalog import model_of
from devctl.text import clip

COLORS = {
    "red": "#ff0000", "orange": "#ff8000", "yellow": "#ffe000", "green": "#00ff00", "cyan": "#00ffff",
    "blue": "#0000ff", "purple": "#8000ff", "pink": "#ff69b4", "white": "#ffffff",
}  # fmt: skip
# The two-lamp ceiling light has its own name for each command.
COMMANDS = {
    "brightness": ("setBrightness", "setMainLightBrightness"),
    "brightness_step": ("setBrightness", "setMainLightBrightness", "brightnessUp"),
    "color": ("setColor", "setColorLightRGB"),
    "color_temperature": ("setColorTemperature", "setMainLightColorTemp"),
    "color_temperature_step": ("setColorTemperature", "setMainLightColorTemp"),
}
PERCENT_PER_PRESS = 20
NEUTRAL_WHITE = 4000  # where "warmer" starts from, on a lamp that is showing a colour


def hex_of(color: str) -> str | None:
    color = color.strip().lower()
    return color if re.fullmatch(r"#[0-9a-f]{6}", color) else COLORS.get(color)


class LightController(Powered):
    families = ("light",)
    arguments = ("power", *COMMANDS)
    exclusive = (("brightness", "brightness_step"), ("color", "color_temperature", "color_temperature_step"))
    restores = {"brightness": "brightness"}
    wakes_for = tuple(COMMANDS)
    wakes_itself = True

    def adjustable(self, device: Device) -> set[str]:
        return offered_by(device, COMMANDS)

    def words(self, device: Device, setting: str) -> tuple[str, ...]:
        return tuple(COLORS) if setting == "color" else ()

    def accepts(self, device: Device, setting: str, value: Any) -> bool:
        return setting == "color" or super().accepts(device, setting, value)

    def check_arguments(self, arguments: Json) -> None:
        super().check_arguments(arguments)
        if "color" in arguments and not hex_of(arguments["color"]):
            raise Refusal(
                note(
                    "“%(value)s” is not a colour I know. Try one of: %(choices)s.",
                    value=clip(arguments["color"]),
                    choices=terms(*COLORS, "#rrggbb"),
                )
            )

    def adjust(self, device: Device, state: State, wanted: Json) -> list[Plan]:
        if device.infrared:
            return [_nudge(device, wanted["brightness_step"])] if "brightness_step" in wanted else []
        if wanted.get("brightness_step", 0) < 0 and "power" not in wanted and state.get("power") == "off":
            raise LeftAlone(note("%(name)s is off, so it was not dimmed.", name=device.name))
        levels = {name: wanted[name] for name in ("brightness", "color_temperature") if name in wanted}
        if change := wanted.get("brightness_step"):
            levels["brightness"] = stepped(device, state.get("brightness"), change, 1, 100)
        if change := wanted.get("color_temperature_step"):
            now = state.get("color_temperature", NEUTRAL_WHITE)
            levels["color_temperature"] = stepped(device, now, change, 2700, 6500)
        plans = [step(device, _named(device, name), str(level), **{name: level}) for name, level in levels.items()]
        if color := hex_of(wanted.get("color", "")):
            channels = ":".join(map(str, bytes.fromhex(color[1:])))
            plan = step(device, _named(device, "color"), channels, color=color)
            plans.append(replace(plan, settings={"color": wanted["color"].strip().lower()}))
        return plans

    def undo(self, device: Device, before: State, plan: Plan) -> Json | None:
        if "brightness_step" in plan.settings and "power" not in plan.settings:
            return {"brightness_step": -plan.settings["brightness_step"]}
        others = {name: value for name, value in plan.settings.items() if not name.startswith("color")}
        if others == plan.settings or before.get("power") == "off":
            return super().undo(device, before, plan)
        tint = self._tint(device, before)
        rest = super().undo(device, before, replace(plan, settings=others)) if others else {}
        return None if tint is None or rest is None else rest | tint

    def _tint(self, device: Device, state: State) -> Json | None:
        """A lamp reports both a colour and a temperature, but shows the temperature only while it is white."""
        coloured = state.get("color", COLORS["white"]) != COLORS["white"]
        order = ("color", "color_temperature") if coloured else ("color_temperature", "color")
        return next(({name: state[name]} for name in order if name in state and name in self.settings(device)), None)


def _named(device: Device, setting: str) -> str:
    return next(name for name in COMMANDS[setting] if name in model_of(device).commands)


def _nudge(device: Device, change: int) -> Plan:
    count = int(math.copysign(math.ceil(abs(change) / PERCENT_PER_PRESS), change))
    return Plan(presses(device, count, "brightnessUp", "brightnessDown"), {"brightness_step": change}, {})
