"""The `get_status` function."""

from django.utils import timezone

from devctl.devices import Device, Json
from devctl.targets import resolve
from smarthome.actions.handlers import Context
from smarthome.actions.steps import Step
from smarthome.homes.quota import Purpose
from smarthome.homes.readings import Reading, current_readings


async def get_status(context: Context, arguments: Json) -> list[Step]:
    devices = resolve(context.snapshot.home, arguments["devices"], None, arguments, context.room).devices
    doors = [each for each in devices if each.family in ("lock", "garage")]
    readings = await current_readings(context.snapshot, devices, Purpose.QUESTION, renew=devices, force=doors)
    return [report(device, readings[device.id]) for device in devices]


def report(device: Device, reading: Reading) -> Step:
    step = Step("get_status", "read", device.id, device.name, device.infrared, state=reading.state)
    if reading.failure and reading.read_at:
        step.age = int((timezone.now() - reading.read_at).total_seconds())
        step.end("read", reading.failure)
    elif reading.failure:
        step.state = {}
        step.end("failed", reading.failure)
    return step
