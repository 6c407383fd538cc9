"""The REST API: its routers, and one shape for every error."""

import logging

from django.core.exceptions import ObjectDoesNotExist, PermissionDenied
from django.db import DatabaseError
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from ninja import NinjaAPI
from ninja.errors import ValidationError

from devctl.notes import Refusal
from smarthome.accounts.throttle import TooOften
from smarthome.api import calls, chat, devices, roundtables, timers
from smarthome.api.auth import Token
from smarthome.core.database import STORAGE_FAULT
from smarthome.core.notes import say

log = logging.getLogger(__name__)

api = NinjaAPI(title="Smarthome", version="1", auth=Token(), urls_namespace="api")
for module in (chat, calls, devices, timers, roundtables):
    api.add_router("", module.router)


def problem(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    return api.create_response(request, {"detail": detail}, status=status)


@api.exception_handler(Refusal)
def refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return problem(request, 429 if isinstance(refusal, TooOften) else 400, say(refusal.reason))


@api.exception_handler(ValidationError)
def malformed(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return problem(request, 422, "; ".join(f"{each['loc'][-1]!a}: {each['msg']}" for each in error.errors[:10]))


@api.exception_handler(PermissionDenied)
def forbidden(request: HttpRequest, error: Exception) -> HttpResponse:
    return problem(request, 403, _("This token may not do that."))


@api.exception_handler(Http404)
@api.exception_handler(ObjectDoesNotExist)
def not_found(request: HttpRequest, error: Exception) -> HttpResponse:
    return problem(request, 404, _("Not found."))


@api.exception_handler(DatabaseError)
def storage_failed(request: HttpRequest, error: Exception) -> HttpResponse:
    log.error("The database failed: %s", error)
    return problem(request, 503, say(STORAGE_FAULT))
