"""The door to every page: views are given the acting person, and say the lowest role that may enter."""

import functools
from collections.abc import Awaitable, Callable
from inspect import iscoroutinefunction
from typing import Any

from asgiref.sync import sync_to_async
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone, translation

from smarthome.accounts.actors import Actor, Via, actor_for
from smarthome.accounts.models import Person

View = Callable[..., HttpResponseBase | Awaitable[HttpResponseBase]]


def admit(request: HttpRequest, allowed: Callable[[Person], bool]) -> Actor | None:
    if not isinstance(request.user, Person):
        return None
    actor = actor_for(request.user, Via.BUTTON, in_person=True)
    if actor is None or not allowed(actor.person):
        raise PermissionDenied
    timezone.activate(actor.household.zone)
    if actor.person.language:
        translation.activate(actor.person.language)
    return actor


def open_to(allowed: Callable[[Person], bool]) -> Callable[[View], Callable[..., Any]]:
    """Decorate `view(request, actor, ...)`, which may be sync or async."""

    def decorate(view: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(view)
        async def guarded(request: HttpRequest, **path: object) -> Any:
            actor = await sync_to_async(admit)(request, allowed)
            if actor is None:
                return redirect_to_login(request.get_full_path())
            return await (view if iscoroutinefunction(view) else sync_to_async(view))(request, actor, **path)

        return guarded

    return decorate


for_everyone = open_to(lambda person: True)
for_members = open_to(lambda person: not person.is_guest)
for_owners = open_to(lambda person: person.is_owner)
for_the_operator = open_to(lambda person: person.is_operator)
