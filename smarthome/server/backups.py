"""A backup is one zip file: the database, the secret, and the operator's own files from the data folder."""

import os
import sqlite3
import tempfile
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from pydantic import BaseModel, ValidationError

from smarthome.core.schema import backup_path, bring_up_to_date
from smarthome.server import dumps
from smarthome.server.running import restore_marker

OWN_FILES = (".env", "devctl.yaml", "funcdef/**/*.json", "**/*.py", "tls/*.pem")


class Manifest(BaseModel):
    database: str
    migrations: set[tuple[str, str]]


@contextmanager
def scratch_in(folder: Path, failure: str) -> Iterator[Path]:
    """On the disk where the result belongs, so that it can be moved into place whole."""
    try:
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as scratch:
            yield Path(scratch)
    except (OSError, sqlite3.Error, DatabaseError) as error:
        raise CommandError(f"{failure}: {getattr(error, 'strerror', None) or error}") from None


def own_files() -> set[Path]:
    """Relative to the data folder."""
    found = (path.relative_to(settings.DATA_DIR) for each in OWN_FILES for path in settings.DATA_DIR.glob(each))
    return {path for path in found if not any(part.startswith(".") for part in path.parent.parts)}


def back_up(target: Path, *, with_database: bool = True) -> None:
    with scratch_in(target.parent, f"Cannot write {target}") as scratch:
        with (scratch / "draft").open("wb") as draft:
            with ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
                if with_database:
                    add_database(archive, scratch / "database")
                archive.writestr("files/secret", settings.SECRET_KEY)
                for path in sorted(own_files()):
                    archive.write(settings.DATA_DIR / path, f"files/{path}")
            draft.flush()
            os.fsync(draft.fileno())
        (scratch / "draft").replace(target)


def add_database(archive: ZipFile, scratch: Path) -> None:
    applied = set(MigrationRecorder(connection).applied_migrations())
    dumps.dump(scratch)
    archive.write(scratch, "database")
    archive.writestr("manifest.json", Manifest(database=connection.vendor, migrations=applied).model_dump_json())


def restore(source: Path) -> list[str]:
    """Return what the operator should know. Nothing changes until the backup has been read whole."""
    with scratch_in(settings.DATA_DIR, f"Cannot restore {source}") as scratch:
        unpack(source, scratch)
        remarks = [f"What it replaced is kept in {keep_what_is_here()}."]
        dumps.load(scratch / "database", undoing_what_must_not_return())
        remarks += put_back(scratch / "files")
        bring_up_to_date()
        restore_marker().touch()
    return remarks


def unpack(source: Path, scratch: Path) -> None:
    try:
        with ZipFile(source) as archive:
            manifest = Manifest.model_validate_json(archive.read("manifest.json"))
            archive.extractall(scratch, {"database", "files/secret", *archive.namelist()})
    except (BadZipFile, KeyError, ValidationError, EOFError, zlib.error):
        raise CommandError(f"{source} is damaged, or is not a file that `backup` wrote. Nothing was changed.") from None
    if manifest.database != connection.vendor:
        raise CommandError(f"{source} is a backup of {manifest.database}, but this server uses {connection.vendor}.")
    if manifest.migrations - set(MigrationLoader(None).disk_migrations):
        raise CommandError(f"{source} was made by a newer Smarthome. Upgrade first.")


def keep_what_is_here() -> Path:
    if dumps.damage():
        folder = dumps.set_damaged_file_aside()
        back_up(folder / "files.zip", with_database=False)
        return folder
    bring_up_to_date()  # so that even a new data folder leaves a backup that can be restored
    back_up(kept := backup_path("before-restore", ".zip"))
    return kept


def undoing_what_must_not_return() -> list[str]:
    """In SQL, since the backup may be older than today's models."""
    return [
        "UPDATE actions_call SET waits_until = NULL",  # it may have been approved since, and works only once
        "DELETE FROM routines_timer WHERE due <= CURRENT_TIMESTAMP AND days = '[]' AND NOT ending",  # or fired since
        "DELETE FROM django_session",  # it may have been ended since
        f"UPDATE accounts_household SET revision = '{uuid.uuid4().hex}'",  # no worker has a home cached under this
    ]


def put_back(files: Path) -> list[str]:
    remarks = []
    if settings.CONFIG.smarthome_secret not in ("", (files / "secret").read_text()):
        remarks.append(f"SMARTHOME_SECRET is not this backup's secret. Set it from {settings.DATA_DIR / 'secret'}.")
    wanted = {path.relative_to(files) for path in files.rglob("*") if path.is_file()}
    if (settings.DATA_DIR / ".env").exists() and Path(".env") in wanted:
        wanted.remove(Path(".env"))  # the backup's may name another database than the one just restored
        remarks.append("The data folder's .env was left as it is.")
    # Definitions that are left over would not match devctl.yaml, and so would stop the server.
    for path in own_files() - wanted:
        if path.parts[0] in ("devctl.yaml", "funcdef"):
            (settings.DATA_DIR / path).unlink()
    for path in wanted:
        (settings.DATA_DIR / path).parent.mkdir(parents=True, exist_ok=True)
        (files / path).replace(settings.DATA_DIR / path)
    return remarks
