"""Each household's line to SwitchBot, or to the simulator for a demo home."""

import asyncio
import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from devctl.switchbot.client import DEFAULT_ENDPOINT, SwitchBot
from devctl.switchbot.demo import demo_home
from devctl.switchbot.errors import SwitchBotError
from devctl.switchbot.simulator import Simulator
from smarthome.homes import quota
from smarthome.homes.credentials import Values

T = TypeVar("T")

AT_ONCE = 64  # for one household, so that a stuck one leaves threads for the rest
THREADS = ThreadPoolExecutor(4 * AT_ONCE, thread_name_prefix="switchbot")


class Cloud:
    def __init__(self, household_id: int, client: SwitchBot) -> None:
        self.household_id = household_id
        self.client = client
        self.seats = asyncio.Semaphore(AT_ONCE)

    async def ask(self, request: Callable[[SwitchBot], T]) -> T:
        """Run one of the client's blocking methods."""
        try:
            async with self.seats:
                return await asyncio.get_running_loop().run_in_executor(THREADS, request, self.client)
        except SwitchBotError as error:
            if error.fault == "quota":
                await quota.note_refusal(self.household_id)
            raise


def real_cloud(household_id: int, values: Values) -> Cloud:
    return connected(household_id, values["api_key"], values["secret"], values.get("base_url", DEFAULT_ENDPOINT))


@functools.lru_cache(maxsize=1024)
def connected(household_id: int, token: str, secret: str, endpoint: str) -> Cloud:
    return Cloud(household_id, SwitchBot(token, secret, endpoint, on_request=lambda: quota.count_call(household_id)))


@functools.cache
def demo_simulator(household_id: int) -> Simulator:
    return Simulator(demo_home())


@functools.cache
def demo_cloud(household_id: int) -> Cloud:
    return Cloud(household_id, SwitchBot(Simulator.TOKEN, Simulator.SECRET, transport=demo_simulator(household_id)))
