"""A person's own account: how they log in, and what is kept about them."""

from collections.abc import Sequence
from typing import Any

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from devctl.notes import Refusal
from smarthome.accounts.access import for_everyone
from smarthome.accounts.actors import Actor
from smarthome.accounts.forms import ConfirmNameForm
from smarthome.accounts.models import Person
from smarthome.accounts.people import erase_person
from smarthome.accounts.signals import export_requested
from smarthome.accounts.templatetags.sign_in import identity_providers
from smarthome.accounts.views.shared import posted
from smarthome.core.notes import say


@for_everyone
def security(request: HttpRequest, actor: Actor) -> HttpResponse:
    linked = {account.provider: account for account in SocialAccount.objects.filter(user=actor.person)}
    context = {
        "two_factor": Authenticator.objects.filter(user=actor.person).exists(),
        "sign_ins": [(app, linked.get(app["provider_id"])) for app in identity_providers()],
    }
    return render(request, "accounts/security.html", context)


@for_everyone
@require_POST
def unlink(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    account = get_object_or_404(SocialAccount, user=actor.person, pk=pk)
    if actor.person.has_usable_password():
        account.delete()
        messages.success(request, _("That sign-in is no longer linked."))
    else:
        messages.error(request, _("Set a password first, so that you can still log in."))
    return redirect("security")


@for_everyone
def export(request: HttpRequest, actor: Actor) -> HttpResponse:
    answers: Sequence[tuple[object, Any]] = export_requested.send(Person, person=actor.person)
    data = {name: part for _receiver, parts in answers for name, part in parts.items()}
    response = JsonResponse(data, json_dumps_params={"ensure_ascii": False, "indent": 2})
    response["Content-Disposition"] = 'attachment; filename="smarthome-my-data.json"'
    add_never_cache_headers(response)
    return response


@for_everyone
def delete_account(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = ConfirmNameForm(posted(request), actor.person.username)
    if form.is_valid():
        try:
            erase_person(actor.person)
        except Refusal as refusal:
            form.add_error(None, say(refusal.reason))
        else:
            auth.logout(request)
            messages.success(request, _("Your account has been deleted."))
            return redirect("account_login")
    return render(request, "accounts/delete_account.html", {"form": form})
