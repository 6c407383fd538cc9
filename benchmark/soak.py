import random
import statistics
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from benchmark.rig import obedient, running
from tests.standins.model import DROP, HANG, error
from tests.standins.switchbot import home_of_lights

MINUTES = 10


def soak():
    """Ten minutes beside a stuck device, a stuck provider and random faults: a healthy turn's time, and memory."""
    with running(home_of_lights(50)) as rig, ThreadPoolExecutor() as clients:
        rig.switchbot.delay = 0.2
        yield "before any fault", f"{healthy_turns(rig, 10):.0f} ms, {rig.megabytes():.0f} MB"
        inject_faults(rig)
        over, outcomes = threading.Event(), Counter()
        troubles = [("turn off Spot 1", False), ("Hang", True), ("turn off Room 1", False), ("Drop Spot 11", True)]
        troubled = [clients.submit(keep_saying, rig, *each, over, outcomes) for each in troubles]
        try:
            for minute in range(1, MINUTES + 1):
                yield f"minute {minute}", f"{healthy_turns(rig, 60):.0f} ms, {rig.megabytes():.0f} MB"
                rig.take_commands()
        finally:
            over.set()
        for each in troubled:
            each.result()
        yield "the troubled turns ended as", dict(outcomes)


def healthy_turns(rig, seconds):
    times, end = [], time.monotonic() + seconds
    while (began := time.monotonic()) < end:
        assert rig.say("turn off Spot 0")["calls"][0]["status"] == "ok"
        times.append((time.monotonic() - began) * 1000)
    return statistics.median(times)


def inject_faults(rig):
    dice, answer = random.Random(0), rig.switchbot.answer
    for number, fault in enumerate(("offline", "ignores", "throttled", "busy", "timeout"), 5):
        rig.switchbot.simulator.faults[rig.devices[f"Spot {number}"]] = fault

    def troubled_model(asked):
        if asked.user_texts[-1].endswith("Hang"):
            return HANG
        return dice.choice([obedient(asked), obedient(asked), error(500), error(429), DROP])

    rig.model.script(then=troubled_model)
    rig.switchbot.answer = lambda request: HANG if rig.devices["Spot 1"] in request.path else answer(request)


def keep_saying(rig, text, by_model, over, outcomes):
    while not over.is_set():
        calls = rig.say(text, by_model)["calls"]
        outcomes[calls[0]["status"] if calls else "no call"] += 1
