"""A person's own settings, and the tokens that models have used."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from adapters.llm.providers import PROVIDERS
from adapters.speech.providers import RECOGNISERS
from smarthome.accounts.access import for_everyone
from smarthome.accounts.actors import Actor
from smarthome.accounts.models import Person
from smarthome.chat.models import TokenUse
from smarthome.chat.providers import BUILTIN, model_of, usable_providers
from smarthome.chat.startup import warm
from smarthome.core.background import spawn
from smarthome.core.database import database_step
from smarthome.homes.credentials import SERVICES
from smarthome.homes.snapshots import Snapshot, load_snapshot
from smarthome.pages.rendering import render_page

PERIODS = {"today": gettext_lazy("Today"), "month": gettext_lazy("Last 30 days"), "all": gettext_lazy("All time")}
NOT_USABLE = gettext_lazy("That is not set up for this home, or is not allowed in it.")
DAYS = {"today": 1, "month": 30}
COUNTS = {
    "input_tokens": gettext_lazy("Input"),
    "cached_tokens": gettext_lazy("Of which cached"),
    "output_tokens": gettext_lazy("Output"),
}


@dataclass(frozen=True)
class Choice:
    value: str
    label: str
    detail: str = ""
    lacks: str = ""  # the service that has no credentials yet
    is_barred: bool = False

    @property
    def is_usable(self) -> bool:
        return not (self.lacks or self.is_barred)

    @property
    def needs_a_key(self) -> bool:
        return "api_key" in SERVICES[self.lacks].needs


def needing(snapshot: Snapshot, service: str, value: str, label: str, detail: str) -> Choice:
    is_barred = service in snapshot.household.barred_providers
    return Choice(value, label, detail, "" if snapshot.has(service) else service, is_barred)


def provider_choices(snapshot: Snapshot) -> list[Choice]:
    def choice(name: str) -> Choice:
        model = model_of(snapshot, name) if snapshot.has(name) else ""
        shown = model.rpartition("/")[2] if name == "llama" else model  # where the file lies is the operator's business
        return needing(snapshot, name, name, PROVIDERS[name].label, shown)

    builtin = Choice(BUILTIN, _("No model"), _("Everyday commands only. Your words stay on this server."))
    return [builtin, *map(choice, PROVIDERS)]


def recogniser_choices(snapshot: Snapshot) -> list[Choice]:
    def choice(name: str) -> Choice:
        each = RECOGNISERS[name]
        sent = _("Audio goes to %(name)s.") % {"name": each.label}
        return needing(snapshot, name, name, each.label, _("Audio stays on this server.") if each.in_process else sent)

    browser = Choice("browser", _("This browser"), _("Audio may go to its maker, such as Google or Apple."))
    return [browser, *map(choice, RECOGNISERS)]


def voice_choices(snapshot: Snapshot) -> list[Choice]:
    return [
        Choice("browser", _("This browser"), _("The voices that this device has.")),
        needing(snapshot, "speech", "server", _("Speech server"), _("Replies go to this home's speech server.")),
        Choice("off", _("Never speak"), _("Replies are only shown.")),
    ]


class PreferencesForm(forms.Form):
    instant = forms.BooleanField(
        required=False,
        label=gettext_lazy("Answer simple commands instantly"),
        help_text=gettext_lazy("Everyday commands skip the model and translation, so they are faster and free."),
    )
    translate = forms.BooleanField(
        required=False,
        label=gettext_lazy("Translate with DeepL"),
        help_text=gettext_lazy(
            "Your messages go to DeepL and reach the model in English. Replies are in your language."
        ),
    )

    def __init__(self, snapshot: Snapshot, person: Person, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.choices = {
            "provider": provider_choices(snapshot),
            "recogniser": recogniser_choices(snapshot),
            "voice": voice_choices(snapshot),
        }
        for name, choices in self.choices.items():
            # What is already chosen may stay, so that a key that was removed does not block other changes.
            valid = [each for each in choices if each.is_usable or each.value == getattr(person, name)]
            self.fields[name] = forms.ChoiceField(
                choices=[(each.value, each.label) for each in valid],
                error_messages={"invalid_choice": NOT_USABLE},
            )
        self.fields["room"] = forms.ChoiceField(
            required=False,
            label=_("Where you usually are"),
            help_text=_("“In here” means this room, and it decides between devices that share a name."),
            choices=[("", _("No particular room")), *((each, each) for each in rooms_for(snapshot, person))],
        )
        self.fields["language"] = forms.ChoiceField(
            required=False,
            label=_("Language of these pages"),
            choices=[("", _("The same as this browser")), *settings.LANGUAGES],
        )
        self.lacks_deepl = "" if snapshot.has("deepl") else "deepl"
        self.fields["translate"].disabled = not (snapshot.has("deepl") or person.translate)
        self.initial = {name: getattr(person, name) for name in self.fields}


def rooms_for(snapshot: Snapshot, person: Person) -> list[str]:
    return sorted({*snapshot.home.rooms, person.room} - {""})


@for_everyone
async def preferences(request: HttpRequest, actor: Actor) -> HttpResponse:
    snapshot = await load_snapshot(actor.household)
    form = PreferencesForm(snapshot, actor.person, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return await render_page(request, "pages/settings.html", {"form": form})
    await change(snapshot, actor.person, **form.cleaned_data)
    with translation.override(actor.person.language or translation.get_language_from_request(request)):
        messages.success(request, _("Saved."))
    return redirect("settings")


@require_POST
@for_everyone
async def choose_provider(request: HttpRequest, actor: Actor) -> HttpResponse:
    """The short way to start using one, from the set-up or after adding its key."""
    snapshot, provider = await load_snapshot(actor.household), request.POST.get("provider")
    if provider not in (BUILTIN, *usable_providers(snapshot)):
        messages.error(request, NOT_USABLE)
        return redirect("settings")
    await change(snapshot, actor.person, provider=provider)
    return redirect("chat")


async def change(snapshot: Snapshot, person: Person, **values: object) -> None:
    for name, value in values.items():
        setattr(person, name, value)
    await database_step(person.save)(update_fields=list(values))
    spawn(warm(snapshot, person))


@for_everyone
def usage(request: HttpRequest, actor: Actor) -> HttpResponse:
    period = request.GET["period"] if request.GET.get("period") in PERIODS else "month"
    uses = TokenUse.objects.filter(person__household=actor.household)
    if not actor.person.is_owner:
        uses = uses.filter(person=actor.person)
    if period in DAYS:
        uses = uses.filter(day__gt=timezone.now().date() - timedelta(days=DAYS[period]))
    sums = uses.values_list("person__username", "provider").annotate(*(Sum(each) for each in COUNTS))
    lines = [
        (f"{person} · {PROVIDERS[provider].label if provider in PROVIDERS else provider}", counts)
        for person, provider, *counts in sums.order_by("person__username", "provider")
    ]
    if len(lines) > 1:
        lines.append((_("Total"), [*map(sum, zip(*(counts for _title, counts in lines), strict=True))]))
    rows = [(title, zip(COUNTS.values(), counts, strict=True)) for title, counts in lines]
    context = {"rows": rows, "headings": COUNTS.values(), "period": period, "periods": PERIODS}
    return render(request, "pages/usage.html", context)
