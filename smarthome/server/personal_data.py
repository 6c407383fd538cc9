"""What the server holds about one person, across every layer: to hand over, and to forget."""

from collections import defaultdict
from typing import Any

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.db.models import QuerySet
from django.dispatch import receiver
from django.forms import model_to_dict
from django.utils import timezone

from devctl.devices import Json
from smarthome.accounts.models import Person
from smarthome.accounts.signals import export_requested, person_erased
from smarthome.actions.models import Call
from smarthome.actions.receipts import as_json
from smarthome.chat.models import Turn
from smarthome.roundtable.models import Remark
from smarthome.routines.models import Notification

NOBODY = "—"  # needs no translation, and cannot be a username

# Fields are named one by one, so that a secret added to a model cannot find its way into an export.
PROFILE = ("username", "role", "access_ends", "date_joined", "last_login")
PREFERENCES = ("provider", "instant", "translate", "language", "room", "recogniser", "voice")


@receiver(export_requested)
def export(person: Person, **_: Any) -> Json:
    return {
        "exported": timezone.now(),
        "household": str(person.household),
        "profile": model_to_dict(person, PROFILE),
        "preferences": model_to_dict(person, PREFERENCES),
        "two_factor": rows(Authenticator.objects.filter(user=person), "type", "created_at", "last_used_at"),
        "linked_sign_ins": rows(SocialAccount.objects.filter(user=person), "provider", "date_joined"),
        "api_tokens": rows(person.tokens.all(), "name", "can_approve", "created"),
        "invitations": rows(person.invitations_made.all(), "role", "access_ends", "created", "expires"),
        "conversations": conversations_of(person),
        "roundtables": roundtables_of(person),
        "calls": [
            as_json(call) | {"created": call.created, "via": call.via} for call in person.calls.order_by("created")
        ],
        "approvals": rows(decided_by(person), "id", "function", "arguments", "created"),
        "timers": rows(person.timers.all(), "due", "at", "days", "calls", "routine__name"),
        "triggers": rows(
            person.triggers.all(), "device_name", "reading", "comparison", "value", "enabled", "calls", "routine__name"
        ),
        "notifications": rows(sent_by(person), "created", "note"),
        "token_use": rows(person.token_use.all(), "day", "provider", "input_tokens", "cached_tokens", "output_tokens"),
    }


@receiver(person_erased)
def forget_their_name(person: Person, **_: Any) -> None:
    person.calls.update(person_name=NOBODY)
    decided_by(person).update(decided_by=NOBODY)
    sent_by(person).update(sender=NOBODY)


def conversations_of(person: Person) -> list[Json]:
    turns = Turn.objects.filter(conversation__person=person).order_by("created")
    by_id = grouped(turns, "conversation", "created", "text", "english", "prose", "answered_by", "model")
    conversations = rows(person.conversations.order_by("updated"), "id", "title", "updated")
    return [each | {"turns": by_id[each["id"]]} for each in conversations]


def roundtables_of(person: Person) -> list[Json]:
    by_id = grouped(Remark.objects.filter(roundtable__person=person), "roundtable", "speaker", "text", "provider")
    roundtables = rows(person.roundtables.order_by("created"), "id", "created", "topic", "summary")
    return [each | {"remarks": by_id[each["id"]]} for each in roundtables]


def decided_by(person: Person) -> QuerySet[Call]:
    """A call records only a name, which somebody else may have had before."""
    return Call.objects.filter(household=person.household, decided_by=person.username, created__gte=person.date_joined)


def sent_by(person: Person) -> QuerySet[Notification]:
    theirs = Notification.objects.filter(household=person.household, sender=person.username)
    return theirs.filter(created__gte=person.date_joined)


def rows(found: QuerySet[Any], *fields: str) -> list[Json]:
    return list(found.values(*fields))


def grouped(found: QuerySet[Any], parent: str, *fields: str) -> defaultdict[object, list[Json]]:
    groups: defaultdict[object, list[Json]] = defaultdict(list)
    for row in rows(found, parent, *fields):
        groups[row.pop(parent)].append(row)
    return groups
