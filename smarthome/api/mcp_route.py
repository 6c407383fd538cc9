"""The door to /mcp. The SDK is slow to import and large, so only a request with a good token loads it."""

import asyncio
import functools
from collections.abc import Awaitable, Callable
from importlib import import_module
from types import ModuleType

from django.db import DatabaseError

from smarthome.accounts.actors import Via, actor_with_token
from smarthome.accounts.sockets import is_our_host, is_our_page
from smarthome.api.auth import HOW_TO_AUTHENTICATE
from smarthome.core.asgi import App, Message, Receive, Send, refuse
from smarthome.core.database import STORAGE_FAULT

PATHS = ("/mcp", "/mcp/")


def with_mcp(app: App) -> App:
    async def routed(scope: Message, receive: Receive, send: Send) -> None:
        await (admit if scope["path"] in PATHS else app)(scope, receive, send)

    return routed


async def admit(scope: Message, receive: Receive, send: Send) -> None:
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    if not is_our_host(headers.get("host", "")):
        return await refuse(send, 421, "This server does not go by that name. Add it to SMARTHOME_HOSTS.")
    if "origin" in headers and not is_our_page(headers):
        return await refuse(send, 403, "Pages from other sites may not use this server.")
    scheme, _, secret = headers.get("authorization", "").partition(" ")
    try:
        actor = await actor_with_token(secret.strip(), Via.MCP) if scheme.lower() == "bearer" else None
    except DatabaseError:
        return await refuse(send, 503, str(STORAGE_FAULT))
    if actor is None:
        return await refuse(send, 401, HOW_TO_AUTHENTICATE)
    serve: Callable[..., Awaitable[None]] = (await asyncio.to_thread(load_server)).serve
    return await serve(actor, scope, receive, send)


@functools.cache
def load_server() -> ModuleType:
    return import_module("smarthome.api.mcp_server")
