from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from smarthome.server.backups import restore


class Command(BaseCommand):
    help = "Go back to a backup, keeping a copy of what it replaces. A running server starts again by itself."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", type=Path, help="a file that `backup` wrote")

    def handle(self, *args: Any, source: Path, **options: Any) -> None:
        self.stdout.write("\n".join([f"Restored {source}. Everyone must log in again.", *restore(source)]))
