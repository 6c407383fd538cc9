"""Routines' names ride on the snapshot, so that a turn can use them without reaching the database."""

from smarthome.homes.snapshots import Snapshot


def routine_names(snapshot: Snapshot) -> list[str]:
    """The first call for a snapshot reads them. It is made as the snapshot loads, off the event loop."""
    return snapshot.once("routines", lambda: list(snapshot.household.routines.values_list("name", flat=True)))
