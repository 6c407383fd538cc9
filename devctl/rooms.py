"""Guessing rooms from device names, since SwitchBot's API does not say. An owner confirms the guesses."""

import re
from collections.abc import Iterable

from devctl.devices import Device
from devctl.text import fold

# A room, then other words for it. The longest match wins, so 主寝室 is not taken for 寝室.
ROOMS = (
    ("Living Room", "living", "livingroom"), ("Lounge",), ("Family Room",), ("Dining Room", "dining"), ("Kitchen",),
    ("Bedroom", "bed room", "bedside"), ("Master Bedroom",), ("Guest Room", "guest bedroom"),
    ("Kids' Room", "kids", "kid's", "children's"), ("Nursery",), ("Study",), ("Office",), ("Bathroom", "bath"),
    ("Toilet",), ("Hallway", "hall", "corridor"), ("Entrance", "entry", "entryway", "front door"), ("Stairs",),
    ("Garage",), ("Garden",), ("Backyard",), ("Balcony",), ("Porch",), ("Patio",), ("Basement",), ("Attic",),
    ("Laundry",), ("Closet",),
    ("リビング",), ("居間",), ("ダイニング",), ("キッチン",), ("台所",), ("寝室", "ベッドルーム"), ("主寝室",),
    ("子供部屋", "子ども部屋", "こども部屋"), ("書斎",), ("仕事部屋",), ("和室",), ("洋室",), ("客間",), ("玄関",),
    ("廊下",), ("階段",), ("洗面所", "洗面台"), ("脱衣所",), ("浴室", "風呂"), ("トイレ",), ("ベランダ",),
    ("バルコニー",), ("ガレージ", "車庫"), ("クローゼット",), ("納戸",),
)  # fmt: skip


def suggest_rooms(devices: Iterable[Device]) -> dict[str, str]:
    """Device id -> room, for those that have no room and whose name mentions one. The home's own rooms count too."""
    devices = list(devices)
    own = {fold(each.room): each.room for each in devices if each.room.strip()}
    rooms = {fold(word): own.get(fold(words[0]), words[0]) for words in ROOMS for word in words} | own
    pattern = re.compile("|".join(map(_whole_word, sorted(rooms, key=len, reverse=True))))
    return {
        each.id: rooms[found.group()]
        for each in devices
        if not each.room and each.family != "scene" and (found := pattern.search(fold(each.name)))
    }


def _whole_word(word: str) -> str:
    edge = "[a-z0-9]" if word[-1].isdigit() else "[a-z]"
    return f"(?<![a-z]){re.escape(word)}(?!{edge})" if word.isascii() else re.escape(word)
