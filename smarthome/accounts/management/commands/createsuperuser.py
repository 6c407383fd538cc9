from typing import Any

from django.core.management import BaseCommand, CommandError


class Command(BaseCommand):
    help = "Not used: Django's superuser would have no household and no rights here."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        raise CommandError("Smarthome has no superuser. To add an operator, run: adduser NAME --role owner")
