import asyncio
import base64
import re
import time
from contextlib import asynccontextmanager
from datetime import timedelta

from asgiref.testing import ApplicationCommunicator
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.test import AsyncClient
from django.utils import timezone

from smarthome.accounts.models import Person
from smarthome.accounts.sockets import SIGNED_OUT, PersonSocket
from smarthome.routines.models import Timer
from tests.household import PASSWORD, db

NEW_PASSWORD = "seven quiet lanterns"


def twice(password=NEW_PASSWORD):
    return {"password1": password, "password2": password}


def link_in(response):
    return re.search(r"/(join|reset)/sh_[\w-]+/", response.text)[0]


def code_for(secret):
    """What an authenticator app would show, worked out by another library than the server's."""
    return TOTP(base64.b32decode(secret), 6, SHA1(), 30).generate(time.time()).decode()


def set_a_timer(person):
    calls = [{"function": "control_light", "arguments": {"devices": ["1"], "power": "off"}, "names": {"1": "Lamp"}}]
    due = timezone.now() + timedelta(hours=1)
    Timer.objects.create(household=person.household, person=person, calls=calls, due=due, wake=due)


async def person_called(name):
    return await db(Person.objects.select_related("household").filter(username=name).first)


async def join(link, name, password=NEW_PASSWORD, **more):
    client = AsyncClient()
    return client, await client.post(link, {"username": name, **twice(password), **more})


async def log_in(name, password=PASSWORD, **options):
    client = AsyncClient()
    return client, await client.post("/accounts/login/", {"login": name, "password": password}, **options)


async def is_logged_in(client):
    return (await client.get("/settings/security/")).status_code == 200


async def turn_on_two_factor(client):
    """Return the authenticator's secret and the recovery codes."""
    await client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    secret = (await client.get("/accounts/2fa/on/")).context["form"].secret
    await client.post("/accounts/2fa/on/", {"code": code_for(secret)})
    return secret, (await client.get("/accounts/2fa/codes/")).context["unused_codes"]


@asynccontextmanager
async def open_socket(client):
    cookie = f"sessionid={client.cookies['sessionid'].value}".encode()
    headers = [(b"host", b"testserver"), (b"origin", b"http://testserver"), (b"cookie", cookie)]
    socket = ApplicationCommunicator(PersonSocket.as_asgi(), {"type": "websocket", "path": "/", "headers": headers})
    await socket.send_input({"type": "websocket.connect"})
    assert (await socket.receive_output(10))["type"] == "websocket.accept"
    try:
        yield socket
    finally:
        await socket.send_input({"type": "websocket.disconnect", "code": 1000})
        await socket.wait(10)


async def is_signed_out(socket):
    """Skips news about the home."""
    async with asyncio.timeout(10):
        while (event := await socket.receive_output(10))["type"] != "websocket.close":
            pass
    return event["code"] == SIGNED_OUT
