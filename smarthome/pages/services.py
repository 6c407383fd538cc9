"""Settings for owners: credentials, which providers a household may use, and SwitchBot's live updates."""

from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from adapters.llm.base import ModelInfo
from adapters.llm.providers import PROVIDERS
from devctl.notes import Refusal
from smarthome.accounts.access import for_owners
from smarthome.accounts.actors import Actor
from smarthome.accounts.models import Household
from smarthome.chat.providers import usable_providers
from smarthome.core.database import database_step
from smarthome.core.notes import say
from smarthome.homes import webhooks
from smarthome.homes.credentials import SERVICES, Values, forget_credentials, from_environment, save_credentials
from smarthome.homes.discovery import sync_devices
from smarthome.homes.models import Account
from smarthome.homes.snapshots import Snapshot, load_snapshot
from smarthome.pages.rendering import render_page
from smarthome.pages.service_form import MODEL_IS_A_FILE, ServiceForm, Standing
from smarthome.pages.trials import try_out

GROUPS = {
    gettext_lazy("Devices"): ["switchbot"],
    gettext_lazy("Language models"): list(PROVIDERS),
    gettext_lazy("Translation, speech and notifications"): ["deepl", "whisper", "speech", "ntfy"],
}
HAS_A_PICKER = PROVIDERS.keys() - {"azure", *MODEL_IS_A_FILE}  # Azure cannot list deployments
SOON = timedelta(days=183)


class PolicyForm(forms.Form):
    allowed = forms.MultipleChoiceField(
        required=False,
        choices=[(each.name, each.label) for each in PROVIDERS.values()],
        widget=forms.CheckboxSelectMultiple,
    )
    fallback = forms.ChoiceField(
        required=False,
        label=gettext_lazy("Fallback provider"),
        help_text=gettext_lazy("It is given a message only when a person's own provider fails before acting."),
    )

    def __init__(self, snapshot: Snapshot, data: Any = None) -> None:
        household = snapshot.household
        allowed = [name for name in PROVIDERS if name not in household.barred_providers]
        super().__init__(data, initial={"allowed": allowed, "fallback": household.fallback_provider}, label_suffix="")
        ready = [(name, each.label) for name, each in PROVIDERS.items() if snapshot.has(name)]
        self.fields["fallback"].choices = [("", _("None")), *ready]  # type: ignore[attr-defined]

    def clean_fallback(self) -> str:
        fallback: str = self.cleaned_data["fallback"]
        if fallback and fallback not in self.cleaned_data.get("allowed", ()):
            raise forms.ValidationError(_("The fallback must be one of the allowed providers."))
        return fallback


@database_step
def chosen_household(request: HttpRequest, actor: Actor) -> Household:
    """A person's own, unless the operator has picked another."""
    chosen = request.GET.get("household", str(actor.household.pk))
    if chosen == str(actor.household.pk):
        return actor.household
    if not (actor.person.is_operator and chosen.isdecimal() and len(chosen) < 10):
        raise Http404
    return get_object_or_404(Household, pk=chosen)


def back_to(request: HttpRequest, page: str, *arguments: str) -> HttpResponse:
    return redirect(reverse(page, args=arguments, query=request.GET))


@for_owners
async def overview(request: HttpRequest, actor: Actor) -> HttpResponse:
    household = await chosen_household(request, actor)
    snapshot = await load_snapshot(household)
    policy = PolicyForm(snapshot, request.POST if request.method == "POST" else None)
    if policy.is_valid():
        await save_policy(household, **policy.cleaned_data)
        messages.success(request, _("Saved."))
        return back_to(request, "services")

    def row(name: str) -> tuple[object, ...]:
        each = SERVICES[name]
        return each, snapshot.has(name), each.needs[0] in from_environment(household, each)

    context = {
        "household": household,
        "households": Household.objects.order_by("pk") if actor.person.is_operator else (),
        "groups": [(title, [*map(row, names)]) for title, names in GROUPS.items()],
        "policy": policy,
        "is_demo": snapshot.is_demo,
        "is_public": bool(settings.PUBLIC_URL),
        "webhook_is_on": bool(await webhooks.stored_digest(household)),
    }
    return await render_page(request, "pages/services.html", context)


@database_step
@transaction.atomic
def save_policy(household: Household, allowed: list[str], fallback: str) -> None:
    household.barred_providers = [name for name in PROVIDERS if name not in allowed]
    household.fallback_provider = fallback
    household.save(update_fields=["barred_providers", "fallback_provider"])
    household.revise()


