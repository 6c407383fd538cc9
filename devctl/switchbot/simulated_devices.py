"""What a command does to a simulated device's status. Written from SwitchBot's side, apart from the controllers."""

import re
from typing import Any

from devctl.devices import Json
from devctl.switchbot.catalog import Model

# Commands that take no parameter and always mean the same.
PLAIN: dict[str, Json] = {
    "lock": {"lockState": "locked"},
    "unlock": {"lockState": "unlocked"},
    "fullyOpen": {"slidePosition": 50},
    "closeUp": {"slidePosition": 100, "direction": "Up"},
    "closeDown": {"slidePosition": 0, "direction": "Down"},
    "start": {"workingStatus": "Clearing"},
    "stop": {"workingStatus": "Paused"},
    "dock": {"workingStatus": "Charging"},
}


def changes(model: Model, name: str, parameter: Any) -> Json:
    """The status fields that a command sets. Raises ValueError for a parameter that the service would refuse."""
    if name in ("turnOn", "turnOff"):
        return _power(model, name == "turnOn", parameter)
    if name == "setPosition":
        return _position(model, parameter)
    for family_rule in (_light, _air, _vacuum, _remote):
        if (changed := family_rule(model, name, parameter)) is not None:
            return changed
    _one_of(parameter, ["default"])
    return PLAIN.get("stop" if (model.family, name) == ("vacuum", "pause") else name, {})


def _power(model: Model, on: bool, parameter: Any) -> Json:
    if model.channels > 1:
        return {f"switch{_within(parameter, 1, model.channels)}Status": int(on)}
    _one_of(parameter, ["default"])
    by_family: dict[str, Json] = {
        "curtain": {"slidePosition": 0 if on else 100},
        "garage": {"doorStatus": int(not on)},
        "relay": {"switchStatus": int(on)},
        "thermostat": {"mode": 1 if on else 2},
    }
    return by_family.get(model.family, {"power": "on" if on else "off"})


def _position(model: Model, parameter: Any) -> Json:
    if model.family == "curtain":
        return {"slidePosition": _within(_parts(r"0,(?:0|1|ff),(\d+)", parameter)[0], 0, 100)}
    if model.family == "blind":
        direction, opening = _parts(r"(up|down);(\d*[02468])", parameter)
        slats = _within(opening, 0, 100) // 2
        return {"slidePosition": 100 - slats if direction == "up" else slats, "direction": direction.title()}
    closed = _within(parameter, 0, 100)
    return {} if isinstance(parameter, str) else {"slidePosition": closed}  # a shade accepts a quoted number, and stays


def _light(model: Model, name: str, parameter: Any) -> Json | None:
    match name:
        case "setBrightness" | "setMainLightBrightness":
            changed: Json = {"brightness": _within(parameter, 1, 100)}
        case "setColorTemperature" | "setMainLightColorTemp":
            white = {"color": "255:255:255"} if "setColor" in model.commands else {}
            changed = {"colorTemperature": _within(parameter, 2700, 6500), **white}
        case "setColor" | "setColorLightRGB":
            changed = {
                "color": ":".join(str(_within(each, 0, 255)) for each in _parts(r"(\d+):(\d+):(\d+)", parameter))
            }
        case _:
            return None
    return changed | {"power": "on"}


def _air(model: Model, name: str, parameter: Any) -> Json | None:
    match name:
        case "setWindSpeed":
            return {"fanSpeed": _within(parameter, 1, 100), "power": "on"}
        case "setWindMode":
            return {"mode": _one_of(parameter, list(model.modes.values())), "power": "on"}
        case "setNightLightMode":
            return {"nightStatus": _one_of(parameter, list(model.night_lights.values()))}
        case "setAllStatus":
            power, mode, speed, swing = _parts(r"(on|off),([12]),([1-4]),(\d+)", parameter)
            return {"power": power, "mode": int(mode), "speed": int(speed), "shakeRange": _within(swing, 0, 120)}
        case "setChildLock":
            return {"childLock": _one_of(parameter, [0, 1] if model.family == "purifier" else [False, True])}
        case "setManualModeTemperature":
            if not 4 <= float(str(parameter)) <= 35:
                raise ValueError(parameter)
            return {}  # the service does not report the target
        case "setMode" if model.family == "thermostat":
            return {"mode": _within(parameter, 0, 5)}
        case "setMode":
            return _air_mode(model, parameter) | {"power": "on"}
    return None


def _air_mode(model: Model, parameter: Any) -> Json:
    match model.type, parameter:
        case "Humidifier", "auto":
            return {"auto": True}
        case "Humidifier", _:
            return {"auto": False, "nebulizationEfficiency": (34, 67, 100)[_within(parameter, 101, 103) - 101]}
        case "Humidifier2", {"mode": int(mode), "targetHumidify": int(target)} if 0 <= target <= 100:
            return {"mode": _within(mode, 1, 8)}
        case _, {"mode": int(mode), **rest} if model.family == "purifier":
            _one_of(rest, [{}, *({"fanGear": gear} for gear in (1, 2, 3) if mode == 1)])
            return {"mode": _within(mode, 1, 4)}
    raise ValueError(parameter)


def _vacuum(model: Model, name: str, parameter: Any) -> Json | None:
    match name, parameter:
        case "PowLevel", _:
            _within(parameter, 0, 3)
            return {}
        case "startClean", {"action": action, "param": dict(effort)}:
            _one_of(action, ["sweep", model.mop])
        case "changeParam", dict(effort):
            pass
        case "startClean" | "changeParam", _:
            raise ValueError(parameter)
        case _:
            return None
    limits = {"fanLevel": 4, "times": 2639999} | ({"waterLevel": 2} if name in model.water else {})
    _one_of(sorted(effort), [sorted(limits)])
    for key, highest in limits.items():
        _within(effort[key], 1, highest)
    return PLAIN["start"] if name == "startClean" else {}


def _remote(model: Model, name: str, parameter: Any) -> Json | None:
    pattern = {"setAll": r"\d+,[0-5],[1-4],(?:on|off)", "SetChannel": r"\d+"}.get(name)
    if pattern is None:
        return None
    _parts(pattern, parameter)
    return {}


def _parts(pattern: str, parameter: Any) -> tuple[str, ...]:
    if not (found := re.fullmatch(pattern, str(parameter))):
        raise ValueError(parameter)
    return found.groups()


def _within(value: Any, low: int, high: int) -> int:
    if not low <= (whole := int(str(value))) <= high:
        raise ValueError(value)
    return whole


def _one_of(value: Any, allowed: list[Any]) -> Any:
    if not any(type(value) is type(each) and value == each for each in allowed):
        raise ValueError(value)
    return value
