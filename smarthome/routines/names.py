from smarthome.homes.snapshots import Snapshot


def routine_names(snapshot: Snapshot) -> list[str]:
    return []