async def standing_for(request: HttpRequest, actor: Actor, name: str) -> Standing:
    if name not in SERVICES:
        raise Http404
    return await database_step(Standing)(await chosen_household(request, actor), SERVICES[name], actor.person)


@for_owners
async def service(request: HttpRequest, actor: Actor, name: str) -> HttpResponse:
    standing = await standing_for(request, actor, name)
    form = ServiceForm(standing, request.POST if request.method == "POST" else None)
    if await saved(request, form):
        return back_to(request, "service", name)
    snapshot = await load_snapshot(standing.household)
    context = {
        "standing": standing,
        "form": form,
        "is_demo": snapshot.is_demo,
        "can_be_chosen": name in usable_providers(snapshot)
        and name != actor.person.provider
        and not standing.is_for_others,
        "has_a_picker": name in HAS_A_PICKER and standing.is_complete and not form.is_bound,
    }
    return await render_page(request, "pages/service.html", context)


async def saved(request: HttpRequest, form: ServiceForm) -> bool:
    """Try what was entered and keep it, or leave the reason on the form."""
    if not (form.fields and form.is_valid()):
        return False
    standing, values = form.standing, form.to_store
    if form.is_address_alone:
        await store(standing, values)
        messages.success(request, _("The address is saved. The household's owner can now add the key."))
        return True
    try:
        models = [each.id for each in await try_out(standing.household.pk, standing.service, form.to_try)]
    except Refusal as refusal:
        form.add_error(None, say(refusal.reason))
        return False
    model = form.to_try.get("model")
    if not model and "model" in standing.service.needs:
        if not models:
            form.add_error("model", _("The server lists no models, so enter the name of one."))
            return False
        values["model"] = models[0]
    await store(standing, values)
    messages.success(request, _("%(name)s answered, and the settings are saved.") % {"name": standing.service.label})
    if model and standing.service.name in HAS_A_PICKER and model not in models:
        messages.warning(request, _("%(model)s is not on its list of models. Check the name.") % {"model": model})
    if standing.service.name == "switchbot":
        try:
            await sync_devices(standing.household)
        except Refusal as refusal:
            messages.error(request, say(refusal.reason))
    return True


@database_step
@transaction.atomic
def store(standing: Standing, values: Values) -> None:
    household, name = standing.household, standing.service.name
    if values:
        save_credentials(household, name, values)
    else:
        forget_credentials(household, name)
    if name == "switchbot" and values.get("api_key") not in (None, standing.entered.get("api_key")):
        Account.objects.filter(household=household).update(webhook_digest="")  # it may be another account


@require_POST
@for_owners
async def remove(request: HttpRequest, actor: Actor, name: str) -> HttpResponse:
    standing = await standing_for(request, actor, name)
    await store(standing, standing.after_removal)
    messages.success(request, _("What was entered for %(name)s has been removed.") % {"name": standing.service.label})
    return back_to(request, "services")


@for_owners
async def model_picker(request: HttpRequest, actor: Actor, name: str) -> HttpResponse:
    standing = await standing_for(request, actor, name)
    if name not in HAS_A_PICKER or not standing.is_complete:
        raise Http404
    current, default = standing.in_force.get("model", ""), PROVIDERS[name].default_model
    context: dict[str, object] = {"current": current, "default": default, "soon": timezone.now().date() + SOON}
    try:
        listed = {each.id: each for each in await try_out(standing.household.pk, standing.service, standing.in_force)}
    except Refusal as refusal:
        context["problem"] = say(refusal.reason)
    else:
        in_use = listed.get(current or default)
        unlisted = [ModelInfo(current)] if current and not in_use else []
        context |= {"models": [*unlisted, *(listed[each] for each in sorted(listed))], "in_use": in_use}
    return await render_page(request, "pages/_model_picker.html", context)


@require_POST
@for_owners
async def switch_webhook(request: HttpRequest, actor: Actor) -> HttpResponse:
    snapshot = await load_snapshot(await chosen_household(request, actor))
    try:
        if "off" in request.POST:
            await webhooks.turn_off(snapshot)
            messages.success(request, _("Live updates are off."))
        else:
            await webhooks.turn_on(snapshot, replacing=request.POST.get("replacing", ""))
            messages.success(request, _("Live updates are on."))
    except webhooks.WebhookTaken as taken:
        return await render_page(request, "pages/webhook_taken.html", {"hosts": taken.hosts})
    except Refusal as refusal:
        messages.error(request, say(refusal.reason))
    return back_to(request, "services")
