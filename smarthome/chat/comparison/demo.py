"""The demo home as it is shipped, for a household that may have a real one, or may have rearranged the demo."""

from dataclasses import replace
from uuid import uuid4

from devctl.switchbot.client import SwitchBot
from devctl.targets import Home
from smarthome.accounts.actors import Actor
from smarthome.accounts.models import Household
from smarthome.actions.handlers import Context
from smarthome.core.database import database_step
from smarthome.homes.cloud import demo_cloud
from smarthome.homes.discovery import furnished, new_row
from smarthome.homes.snapshots import Snapshot, load_snapshot
from smarthome.routines.names import routine_names

NOBODY = 0  # no row has this key, so nothing is read from the database under it, and no reading is written


async def demo_context(actor: Actor) -> Context:
    """It has the household's models, and none of its devices, routines or own functions."""
    real = actor.household
    household = Household(pk=NOBODY, time_zone=real.time_zone, barred_providers=real.barred_providers)
    cloud = demo_cloud(NOBODY)
    listed = [*await cloud.ask(SwitchBot.devices), *await cloud.ask(SwitchBot.scenes)]
    snapshot = Snapshot(
        household=household,
        revision=household.revision,
        home=Home(row.as_device() for row in furnished([new_row(household, each) for each in listed])),
        credentials=(await load_snapshot(real)).credentials | {"switchbot": {}},
        is_demo=True,
        has_a_door=True,
        needs_sync=False,
    )
    await database_step(routine_names)(snapshot)  # there are none, but only this thread may look
    return Context(replace(actor, household=household), snapshot, uuid4())
