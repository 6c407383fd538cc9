"""How async code reaches the database: one plain function, one thread hop."""

import asyncio
import contextvars
import functools
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import connection

from devctl.notes import note

P = ParamSpec("P")
T = TypeVar("T")

STORAGE_FAULT = note("The server cannot save right now, so it sends nothing new. Its disk may be full.")

# These threads keep their connections. SQLite has one writer, so a second thread would only wait for the first.
THREADS = ThreadPoolExecutor(1 if connection.vendor == "sqlite" else 4, thread_name_prefix="database")


def database_step(function: Callable[P, T]) -> Callable[P, Awaitable[T]]:
    """Make a plain function awaitable. It must not wait for the network, since others queue behind it."""

    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        if connection.connection and not connection.is_usable():
            connection.close()  # PostgreSQL has restarted since the last step
        return function(*args, **kwargs)

    @functools.wraps(function)
    async def step(*args: P.args, **kwargs: P.kwargs) -> T:
        in_context = functools.partial(contextvars.copy_context().run, run, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(THREADS, in_context)

    return step
