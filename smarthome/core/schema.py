"""Keeping the database's tables in step with the code."""

import fcntl
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

MIGRATION_LOCK = int.from_bytes(b"smarthom")  # PostgreSQL names its advisory locks by number


def bring_up_to_date() -> None:
    try:
        with one_at_a_time():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                if executor.loader.applied_migrations and connection.vendor == "sqlite":
                    copy_sqlite(connection.settings_dict["NAME"], backup_path("before-migration", ".sqlite3"))
                call_command("migrate", verbosity=0, interactive=False)
    except (DatabaseError, sqlite3.Error) as error:
        raise ImproperlyConfigured(f"{database_name()}: {error}") from None


def database_name() -> str:
    return str(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else "DATABASE_URL"


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Servers and commands that start together would each try to make the same tables."""
    if connection.vendor == "sqlite":
        with (settings.DATA_DIR / "migration.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


def backup_path(occasion: str, suffix: str) -> Path:
    folder = Path(settings.DATA_DIR, "backups")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{occasion}-{timezone.now():%Y%m%d-%H%M%S-%f}{suffix}"


def copy_sqlite(source: Path, target: Path) -> None:
    """One consistent copy, in one transaction, while either database is in use."""
    with closing(sqlite3.connect(source, timeout=60)) as old, closing(sqlite3.connect(target, timeout=60)) as new:
        old.backup(new)
