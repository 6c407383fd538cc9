"""SwitchBot's daily allowance. Reads stop early, so that commands always have some left."""

import asyncio
import threading
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum

from django.conf import settings
from django.db import DatabaseError, transaction
from django.db.models import F
from django.utils import timezone

from smarthome.accounts.models import Household
from smarthome.core.database import database_step
from smarthome.homes.models import QuotaDay

SAVE_EVERY = 2.0  # seconds
REST_AFTER_REFUSAL = timedelta(minutes=30)  # nobody knows when the allowance resets, so look again now and then

unsaved: Counter[int] = Counter()
unsaved_lock = threading.Lock()


class Purpose(Enum):
    """Why a reading is wanted, and the share of the day's allowance after which it is no longer taken."""

    PAGE = 0.3
    TRIGGER = 0.6
    READ_BACK = 0.8
    QUESTION = 0.9


@dataclass(frozen=True)
class Usage:
    used: int
    limit: int
    spent: bool  # SwitchBot said so, as it may at any count: other programs share the allowance

    def allows(self, purpose: Purpose) -> bool:
        if self.spent and purpose is not Purpose.QUESTION:
            return False
        return self.used < self.limit * purpose.value


def count_call(household_id: int) -> None:
    with unsaved_lock:
        unsaved[household_id] += 1


def usage_of(household_id: int) -> Usage:
    now = timezone.now()
    row = QuotaDay.objects.filter(household_id=household_id, day=now.date()).first() or QuotaDay()
    spent = row.refused_at is not None and now - row.refused_at < REST_AFTER_REFUSAL
    return Usage(row.used + unsaved[household_id], settings.SWITCHBOT_DAILY_LIMIT, spent)


@database_step
def note_refusal(household_id: int) -> None:
    now = timezone.now()
    QuotaDay.objects.update_or_create(household_id=household_id, day=now.date(), defaults={"refused_at": now})


@database_step
def save_counts() -> None:
    with unsaved_lock:
        counts = Counter(unsaved)
    with transaction.atomic():
        for household in Household.objects.filter(pk__in=counts).only("pk"):
            row, _ = QuotaDay.objects.get_or_create(household=household, day=timezone.now().date())
            QuotaDay.objects.filter(pk=row.pk).update(used=F("used") + counts[household.pk])
    with unsaved_lock:
        remaining = unsaved - counts
        unsaved.clear()
        unsaved.update(remaining)


async def keep_saving_counts() -> None:
    """Counting in memory keeps a write off the path of every command. A kill loses two seconds of the count."""
    while True:
        await asyncio.sleep(SAVE_EVERY)
        if unsaved:
            try:
                await save_counts()
            except DatabaseError:
                continue  # the counts are still in memory
