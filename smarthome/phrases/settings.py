"""What an order means to each family of device: a function and its settings. Anything left unused declines."""

import math
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from devctl.devices import Json
from smarthome.phrases.orders import MEDIA_ACTIONS, Order
from smarthome.phrases.results import Declined

POWER = {"on": "on", "start": "on", "engage": "on", "off": "off", "stop": "off", "shut": "off"}
PERCENT = {"max": 100, "high": 100, "half": 50, "low": 20, "min": 1}
PERCENT_STEP = {"little": 10, "": 20, "lot": 40}
KELVIN_STEP = {"little": 500, "": 1000, "lot": 2000}
VOLUME_PRESSES = {"little": 1, "": 2, "lot": 5}
DEGREES_STEP = {"little": 1, "": 1, "lot": 3}
AIRCON_FAN = {"max": "high", "high": "high", "half": "medium", "low": "low", "min": "low"}
WARMTH = {"warmer": 1, "cooler": -1}
AIR_LEVEL = {"max": 3, "high": 3, "half": 2, "low": 1, "min": 1}
SUCTION = {"max": "max", "high": "strong", "half": "standard", "low": "quiet", "min": "quiet"}
MOST_PRESSES = 10
PERCENT_PER_PRESS = 5


def _require(condition: object) -> None:
    if not condition:
        raise Declined


def _only(order: Order, of: Collection[str] = (), values: Collection[str] = ()) -> None:
    _require(order.of.issubset(of) and order.values.issubset(values))


def _whole(number: float | None, low: int, high: int) -> int:
    if number is None or not low <= round(number) <= high:
        raise Declined
    return round(number)


def _power(order: Order) -> Json:
    _require(order.action in POWER)
    return {"power": POWER[order.action]}


def _mode(order: Order, *modes: str) -> Json:
    _require(order.mode in ("", *modes))
    return {"mode": order.mode} if order.mode else {}


def _besides_power(order: Order, settings: Json) -> Json:
    """Switching on may go with other settings. Switching off may not."""
    if not settings:
        return _power(order)
    _require(POWER.get(order.action) == "on" or order.action in ("", "more", "less", *WARMTH))
    return {"power": "on"} | settings if order.action in POWER else settings


def _percentage(order: Order, setting: str) -> Json:
    """A setting that runs from 1 to 100, as a value or a step."""
    if order.number is not None:
        _require(order.unit in ("", "percent", "steps") and not order.level and (order.by or order.unit != "steps"))
        if order.by:
            size = order.number * (PERCENT_STEP["little"] if order.unit == "steps" else 1)
            return {f"{setting}_step": order.sign * _whole(size, 1, 100)} if order.sign else {}
        return {setting: _whole(order.number, 1, 100)}
    if order.level:
        return {setting: PERCENT[order.level]}
    return {f"{setting}_step": order.sign * PERCENT_STEP[order.amount]} if order.sign else {}


def _light(order: Order) -> Json:
    _only(
        order,
        ("brightness", "color", "color_temperature", "temperature"),
        ("number", "level", "color", "white", "mode"),
    )
    if order.action in ("open", "close") and not order.values:
        return {"power": "on" if order.action == "open" else "off"}
    if order.number == 0 and not order.by and order.values == {"number"}:
        return {"power": "off"}
    tint = _tint(order)
    is_about_tint = order.unit == "kelvin" or order.of & {"color_temperature", "temperature"}
    _require(tint or not (is_about_tint or order.of == {"color"}))
    settings = tint if is_about_tint else tint | _percentage(order, "brightness")
    return _besides_power(order, settings)


def _tint(order: Order) -> Json:
    _require(order.mode in ("", "cool") and not (order.color and order.white))
    warmth = -1 if order.mode else WARMTH.get(order.action, 0)
    if order.of & {"color_temperature", "temperature"} or order.unit == "kelvin":
        _require(not order.level)
        if order.number is not None:
            _require(order.unit in ("", "kelvin") and not order.by)
            return {"color_temperature": _whole(order.number, 2700, 6500)}
        warmth = warmth or -order.sign
    if order.white:
        return {"color_temperature": order.white}
    if warmth:
        _require(order.color in ("", "white") and not order.by)
        return {"color_temperature_step": -warmth * KELVIN_STEP[order.amount]}
    return {"color": order.color} if order.color else {}


