"""The parts of the three editors that stand above their steps."""

from datetime import timedelta

from django import forms
from django.http import QueryDict
from django.utils import dates
from django.utils.translation import gettext_lazy as _

from devctl.devices import Json, State
from devctl.targets import Home
from smarthome.core.limits import NAME_CHARACTERS
from smarthome.routines.clock import FURTHEST, WEEK
from smarthome.routines.conditions import Condition, conditions_for
from smarthome.routines.models import Comparison, Trigger
from smarthome.routines.step_forms import DraftForm

MINUTE = timedelta(minutes=1)


class RoutineForm(DraftForm):
    name = forms.CharField(
        label=_("Name"), max_length=NAME_CHARACTERS, help_text=_("Say or type this to run it, such as “good night”.")
    )


class TimerForm(DraftForm):
    kind = forms.ChoiceField(
        label=_("When"),
        choices=[
            ("clock", _("At a time")),
            ("delay", _("After a delay")),
            ("sunrise", _("At sunrise")),
            ("sunset", _("At sunset")),
        ],
    )
    time = forms.TimeField(label=_("Time"), required=False, widget=forms.TimeInput({"type": "time"}))
    date = forms.DateField(label=_("Date (optional)"), required=False, widget=forms.DateInput({"type": "date"}))
    minutes = forms.IntegerField(label=_("Minutes from now"), required=False, min_value=1, max_value=FURTHEST // MINUTE)
    days = forms.MultipleChoiceField(
        label=_("Repeat on"),
        required=False,
        choices=[(day, dates.WEEKDAYS_ABBR[index]) for index, day in enumerate(WEEK)],
        widget=forms.CheckboxSelectMultiple,
    )

    def clean(self) -> None:
        needed = {"clock": "time", "delay": "minutes"}.get(self.cleaned_data.get("kind", ""))
        if needed and needed not in self.errors and self.cleaned_data[needed] is None:
            self.add_error(needed, self.fields[needed].error_messages["required"])

    @property
    def when(self) -> Json:
        """As `set_timer` takes it."""
        given = self.cleaned_data
        if given["kind"] == "delay":
            return {"in_seconds": given["minutes"] * 60}
        if given["kind"] != "clock":
            return {"at": given["kind"], "days": given["days"]}
        day = f"{given['date']}T" if given["date"] else ""
        return {"at": f"{day}{given['time']:%H:%M}", "days": given["days"]}


class TriggerForm(DraftForm):
    condition = forms.ChoiceField(label=_("When"))
    threshold = forms.FloatField(label=_("Value"), required=False)
    cool_down = forms.IntegerField(
        label=_("Cool-down (minutes)"),
        min_value=1,
        max_value=timedelta(weeks=1) // MINUTE,
        help_text=_("After it fires, it will not fire again for this long."),
    )

    def __init__(self, data: QueryDict | None, trigger: Trigger, home: Home, states: dict[str, State]) -> None:
        super().__init__(data, initial={"cool_down": trigger.cool_down // MINUTE})
        self.trigger = trigger
        self.offered: dict[str, tuple[str, Condition]] = {}
        rooms: dict[str, list[tuple[str, str]]] = {}
        for device in (each for each in home.devices if not each.infrared):
            watched = {trigger.reading: None} if device.id == trigger.device else {}
            for condition in conditions_for(watched | states.get(device.id, {})):
                self.offered[key := key_of(device.id, condition)] = (device.id, condition)
                rooms.setdefault(device.room or str(_("No room")), []).append((key, condition.describe(device.name)))
        self.fields["condition"].choices = [("", _("Choose…")), *rooms.items()]  # type: ignore[attr-defined]
        if trigger.pk:
            self.initial["condition"] = key_of(trigger.device, condition_of(trigger))
            self.initial["threshold"] = None if trigger.comparison == Comparison.BECOMES else trigger.value

    def clean(self) -> None:
        if self.errors:
            return
        trigger, given = self.trigger, self.cleaned_data
        trigger.device, condition = self.offered[given["condition"]]
        trigger.reading, trigger.comparison = condition.reading, condition.comparison
        trigger.value = given["threshold"] if condition.value is None else condition.value
        trigger.cool_down = given["cool_down"] * MINUTE
        if trigger.value is None:
            self.add_error("threshold", self.fields["threshold"].error_messages["required"])


def condition_of(trigger: Trigger) -> Condition:
    return Condition(trigger.reading, trigger.comparison, trigger.value)


def key_of(device_id: str, condition: Condition) -> str:
    """The style sheet shows the Value field for keys that end in "above" or "below"."""
    ending = condition.value if condition.comparison == Comparison.BECOMES else condition.comparison
    return f"{device_id}:{condition.reading}:{ending}"
