"""Links that make someone a part of a household."""

from datetime import datetime, timedelta

from django.utils import timezone

from smarthome.accounts.households import first_household
from smarthome.accounts.models import Household, Invitation, Role

LASTS = timedelta(days=7)


def invite(household: Household, role: str, access_ends: datetime | None = None) -> str:
    """Return the link's path, which works once."""
    invitation = Invitation(household=household, role=role, expires=timezone.now() + LASTS, access_ends=access_ends)
    return f"/join/{invitation.issue()}/"


def first_owner_link() -> str | None:
    """Until the server has an owner, each start makes a new link and ends the last."""
    household = first_household()
    if household.people.filter(role=Role.OWNER).exists():
        return None
    household.invitations.filter(role=Role.OWNER).delete()
    return invite(household, Role.OWNER)
