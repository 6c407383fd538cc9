"""News for open pages, on whichever worker they are connected to."""

import logging

from channels.layers import get_channel_layer

log = logging.getLogger(__name__)


def household_group(household_id: int) -> str:
    return f"household.{household_id}"


def person_group(person_id: int) -> str:
    return f"person.{person_id}"


async def publish(group: str, kind: str, **details: object) -> None:
    """Pages catch up when they reconnect, so news that cannot be sent must not fail the work that it reports."""
    try:
        await get_channel_layer().group_send(group, {"type": kind, **details})
    except Exception as error:
        log.warning("Could not publish %s: %s", kind, type(error).__name__)
