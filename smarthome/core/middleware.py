"""Django's own middleware, run on the event loop.

Under ASGI, Django takes every hook of every middleware to a thread and back, in case it blocks. That is a third of
the cost of a turn. These hooks only look at headers and cookies, except where `may_block` says otherwise.
"""

from collections.abc import Callable
from typing import Any

from asgiref.sync import sync_to_async
from csp import middleware as csp
from django.conf import settings
from django.contrib.auth import middleware as auth
from django.contrib.messages import get_messages
from django.contrib.messages import middleware as messages
from django.contrib.sessions import middleware as sessions
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, HttpResponseBase
from django.middleware import clickjacking, common, csrf, locale, security
from django.utils.deprecation import MiddlewareMixin
from django.utils.module_loading import import_string


class OnTheLoop(MiddlewareMixin):
    async def __acall__(self, request: HttpRequest) -> HttpResponseBase:
        hooks: Any = self
        early = hooks.process_request(request) if hasattr(self, "process_request") else None
        response: HttpResponseBase = early or await hooks.get_response(request)
        if not hasattr(self, "process_response"):
            return response
        finish: Callable[..., HttpResponseBase] = hooks.process_response
        return await sync_to_async(finish)(request, response) if self.may_block(request) else finish(request, response)

    def may_block(self, request: HttpRequest) -> bool:
        return False


class Security(OnTheLoop, security.SecurityMiddleware):
    pass


class ContentSecurityPolicy(OnTheLoop, csp.CSPMiddleware):
    pass


class Session(OnTheLoop, sessions.SessionMiddleware):
    def may_block(self, request: HttpRequest) -> bool:
        return bool(request.session.session_key or request.session.modified)


class Locale(OnTheLoop, locale.LocaleMiddleware):
    pass


class Common(OnTheLoop, common.CommonMiddleware):
    pass


class Csrf(OnTheLoop, csrf.CsrfViewMiddleware):
    async def process_view(self, *arguments: Any) -> Any:  # type: ignore[override]
        return super().process_view(*arguments)


class Authentication(OnTheLoop, auth.AuthenticationMiddleware):
    pass


class Messages(OnTheLoop, messages.MessageMiddleware):
    def may_block(self, request: HttpRequest) -> bool:
        storage = get_messages(request)  # whose messages may spill into the session
        return getattr(storage, "used", False) or getattr(storage, "added_new", False)


class NoFraming(OnTheLoop, clickjacking.XFrameOptionsMiddleware):
    pass


class Handler(ASGIHandler):
    def load_middleware(self, is_async: bool = False) -> None:
        """The settings keep Django's own names, since `check --deploy` looks for those."""
        listed = settings.MIDDLEWARE
        ours = {each.__bases__[-1]: f"{__name__}.{each.__name__}" for each in OnTheLoop.__subclasses__()}
        settings.MIDDLEWARE = [ours.get(import_string(path), path) for path in listed]
        try:
            super().load_middleware(is_async)
        finally:
            settings.MIDDLEWARE = listed
