"""What a clause wants done, before it is known to which devices."""

from collections.abc import Sequence
from dataclasses import dataclass

from smarthome.phrases.lexicon import Sense
from smarthome.phrases.results import Declined
from smarthome.phrases.words import VALUES, Tags

# These give way to any other action: "start cleaning", "play the next song", "turn on mute".
WEAK_ACTIONS = ("engage", "start", "on", "play")
# Two actions that make one: "shut it down", 「ロックを解除」.
BOTH = {
    frozenset(pair.split()): action
    for pair, action in {
        "stop play": "pause", "stop pause": "pause", "release pause": "play", "release mute": "mute",
        "stop mute": "mute", "keep mute": "mute", "keep less": "less", "drop less": "less", "shut off": "off",
        "shut less": "off", "release lock": "unlock", "open lock": "unlock", "open more": "open",
        "close less": "close", "stop dock": "dock", "return dock": "dock", "return previous": "previous",
    }.items()
}  # fmt: skip
COLDEST_FAHRENHEIT = 60  # nobody sets a room to 60 °C
OPPOSITES = {"more": "less", "less": "more", "warmer": "cooler", "cooler": "warmer"}
MEDIA_ACTIONS = ("mute", "play", "pause", "next", "previous", "fast_forward", "rewind")


@dataclass(frozen=True)
class Order:
    action: str = ""
    of: frozenset[str] = frozenset()  # the settings that it names
    number: float | None = None
    unit: str = ""
    by: bool = False  # the number is a change, not a value
    level: str = ""
    color: str = ""
    white: int = 0  # kelvin
    mode: str = ""
    swing: bool = False
    station: str = ""
    button: str = ""
    amount: str = ""

    @property
    def values(self) -> set[str]:
        named = {
            name for name in ("level", "color", "white", "mode", "swing", "station", "button") if getattr(self, name)
        }
        return named if self.number is None else named | {"number"}

    @property
    def sign(self) -> int:
        return {"more": 1, "less": -1}.get(self.action, 0)


def order_of(words: Sequence[Sense]) -> Order:
    tags = Tags(words)
    action, level = _action(tags), tags.one("level")
    if "fully" in tags and action in ("more", "less"):
        level = "max" if action == "more" else "min"
    if level in ("high", "low") and tags.all("of") == {"volume"} and not action:
        action, level = "more" if level == "high" else "less", ""
    number, unit, by = _quantity(words, action)
    of = tags.all("of") | ({"channel"} if unit == "channel" else set())
    order = Order(
        action, frozenset(of), number, unit, by, level, tags.one("color"), int(tags.one("white") or 0),
        tags.one("mode"), "swing" in tags, tags.one("station"), tags.one("button"), tags.one("amount"),
    )  # fmt: skip
    if not action and not order.values:
        raise Declined
    if "adjective" in tags and not tags.any("verb", "polite", "degree"):  # 「部屋が暗い」 does not ask for darkness
        raise Declined
    return order


def _action(tags: Tags) -> str:
    actions = tags.all("do")
    if actions & {"off", "stop", "dock"} and actions & {"on", "start"}:
        raise Declined
    for weak in WEAK_ACTIONS:
        if len(actions) > 1 and frozenset(actions) not in BOTH:
            actions.discard(weak)
    if len(actions) > 1 and frozenset(actions) not in BOTH:
        raise Declined
    action = BOTH.get(frozenset(actions)) or next(iter(actions), "")
    degree = tags.one("degree")
    if action in ("start", "engage") and tags.all("kind") == {"music"}:
        return "play"
    if action == "return" and tags.any("color", "white", "level", "number", "mode"):  # 「白に戻して」
        return ""
    if action == "drop":
        return "off" if "power" in tags and "of" not in tags and "amount" not in tags else "less"
    if degree == "less" and action:
        if action not in OPPOSITES:
            raise Declined
        return OPPOSITES[action]
    return action or _implied(tags, degree)


def _implied(tags: Tags, degree: str) -> str:
    """The action of a clause that has no verb of its own for it."""
    kinds = tags.all("kind")
    if "scene" in tags or ("coffee" in kinds and "brew" in tags):
        return "on"
    has_degrees = kinds == {"light"} or "of" in tags or not tags.any("kind", "about")  # "more music" is not "louder"
    if degree and has_degrees and not tags.any(*VALUES):
        return degree
    if "supply" in tags and "polite" in tags and not tags.any("of", *VALUES):
        return "on"
    if "get" in tags and tags.all("of") == {"brightness"} and "amount" in tags:
        return "more"
    if tags.all("about") == {"music"} and "change" in tags:
        return "next"
    if "draw" in tags:
        return "close"
    return tags.one("usual") if tags.any("verb", "polite") else ""


def _quantity(words: Sequence[Sense], action: str) -> tuple[float | None, str, bool]:
    found = [word for word in words if "number" in word]
    if not found:
        return None, "", False
    number, unit, link = float(found[0]["number"]), found[0].get("unit", ""), found[0].get("link", "")
    # With nothing to say that it is a value, the 5 of "turn on light 5" is part of a name.
    if len(found) > 1 or link in ("in", "for", "after") or not (unit or link in ("to", "until", "at", "by", "beside")):
        raise Declined
    if action in ("close", "shut") and link == "to" and number != 50:  # 30% open, or 30% closed?
        raise Declined
    if unit == "tenths":
        number, unit = number * 10, "percent"
    by = link not in ("to", "until", "at") and action in OPPOSITES
    if link == "by" and not by and action not in ("open", "close"):
        raise Declined
    if unit == "fahrenheit" or (unit == "degrees" and number >= COLDEST_FAHRENHEIT):
        number, unit = (number if by else number - 32) / 1.8, "degrees"
    return number, unit, by or link == "by"


def usual_kind(order: Order) -> str:
    """The kind of device that an order is for, when the sentence names none."""
    if order.of & {"brightness", "color", "color_temperature"} or order.color or order.white or order.unit == "kelvin":
        return "light"
    if "channel" in order.of or order.station:
        return "tv"
    if "volume" in order.of or order.action in MEDIA_ACTIONS:
        return "media"
    if "speed" in order.of or order.swing:
        return "fan"
    if "humidity" in order.of:
        return "humidifier"
    if order.of & {"temperature", "target_temperature"} or order.mode or order.unit == "degrees":
        return "climate"
    if order.action in ("open", "close"):
        return "curtain"
    if order.unit == "percent" or order.level:
        return "light"
    if order.number is not None or order.action in ("warmer", "cooler"):
        return "climate"
    return {"lock": "lock", "unlock": "lock", "dock": "vacuum", "more": "media", "less": "media"}.get(order.action, "")