def _switch(order: Order) -> Json:
    _only(order, values=("mode",) if order.mode == "heat" else ())  # a plug that is named after a heater
    return {"press": True} if order.action == "press" else _power(order)


def _curtain(order: Order) -> Json:
    _only(order, ("position",), ("number", "level"))
    _require(order.unit in ("", "percent"))
    if order.action in ("stop", "pause") and not order.values:
        return {"action": "pause"}
    sign = {"open": 1, "more": 1, "close": -1, "shut": -1, "less": -1, "": 0}.get(order.action)
    if sign is None:
        raise Declined
    if order.by:
        return {"position_step": sign * _whole(order.number, 1, 100)}
    if order.level:
        _require(order.level in ("half", "max", "min"))
        is_open = order.level == "max" and sign >= 0
        return {"position": 50 if order.level == "half" else 100 if is_open else 0}
    if order.number is not None:
        position = _whole(order.number, 0, 100)
        return {"position": 100 - position if order.action in ("close", "shut") else position}
    if order.amount:
        return {"position_step": sign * PERCENT_STEP["" if order.amount == "little" else "lot"]}
    return {"action": "open" if sign > 0 else "close"}


def _choice(actions: dict[str, str]) -> Callable[[Order], Json]:
    def choose(order: Order) -> Json:
        _only(order)
        _require(order.action in actions)
        return {"action": actions[order.action]}

    return choose


def _climate(order: Order, modes: Collection[str] = ("auto", "cool", "dry", "fan", "heat")) -> Json:
    _only(order, ("temperature", "target_temperature", "mode", "speed"), ("number", "mode", "level"))
    if POWER.get(order.action) == "off":
        _require(order.values <= {"mode"} and "speed" not in order.of)
        return {"power": "off"}
    if "speed" in order.of:
        level = order.level or {1: "high", -1: "low"}.get(order.sign, "")
        _require(order.values <= {"level"} if level else order.values == {"mode"} and order.mode == "auto")
        return _besides_power(order, {"fan": AIRCON_FAN.get(level, "auto")})
    _require(not order.level and order.unit in ("", "degrees"))
    settings = _mode(order, *modes)
    if order.number is not None and not order.by:
        settings["temperature"] = _whole(order.number, 16, 30)
    elif sign := WARMTH.get(order.action) or order.sign:
        # "Turn up the AC" may mean colder or warmer.
        _require(order.action in WARMTH or order.of or order.unit or order.mode == "heat")
        return {"temperature_step": sign * _whole(order.number or DEGREES_STEP[order.amount], 1, 10)}
    return _besides_power(order, settings)


def _thermostat(order: Order) -> Json:
    settings = _climate(order, ("heat", "eco", "comfort", "manual"))
    return {name: value for name, value in settings.items() if value != "heat"} or {"power": "on"}


def _fan(order: Order) -> Json:
    _only(order, ("speed", "mode"), ("number", "level", "swing", "mode"))
    if order.swing:
        _require(order.values == {"swing"} and POWER.get(order.action, "on") == "on" and not order.sign)
        return {"swing": True}
    _require(order.action not in WARMTH)
    return _besides_power(order, _mode(order, "normal", "natural", "sleep", "baby") | _percentage(order, "speed"))


def _air(order: Order, modes: Collection[str]) -> Json:
    _only(order, ("humidity", "mode", "speed"), ("number", "mode", "level"))
    _require(not order.sign and order.action not in WARMTH)
    settings = _mode(order, *modes)
    if order.level:
        _require(order.number is None and "humidity" not in order.of)
        settings["level"] = AIR_LEVEL[order.level]
    elif order.number is not None:
        is_humidity = order.unit == "percent" or "humidity" in order.of
        settings |= {"humidity": _whole(order.number, 1, 100)} if is_humidity else {"level": _whole(order.number, 1, 3)}
    return _besides_power(order, settings)


