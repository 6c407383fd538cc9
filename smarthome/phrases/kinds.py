"""How the kinds that people name, such as "lamp" or "music", relate to families of device."""

MEDIA = ("tv", "speaker", "player", "projector")
COVERS = ("curtain", "blind", "shade")
SWITCHED = ("plug", "relay", "bot", "appliance")

# A kind that is not listed is the family of the same name, or is known only from devices' names ("kettle").
FAMILIES = {
    "switch": ("plug", "relay", "bot"),
    "blind": ("blind", "shade"),
    "door": ("lock", "garage"),
    "climate": ("aircon", "thermostat"),
    "heater": ("thermostat",),
    "music": ("speaker", "player"),
    "media": MEDIA,
}
# What a word means in a home, or a room, that has no such thing.
OTHERWISE = {
    "lamp": "light", "blind": "curtain", "curtain": "blind", "thermostat": "climate", "music": "media",
    "plug": "switch", "climate": "heater", "meter": "sensor", "speaker": "music",
}  # fmt: skip
# The kinds that a name can give to a device. A plug is whatever is plugged into it, but a "TV Light" is no TV.
NAMEABLE = {
    "light": {"lamp"},
    "sensor": {"door", "window", "meter", "thermostat"},
    "aircon": {"thermostat"},
    "curtain": {"blind"},
    "blind": {"curtain"},
    "shade": {"curtain"},
}
# "The light" in a room with two means both. "The fan" in a room with two needs a question.
COLLECTIVE = {"light", "curtain", "blind"}

# Which devices can answer a question: by family, or by a word in SwitchBot's name for the type.
_CLIMATE_SENSORS = ("Meter", "Climate", "Weather", "WoIOSensor", "Hub 2", "Hub 3", "Hub 4")
READINGS = {
    "temperature": ("thermostat", *_CLIMATE_SENSORS),
    "humidity": ("humidifier", *_CLIMATE_SENSORS),
    "co2": ("CO2",),
    "motion": ("Motion", "Presence", "Contact"),
    "leak": ("Water",),
    "door": ("lock", "garage", "Contact"),
    "lock": ("lock",),
    "position": COVERS,
    "activity": ("vacuum",),
    "power": ("light", "aircon", "thermostat", "fan", "humidifier", "purifier", "vacuum", *SWITCHED, *MEDIA),
    "brightness": ("light",),
    "color": ("light",),
    "color_temperature": ("light",),
    "target_temperature": ("aircon", "thermostat"),
    "mode": ("aircon", "thermostat", "fan", "humidifier", "purifier"),
    "speed": ("fan",),
    "channel": ("tv",),
    "watts": ("plug", "relay"),
    "battery": ("lock", "vacuum", "sensor", "bot", "fan", "keypad", "thermostat", *COVERS),
}
