"""Routed only when an identity provider is configured."""

from typing import Any

from allauth.socialaccount.providers.openid_connect import views
from django.http import HttpRequest
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST
from django.views.generic import RedirectView
from requests import RequestException


def or_unreachable(request: HttpRequest, view: Any, provider_id: str) -> Any:
    """allauth lets a failure to read the provider's discovery document escape."""
    try:
        return view(request, provider_id)
    except RequestException:
        return render(request, "socialaccount/authentication_error.html", {"unreachable": True}, status=502)


urlpatterns = [
    path("<str:provider_id>/login/", require_POST(or_unreachable), {"view": views.login}, name="openid_connect_login"),
    path("<str:provider_id>/login/callback/", or_unreachable, {"view": views.callback}, name="openid_connect_callback"),
    path("cancelled/", RedirectView.as_view(pattern_name="account_login"), name="socialaccount_login_cancelled"),
]