def _media(order: Order) -> Json:
    _only(order, ("volume", "channel", "mode"), ("number", "station"))
    if order.station:
        _require(order.number is None and not order.sign)
        return _besides_power(order, {"station": order.station})
    if "channel" in order.of:
        if step := order.sign or {"next": 1, "previous": -1, "return": -1}.get(order.action):
            return {"channel_step": step * _whole(order.number if order.by else order.number is None, 1, MOST_PRESSES)}
        _require(order.unit in ("", "channel"))
        return _besides_power(order, {"channel": _whole(order.number, 1, 999)})
    if order.of == {"volume"} and order.number == 0 and not order.by:
        return {"action": "mute"}
    if order.sign:  # a remote has no way to set the volume to a value
        _require(order.number is None or (order.by and order.number and order.unit in ("", "steps", "percent")))
        presses = math.ceil(order.number / (PERCENT_PER_PRESS if order.unit == "percent" else 1)) if order.number else 0
        return {"volume_step": order.sign * _whole(presses or VOLUME_PRESSES[order.amount], 1, MOST_PRESSES)}
    _require(order.number is None)
    if order.action == "mute" or (order.of == {"volume"} and POWER.get(order.action) == "off"):
        return {"action": "mute"}
    if order.action == "return":
        return {"action": "previous"}
    if order.action in MEDIA_ACTIONS or order.action == "stop":
        return {"action": order.action}
    _require(not order.of)
    return _power(order)


def _screen(order: Order) -> Json:
    return _media(replace(order, action="off") if order.action == "stop" else order)


_lock = _choice(
    dict.fromkeys(("lock", "engage", "close", "shut"), "lock") | dict.fromkeys(("unlock", "release", "open"), "unlock")
)
_garage = _choice({"open": "open", "close": "close", "shut": "close"})
_vacuum_action = _choice(
    {action: "start" if power == "on" else "stop" for action, power in POWER.items()}
    | {"play": "start", "pause": "stop", "dock": "dock", "return": "dock"}
)


def _vacuum(order: Order) -> Json:
    _only(order, ("mode",), ("level", "mode"))
    _require(order.mode in ("", "mop", "quiet") and not (order.level and order.mode == "quiet"))
    suction = "quiet" if order.mode == "quiet" else SUCTION.get(order.level)
    settings: Json = ({"suction": suction} if suction else {}) | ({"mop": True} if order.mode == "mop" else {})
    if settings and not order.action:
        return settings
    action = _vacuum_action(Order(order.action))
    return action | settings if action["action"] == "start" else action


MEANINGS: dict[str, tuple[str, Callable[[Order], Json]]] = {
    "light": ("control_light", _light),
    **dict.fromkeys(("plug", "relay", "bot", "appliance"), ("control_switch", _switch)),
    **dict.fromkeys(("curtain", "blind", "shade"), ("control_curtain", _curtain)),
    **dict.fromkeys(("speaker", "player"), ("control_media", _media)),
    **dict.fromkeys(("tv", "projector"), ("control_media", _screen)),
    "lock": ("control_lock", _lock),
    "garage": ("control_garage", _garage),
    "aircon": ("control_aircon", _climate),
    "thermostat": ("control_thermostat", _thermostat),
    "fan": ("control_fan", _fan),
    "humidifier": ("control_humidifier", partial(_air, modes=("auto", "sleep", "dry"))),
    "purifier": ("control_purifier", partial(_air, modes=("auto", "sleep", "pet", "manual"))),
    "vacuum": ("control_vacuum", _vacuum),
}


def settings_for(order: Order, family: str) -> tuple[str, Json] | None:
    """The function to call and its settings, or None if the order means nothing to this family."""
    if order.button:
        fits = order.values == {"button"} and order.action in ("", "press", "on", "start", "open")
        return ("press_button", {"button": order.button}) if fits else None
    if family == "scene":
        return ("run_scene", {}) if order.action in ("on", "start", "play") and not order.values else None
    if family not in MEANINGS:
        return None
    function, meaning = MEANINGS[family]
    try:
        return function, meaning(order)
    except Declined:
        return None
