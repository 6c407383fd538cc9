"""The server is killed at random moments under load. TEST_KILLS says how often; CI asks for 100."""

import itertools
import json
import os
import random
import sqlite3
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import requests

from tests.server.support import commands_to, eventually
from tests.standins.switchbot import SwitchBotServer, home_of_lights

KILLS = int(os.environ.get("TEST_KILLS", "3"))
CLIENTS = 4
LIGHTS = 200


class Load:
    """No two orders are alike, so each command that arrives can be traced to its order: (light, brightness)."""

    def __init__(self, server):
        self.server = server
        self.orders = iter([(light, level) for level in range(2, 101) for light in range(LIGHTS)])
        self.acknowledged = {}
        self.to_repeat = []  # messages that got no answer, which a browser sends again

    def place(self, order):
        light, level = order
        if light % 2:
            return self.server.call("control_light", devices=[f"Spot {light}"], brightness=level).json()
        try:
            message = {"text": f"set Spot {light} to {level}%", "id": str(order)}
            return next(iter(self.server.api("POST", "chat", message).json()["calls"]), None)
        except requests.RequestException:
            self.to_repeat.append(order)
            raise

    def keep_ordering(self, first):
        try:
            for order in itertools.chain(first, self.orders):
                if call := self.place(order):
                    self.acknowledged[order] = call
        except requests.RequestException:
            return

    def run_until_killed(self, seconds):
        repeats, self.to_repeat, before = self.to_repeat, [], len(self.acknowledged)
        with ThreadPoolExecutor(CLIENTS) as threads:
            clients = [threads.submit(self.keep_ordering, repeats[n::CLIENTS]) for n in range(CLIENTS)]
            try:
                eventually(lambda: len(self.acknowledged) > before + CLIENTS)
                time.sleep(seconds)
            finally:
                self.server.kill()
        for client in clients:
            client.result()

    def kill_in_flight(self, cloud):
        """Random moments may all miss, so one kill waits until SwitchBot has a command that it has not answered."""
        cloud.delay, before, order = 60, len(commands_to(cloud)), next(self.orders)
        with ThreadPoolExecutor() as threads, self.server:
            threads.submit(self.place, order)
            eventually(lambda: len(commands_to(cloud)) > before)
        return order


def recorded_calls(server):
    with closing(sqlite3.connect(server.data / "smarthome.sqlite3")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        ids = [key for (key,) in database.execute("SELECT id FROM actions_call")]
    return [server.api("GET", f"calls/{key}").json() for key in ids]


def order_of(call):
    return int(call["results"][0]["name"].removeprefix("Spot ")), call["arguments"]["brightness"]


def test_nothing_acknowledged_is_lost_nothing_is_sent_twice_and_what_was_in_flight_is_unknown(new_server):
    chance = random.Random(8)
    with SwitchBotServer(home_of_lights(LIGHTS)) as cloud:
        cloud.delay = 0.03
        load = Load(server := new_server(cloud.environment()))
        for _ in range(KILLS):
            server.start()
            load.run_until_killed(chance.uniform(0, 0.3))
        caught = load.kill_in_flight(cloud)
        with server:
            calls = recorded_calls(server)

    sent = Counter((int(key[2:]), int(value)) for key, name, value in commands_to(cloud) if name == "setBrightness")
    recorded = {order_of(call): call for call in calls}
    statuses = Counter(call["status"] for call in calls)
    print(json.dumps({"kills": KILLS, "acknowledged": len(load.acknowledged), "sent": len(sent), **statuses}))

    assert len(recorded) == len(calls), "an order was recorded twice"
    assert set(sent.values()) == {1}
    assert sent.keys() <= recorded.keys(), "a command went out unrecorded"
    for order, call in load.acknowledged.items():
        assert (recorded[order]["id"], recorded[order]["status"]) == (call["id"], call["status"])
    assert {order for order, call in recorded.items() if call["status"] == "ok"} <= sent.keys()
    assert statuses.keys() == {"ok", "unknown"}
    assert recorded[caught]["status"] == "unknown"
