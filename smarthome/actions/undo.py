"""The `undo` function: put back what the speaker last changed, by ordinary requests."""

from datetime import timedelta

from django.utils import timezone

from devctl.devices import Json
from devctl.notes import Refusal, note
from smarthome.accounts.actors import Via
from smarthome.actions.handlers import Context, Expander
from smarthome.actions.models import QUESTIONS, Call
from smarthome.actions.steps import Request, Step
from smarthome.core.database import database_step

REACH = timedelta(hours=1)  # an older change is more likely forgotten than regretted


async def expand(context: Context, arguments: Json) -> list[Request | Step]:
    changed = [step for step in await last_changes(context) if step.may_have_run]
    if not changed:
        raise Refusal(note("Your last request changed no device, so there is nothing to undo."))
    return [reversal(step) for step in reversed(changed)]


@database_step
def last_changes(context: Context) -> list[Step]:
    own = Call.objects.filter(person=context.actor.person, household=context.actor.household)
    # What the clock or a trigger did in their name is not something that they just said.
    asked = own.exclude(via__in=(Via.TIMER, Via.TRIGGER)).exclude(batch=context.batch).exclude(function__in=QUESTIONS)
    last = asked.filter(created__gt=timezone.now() - REACH, refusal__isnull=True).order_by("-created").first()
    if last is None:
        raise Refusal(note("There is nothing to undo."))
    return [step for call in last.with_its_batch() for step in call.steps]


def reversal(step: Step) -> Request | Step:
    if step.undo is None:
        why = note("I cannot undo that for %(device)s, because I do not know how it was before.", device=step.name)
        return Step("undo", "failed", notes=(why,))
    return Request(step.function, step.undo | {"devices": [step.device]})


undo = Expander(expand)
