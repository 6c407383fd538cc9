"""What every websocket shares: a logged-in person, checked again for each message, and their household's news."""

import json
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from typing import Any

from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.core.exceptions import ObjectDoesNotExist, PermissionDenied
from django.db import DatabaseError
from django.http import HttpRequest
from django.http.cookie import parse_cookie
from django.http.request import split_domain_port, validate_host
from django.utils import timezone, translation
from pydantic import ValidationError

from devctl.devices import Json
from devctl.notes import Note, Refusal, note
from smarthome.accounts.actors import Actor, Via, actor_for
from smarthome.accounts.models import Person
from smarthome.core import live
from smarthome.core.database import STORAGE_FAULT, database_step
from smarthome.core.notes import say

log = logging.getLogger(__name__)

SIGNED_OUT = 4401  # the close code on which a page stops reconnecting


class PersonSocket(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    """A message `{"type": "x"}` goes to `on_x(actor, message)`. All news goes to `hear`, which passes it on."""

    via = Via.CHAT
    actor: Actor  # as last checked

    async def connect(self) -> None:
        headers = {name.decode(): value.decode("latin-1") for name, value in self.scope["headers"]}
        self.request = request_from(headers)
        actor = await self.check_actor() if is_our_page(headers) else None
        if actor is None:
            await self.close()
            return
        self.groups = [live.household_group(actor.household.pk), live.person_group(actor.person.pk)]
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)
        await self.accept()

    async def check_actor(self) -> Actor | None:
        """Logging out, a new password and the end of a guest's stay all count from the next message on."""
        if actor := await session_actor(self.request, self.via):
            self.actor = actor
            translation.activate(actor.person.language or translation.get_language_from_request(self.request))
            timezone.activate(actor.household.zone)
        return actor

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            message = json.loads(text_data or "")
            handle = getattr(self, f"on_{message['type']}")
        except (ValueError, RecursionError, TypeError, KeyError, AttributeError):
            await self.complain({}, note("That message was not understood."))
            return
        async with self.reporting(message):
            if actor := await self.check_actor():
                await handle(actor, message)
            else:
                await self.close(SIGNED_OUT)

    @asynccontextmanager
    async def reporting(self, message: Json) -> AsyncIterator[None]:
        """Turn what can go wrong with `message` into an error frame, and leave the socket open."""
        try:
            yield
        except Refusal as refusal:
            await self.complain(message, refusal.reason)
        except ValidationError:
            await self.complain(message, note("That message was not understood."))
        except (ObjectDoesNotExist, PermissionDenied):
            await self.complain(message, note("That is gone, or is not yours."))
        except DatabaseError as error:
            log.error("The database failed: %s", error)
            await self.complain(message, STORAGE_FAULT)

    async def complain(self, message: Json, reason: Note) -> None:
        await self.send_json({"type": "error", "id": message.get("id"), "message": say(reason)})

    async def dispatch(self, message: dict[str, Any]) -> None:
        kind = message["type"]
        if kind.startswith("websocket."):
            await getattr(self, kind.replace(".", "_"))(message)
        elif kind == "person.changed" and await self.check_actor():
            return
        elif kind == "person.changed" or not self.actor.person.has_access:
            await self.close(SIGNED_OUT)
        else:
            await self.hear(message)

    async def hear(self, news: Json) -> None:
        await self.send_json(news)


def is_our_host(host: str) -> bool:
    return validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)


def is_our_page(headers: dict[str, str]) -> bool:
    """Cookies ignore ports, so another server on this host is another origin too."""
    host, origin = headers.get("host", ""), headers.get("origin", "")
    return is_our_host(host) and origin in (f"http://{host}", f"https://{host}", *settings.CSRF_TRUSTED_ORIGINS)


def request_from(headers: dict[str, str]) -> HttpRequest:
    """Just enough of a request for Django to find the session and the language."""
    request = HttpRequest()
    request.COOKIES = parse_cookie(headers.get("cookie", ""))
    request.META["HTTP_ACCEPT_LANGUAGE"] = headers.get("accept-language", "")
    return request


@database_step
def session_actor(request: HttpRequest, via: Via) -> Actor | None:
    store = import_module(settings.SESSION_ENGINE).SessionStore
    request.session = store(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    person = get_user(request)
    return actor_for(person, via, in_person=True) if isinstance(person, Person) else None
