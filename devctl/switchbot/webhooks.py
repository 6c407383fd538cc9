"""SwitchBot's change reports. They are unsigned, partial and sometimes lost, so they are only ever hints."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from devctl.devices import Device, Json, State
from devctl.switchbot.readings import read_state

PLAUSIBLE_MILLISECONDS = (1e12, 1e13)


@dataclass(frozen=True)
class Event:
    device_id: str  # folded; compare it with fold_id(device.id)
    sampled_at: datetime | None
    fields: Json = field(repr=False)

    def state(self, device: Device) -> State:
        """Read by the type that we know the device to be: the event's own can be missing or wrong."""
        return read_state(device, self.fields)


def fold_id(id: str) -> str:
    """An id as events are matched: no colons, upper case, and the same for both channels of a relay."""
    return (id[:-2] if id.endswith((":1", ":2")) else id).replace(":", "").strip().upper()


def read_event(payload: object) -> Event | None:
    if not isinstance(payload, dict) or not isinstance(payload.get("context"), dict):
        return None
    fields = payload | payload["context"]  # some vacuums put their state beside the context
    identifier = fields.get("deviceMac") or fields.get("deviceId")
    if (
        not isinstance(identifier, str)
        or not fold_id(identifier)
        or fields.get("eventType") not in (None, "changeReport")
    ):
        return None
    return Event(fold_id(identifier), _moment(fields.get("timeOfSample")), fields)


def _moment(milliseconds: object) -> datetime | None:
    earliest, latest = PLAUSIBLE_MILLISECONDS
    if isinstance(milliseconds, int | float) and earliest <= milliseconds < latest:
        return datetime.fromtimestamp(milliseconds / 1000, UTC)
    return None
