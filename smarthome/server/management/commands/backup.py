from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection

from smarthome.core.schema import backup_path
from smarthome.server.backups import back_up
from smarthome.server.dumps import sqlite_file


class Command(BaseCommand):
    help = "Write the database, the secret and your own functions to one file. The server may be running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("target", nargs="?", type=Path, help="a new file, or a folder (default: backups/)")

    def handle(self, *args: Any, target: Path | None, **options: Any) -> None:
        if connection.vendor == "sqlite" and not sqlite_file().exists():
            raise CommandError(f"There is nothing to back up in {settings.DATA_DIR}. Is SMARTHOME_DATA_DIR set?")
        if target is None or target.is_dir():
            usual = backup_path("smarthome", ".zip")
            target = (target or usual.parent) / usual.name
        if target.exists():
            raise CommandError(f"{target} is already there. Choose another name.")
        back_up(target)
        self.stdout.write(str(target))
