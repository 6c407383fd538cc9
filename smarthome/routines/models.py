import secrets
import uuid

from django.db import models
from django.utils import timezone

from smarthome.accounts.models import Household, Person
from smarthome.core.limits import NAME_CHARACTERS

WINDING_DOWN = ({"power": "off"}, *({"action": each} for each in ("stop", "pause", "dock", "close", "lock")))


class Routine(models.Model):
    household = models.ForeignKey(Household, models.CASCADE, related_name="routines", db_index=False)
    name = models.CharField(max_length=NAME_CHARACTERS)
    key = models.TextField()  # the name as it is compared
    calls = models.JSONField()

    class Meta:
        ordering = ["key"]
        constraints = [models.UniqueConstraint(fields=["household", "key"], name="one_routine_of_a_name")]

    def __str__(self) -> str:
        return self.name


class Unattended(models.Model):
    """Calls, or a routine, that run with nobody there and with the present rights of whoever last edited them."""

    household = models.ForeignKey(Household, models.CASCADE, related_name="%(class)ss")
    person = models.ForeignKey(Person, models.CASCADE, related_name="%(class)ss")
    calls = models.JSONField(default=list, blank=True)
    routine = models.ForeignKey(Routine, models.CASCADE, null=True, blank=True, related_name="%(class)ss")

    class Meta:
        abstract = True

    @property
    def outlasts_its_person(self) -> bool:
        return False


class Timer(Unattended):
    due = models.DateTimeField()
    at = models.CharField(max_length=16, blank=True)  # as `set_timer` takes it
    days = models.JSONField(default=list, blank=True)  # those on which it repeats
    ending = models.BooleanField(default=False)  # the second half of "for ten minutes"
    # When a worker should take it. A claim moves this on, so a timer whose worker died comes up again.
    wake = models.DateTimeField(db_index=True)
    batch = models.UUIDField(default=uuid.uuid4)  # of its next run: the log then shows whether that has happened
    tries = models.PositiveSmallIntegerField(default=0)  # that have failed, of an ending

    class Meta:
        ordering = ["due", "pk"]

    def __str__(self) -> str:
        return self.due.isoformat()

    @property
    def outlasts_its_person(self) -> bool:
        """The heater must still go off. Anyone can call a timer an ending, so it counts only if it does no more."""
        settings = [{key: each for key, each in call["arguments"].items() if key != "devices"} for call in self.calls]
        return self.ending and not self.routine_id and all(each in WINDING_DOWN for each in settings)


class Comparison(models.TextChoices):
    ABOVE = "above"
    BELOW = "below"
    BECOMES = "becomes"


class Trigger(Unattended):
    device = models.TextField()
    device_name = models.TextField()  # for when the device has gone
    reading = models.CharField(max_length=30)
    comparison = models.CharField(max_length=10, choices=Comparison)
    value = models.JSONField()
    cool_down = models.DurationField()
    enabled = models.BooleanField(default=True)
    holds = models.BooleanField(null=True)  # whether the condition was true at the last reading, if there was one
    fired = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.device_name}: {self.reading} {self.comparison} {self.value}"


class Watch(models.Model):
    """When the devices that a household's triggers watch are next read. Whoever moves it on does the reading."""

    household = models.OneToOneField(Household, models.CASCADE, primary_key=True)
    due = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.due.isoformat()


class Notification(models.Model):
    household = models.ForeignKey(Household, models.CASCADE, related_name="notifications")
    note = models.JSONField()
    sender = models.CharField(max_length=150, blank=True)  # a name; blank for the server
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.created.isoformat()


def new_topic() -> str:
    return f"smarthome-{secrets.token_hex(16)}"


class Topic(models.Model):
    """A household's ntfy topic. Anyone who knows its name can read it, so it is a secret."""

    household = models.OneToOneField(Household, models.CASCADE, primary_key=True)
    name = models.CharField(max_length=64, default=new_topic)

    def __str__(self) -> str:
        return f"Topic of household {self.pk}"
