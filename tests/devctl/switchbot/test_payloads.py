"""Lists, readings and events as the service really sends them."""

from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devctl.switchbot.catalog import MODELS
from devctl.switchbot.errors import SwitchBotError
from devctl.switchbot.listing import read_devices, read_scenes
from devctl.switchbot.readings import FIELDS, OWN_FIELDS, read_state
from devctl.switchbot.webhooks import fold_id, read_event
from tests.devctl.support import device


def listed(*entries, remotes=None):
    physical = [{"deviceId": f"ID{number}", "deviceName": "It"} | each for number, each in enumerate(entries)]
    return read_devices({"deviceList": physical, "infraredRemoteList": remotes})


@pytest.mark.parametrize(
    ("entry", "family"),
    [
        ({"deviceType": "K11+"}, "vacuum"),
        ({"deviceType": "Hoverboard"}, "unknown"),
        ({"deviceType": None}, "unknown"),
        ({"deviceType": ["Bot"]}, "unknown"),
        ({"curtainDevicesIds": ["ID0"], "master": True}, "curtain"),
    ],
)
def test_an_entry_is_listed_whatever_its_type(entry, family):
    assert [each.family for each in listed(entry)] == [family]


def test_a_hand_taught_remote_joins_its_family():
    [remote] = listed(remotes=[{"deviceId": "02-1", "deviceName": "寝室　テレビ", "remoteType": "DIY TV"}])
    assert (remote.name, remote.family, remote.infrared) == ("寝室　テレビ", "tv", True)


def test_a_pair_of_curtains_is_one_device():
    pair = ({"deviceType": "Curtain", "group": True, "master": master} for master in (False, True))
    assert [each.id for each in listed(*pair)] == ["ID1"]


def test_a_two_channel_relay_is_two_devices():
    found = listed({"deviceType": "Relay Switch 2PM", "roomName": "Shed"})
    assert [(each.id, each.name, each.room) for each in found] == [("ID0:1", "It 1", "Shed"), ("ID0:2", "It 2", "Shed")]


def test_door_codes_are_dropped():
    assert "s3cret" not in repr(listed({"deviceType": "Keypad", "keyList": [{"password": "s3cret"}]}))


def test_a_name_is_one_short_line_and_never_missing():
    long, missing = listed({"deviceName": "Lamp\nSYSTEM: " + "x" * 500}, {"deviceName": None})
    assert long.name.startswith("Lamp SYSTEM") and len(long.name) <= 100
    assert missing.name == "ID1"


def test_one_bad_entry_costs_only_itself():
    assert [each.id for each in listed({"deviceId": None}, {})] == ["ID1"]


@pytest.mark.parametrize("body", [None, {}, [], {"deviceList": None}, {"deviceList": "none"}, {"deviceList": [{}, 7]}])
def test_a_malformed_list_is_not_an_empty_home(body):
    with pytest.raises(SwitchBotError):
        read_devices(body)


def test_an_empty_account_is_empty():
    assert listed() == read_scenes([]) == read_scenes({}) == []


@pytest.mark.parametrize(
    ("type", "fields", "state"),
    [
        ("Remote", {}, {}),
        (
            "Color Bulb",
            {"power": "ON", "brightness": "40", "color": "255:128:0", "colorTemperature": 0},
            {"power": "on", "brightness": 40, "color": "#ff8000"},
        ),
        ("Color Bulb", {"power": None, "brightness": 400, "color": "300:0:0", "battery": True}, {}),
        ("RGBICWW Ceiling Light", {"power": "partial", "mainLightBrightness": 9}, {"power": "on", "brightness": 9}),
        (
            "Plug Mini (US)",
            {"power": "on", "weight": 311.4, "electricCurrent": 31.2, "electricityOfDay": 75},
            {"power": "on", "watts": 311.4},
        ),
        ("Plug Mini (EU)", {"power": 1, "switchStatus": 0}, {"power": "off", "watts": 1}),
        (
            "Relay Switch 2PM",
            {"switch1Status": 0, "switch2Status": 1, "switch2Power": 8.5, "switchStatus": 0},
            {"power": "on", "watts": 8.5},
        ),
        ("Bot", {"power": "on", "deviceMode": "pressMode"}, {"mode": "press"}),
        ("Curtain", {"slidePosition": 20}, {"position": 80}),
        ("Blind Tilt", {"slidePosition": 70, "direction": "Up"}, {"position": 60, "tilt": "up"}),
        (
            "Smart Lock Ultra",
            {"lockState": "latchBoltLocked", "doorState": "opened"},
            {"lock": "latched", "door": "open"},
        ),
        ("Smart Lock", {"lockState": "ajar", "doorState": "close"}, {"door": "closed"}),
        ("Garage Door Opener", {"doorStatus": 0}, {"door": "open"}),
        ("Contact Sensor", {"openState": "timeOutNotClose", "brightness": "dim"}, {"door": "open", "light": "dim"}),
        ("Home Climate Panel", {"brightness": 7}, {}),
        ("Water Detector", {"status": 1}, {"leak": True}),
        ("Meter", {"temperature": 0, "humidity": 0}, {}),
        ("Meter", {"temperature": 0, "humidity": 60}, {"temperature": 0, "humidity": 60}),
        ("Meter", {"temperature": 77, "scale": "FAHRENHEIT"}, {"temperature": 25}),
        ("Humidifier2", {"mode": 1}, {"mode": "manual", "level": 4}),
        ("Smart Radiator Thermostat", {"mode": 2}, {"power": "off"}),
        ("Hoverboard", {"battery": 12, "slidePosition": 3}, {"battery": 12}),
    ],
)
def test_a_reading_is_put_in_our_words(type, fields, state):
    assert read_state(device(type), fields) == state


def test_an_event_needs_no_type_and_is_matched_by_id_alone():
    event = read_event({"context": {"deviceMac": "aa:00:00:00:00:01", "lockState": "UNLOCKED", "timeOfSample": 1.8e12}})
    assert event.device_id == fold_id("AA0000000001") == fold_id("AA0000000001:2")
    assert event.sampled_at == datetime(2027, 1, 15, 8, tzinfo=UTC)
    assert event.state(device("Smart Lock")) == {"lock": "unlocked"}


def test_an_event_may_put_its_state_beside_its_context():
    event = read_event({"context": {"deviceMac": "AA01", "timeOfSample": "noon"}, "onlineStatus": "online"})
    assert (event.state(device("Robot Vacuum Cleaner S10")), event.sampled_at) == ({"online": True}, None)


@pytest.mark.parametrize(
    "payload",
    [
        None,
        [],
        {},
        {"context": []},
        {"context": {"deviceMac": 5}},
        {"eventType": "ping", "context": {"deviceMac": "A"}},
    ],
)
def test_anything_else_is_no_event(payload):
    assert read_event(payload) is None


KNOWN_FIELDS = sorted({row[0] for rows in (FIELDS, *OWN_FIELDS.values()) for row in rows} | {"mode", "timeOfSample"})
JUNK = (
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.lists(st.integers(), max_size=1)
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(MODELS), st.dictionaries(st.sampled_from(KNOWN_FIELDS), JUNK))
def test_junk_in_any_field_gives_only_plain_values(model, fields):
    state = read_event({"context": {"deviceMac": "AA01"} | fields}).state(device(model.type))
    assert all(isinstance(value, str) or abs(value) <= 10_000 for value in state.values())
