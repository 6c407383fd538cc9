"""Copying the whole database out, and back in, while it is in use."""

import os
import sqlite3
import subprocess
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from django.core.management import CommandError
from django.db import connection

from smarthome.core.schema import backup_path, copy_sqlite


def dump(target: Path) -> None:
    if connection.vendor == "sqlite":
        copy_sqlite(sqlite_file(), target)
    else:
        run_client("pg_dump", "--no-owner", "--no-privileges", "--file", str(target))


def load(source: Path, afterwards: Sequence[str]) -> None:
    """Replace everything in one transaction. No worker sees the old data before the SQL `afterwards` has run."""
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(source)) as staged:
            staged.executescript(";".join(afterwards))
        copy_sqlite(source, sqlite_file())
        return
    # Tables that are newer than the dump must go too, or migrating would meet them.
    tables = ", ".join(map(connection.ops.quote_name, connection.introspection.table_names()))
    drop = ["--command", f"DROP TABLE {tables} CASCADE"] if tables else []
    rest = ["--file", str(source), "--command", ";".join(["RESET search_path", *afterwards])]
    run_client("psql", "--no-psqlrc", "--single-transaction", "--set", "ON_ERROR_STOP=1", *drop, *rest)


def sqlite_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def damage() -> str | None:
    """What SQLite finds wrong with its own file. PostgreSQL looks after its own."""
    if connection.vendor != "sqlite":
        return None
    try:
        with closing(sqlite3.connect(sqlite_file(), timeout=60)) as database:
            (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.OperationalError:
        raise  # locked, or the disk is full: no reason to give the file up
    except sqlite3.DatabaseError as error:
        verdict = error
    return None if verdict == "ok" else str(verdict)


def set_damaged_file_aside() -> Path:
    connection.close()
    folder = backup_path("damaged", "")
    folder.mkdir()
    for path in list(sqlite_file().parent.glob(f"{sqlite_file().name}*")):
        path.replace(folder / path.name)
    return folder


def run_client(program: str, *arguments: str) -> None:
    # The password travels in the environment, where other users cannot see it.
    (_, *address), secrets = connection.client.settings_to_cmd_args_env(connection.settings_dict, [])
    try:
        command = [program, "--no-password", *arguments, *address]
        done = subprocess.run(command, env=os.environ | (secrets or {}), capture_output=True, text=True)
    except FileNotFoundError:
        raise CommandError(f"{program} was not found. Install PostgreSQL's client (postgresql-client).") from None
    if done.returncode:
        raise CommandError(f"{program} failed: {done.stderr.strip()}")
