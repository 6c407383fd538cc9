"""What a trigger can watch for, and how that is put into words."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from devctl.devices import State
from smarthome.actions.wording import describe_state, figure
from smarthome.routines.models import Comparison

MEASURES = {
    "temperature": (gettext_lazy("temperature"), " °C"),
    "humidity": (gettext_lazy("humidity"), "%"),
    "co2": ("CO₂", " ppm"),
    "light_level": (gettext_lazy("light level"), ""),
    "watts": (gettext_lazy("power use"), " W"),
    "position": (gettext_lazy("opening"), "%"),
    "battery": (gettext_lazy("battery"), "%"),
}
STATES: dict[str, tuple[str | bool, ...]] = {
    "power": ("on", "off"),
    "door": ("open", "closed"),
    "lock": ("unlocked", "locked", "jammed"),
    "motion": (True, False),
    "leak": (True, False),
    "light": ("dim", "bright"),
    "activity": ("cleaning", "docked", "error"),
    "water_low": (True,),
    "online": (False,),
}


@dataclass(frozen=True)
class Condition:
    reading: str
    comparison: str
    value: float | str | bool | None = None  # none for a measure whose threshold is yet to be given

    def describe(self, device: str) -> str:
        if self.comparison == Comparison.BECOMES:
            return _("%(device)s: %(state)s") % {"device": device, "state": describe_state({self.reading: self.value})}
        measure, unit = MEASURES[self.reading]
        value = figure(self.value) if isinstance(self.value, float | int) else "…"
        above = self.comparison == Comparison.ABOVE
        text = (
            _("%(device)s: %(measure)s rises above %(value)s")
            if above
            else _("%(device)s: %(measure)s falls below %(value)s")
        )
        return text % {"device": device, "measure": measure, "value": value + unit}


def conditions_for(state: State) -> list[Condition]:
    """Those that a device which has reported `state` can meet."""
    sides = (Comparison.ABOVE, Comparison.BELOW)
    changes = [Condition(key, Comparison.BECOMES, value) for key in STATES if key in state for value in STATES[key]]
    return changes + [Condition(key, side) for key in MEASURES if key in state for side in sides]
