from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from smarthome.accounts.households import first_household
from smarthome.accounts.models import Person, Role
from smarthome.core.schema import bring_up_to_date


class Command(BaseCommand):
    help = "Add a person to the first household."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", choices=Role.values, required=True)
        parser.add_argument("--no-password", action="store_true", help="for someone who will use only API tokens")

    def handle(self, *args: Any, name: str, role: str, no_password: bool, **options: Any) -> None:
        bring_up_to_date()
        person = Person(username=name, role=role, household=first_household())
        person.set_unusable_password()
        try:
            person.full_clean()
            if not no_password:
                validate_password(password := getpass(), person)
                person.set_password(password)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        person.save()
        self.stdout.write(f"Added {person.username} as {role}.")
