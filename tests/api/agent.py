"""The MCP SDK's own client, connected to the whole ASGI application."""

from contextlib import asynccontextmanager

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from smarthome.asgi import application


@asynccontextmanager
async def agent(api, mode="auto"):
    headers = {"Authorization": f"Bearer {api.token}"}
    async with (
        httpx2.AsyncClient(transport=httpx2.ASGITransport(application), headers=headers) as http,
        Client(streamable_http_client("http://localhost/mcp", http_client=http), mode=mode) as client,
    ):
        yield client
