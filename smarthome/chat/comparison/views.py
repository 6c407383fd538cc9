"""The page gives each provider a card, and each card fetches its own trial, so a slow one holds up no other."""

from dataclasses import dataclass, replace
from datetime import timedelta

from asgiref.sync import sync_to_async
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.timesince import timeuntil
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from devctl.devices import Json
from devctl.notes import Refusal, note
from smarthome.accounts.access import for_members
from smarthome.accounts.actors import Actor
from smarthome.accounts.throttle import count_turn
from smarthome.actions import gate
from smarthome.actions.handlers import Context
from smarthome.actions.models import Call
from smarthome.actions.receipts import Line, lines_of
from smarthome.actions.steps import Step
from smarthome.chat.comparison.trials import Trial, behind_timer, contenders, label_of, try_sentence
from smarthome.chat.messages import Incoming, checked_text
from smarthome.core.database import database_step
from smarthome.core.notes import say, sentences
from smarthome.homes.snapshots import snapshot_of
from smarthome.routines.wording import describe_days


@dataclass(frozen=True)
class Contender:
    name: str
    label: str


@for_members
def compare(request: HttpRequest, actor: Actor) -> HttpResponse:
    everyone = [Contender(name, label_of(name)) for name in contenders(snapshot_of(actor.household))]
    if request.method != "POST":
        return render(request, "chat/compare.html", {"contenders": everyone})
    chosen = [each for each in everyone if each.name in request.POST.getlist("providers")]
    try:
        text = checked_text(Incoming(request.POST.get("text", "")))
        if not chosen:
            raise Refusal(note("Tick at least one provider."))
    except Refusal as refusal:
        return render(request, "chat/compare_cards.html", {"error": refusal.reason})
    return render(request, "chat/compare_cards.html", {"contenders": chosen, "text": text})


@require_POST
@for_members
async def trial(request: HttpRequest, actor: Actor) -> HttpResponse:
    provider = request.POST.get("provider", "")
    try:
        text = checked_text(Incoming(request.POST.get("text", "")))
        context = await gate.context_for(actor, room=actor.person.room)
        if provider not in contenders(context.snapshot):
            raise Refusal(note("That provider is not set up for this home."))
        await database_step(count_turn)(actor.person)
    except Refusal as refusal:
        tried, lines = Trial(provider, notice=refusal.reason, failed=True), []
    else:
        tried = await try_sentence(context, provider, text)
        lines = [line for call in tried.calls for line in await lines_for(context, call)]
    changes = any(line.status in ("planned", "waiting") for line in lines)
    facts = {"trial": tried, "lines": lines, "changes": changes, "seconds": tried.milliseconds / 1000}
    return await sync_to_async(render)(request, "chat/compare_trial.html", facts)


async def lines_for(context: Context, call: Call) -> list[Line]:
    """A timer is shown as what it would do, and when."""
    if call.function != "set_timer" or call.refusal:
        return own_lines(call)
    later = [line for each in await behind_timer(context, call.arguments) for line in own_lines(each)]
    return [replace(line, remark=sentences([timing(call.arguments), line.remark])) for line in later]


def own_lines(call: Call) -> list[Line]:
    if reason := call.reason:
        return [Line(Step(call.function), call.function, "", "refused", say(reason))]
    return lines_of(call)


def timing(timer: Json) -> str:
    if (seconds := timer.get("in_seconds")) and seconds % 60:
        return ngettext("In %(count)s second.", "In %(count)s seconds.", seconds) % {"count": seconds}
    if seconds:
        now = timezone.now()
        return _("In %(time)s.") % {"time": timeuntil(now + timedelta(seconds=seconds), now)}
    at = {"sunrise": _("sunrise"), "sunset": _("sunset")}.get(timer.get("at", ""), timer.get("at", "?"))
    if timer.get("days"):
        return _("At %(time)s, %(days)s.") % {"time": at, "days": describe_days(timer["days"])}
    return _("At %(time)s.") % {"time": at}
