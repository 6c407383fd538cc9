import asyncio
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from smarthome.accounts.households import first_household
from smarthome.accounts.models import Household
from smarthome.homes.snapshots import Snapshot, snapshot_of
from smarthome.server import doctor
from smarthome.server.options import add_network_options


class Command(BaseCommand):
    help = "Check the database, credentials, clock and quota, and say what to change. Exits with 1 on a fault."
    requires_system_checks = []
    faults = 0

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--all-households", action="store_true", help="and not only the first")
        add_network_options(parser)

    def handle(self, *args: Any, all_households: bool, **options: Any) -> None:
        self.tell(database := doctor.database())
        self.tell(*doctor.this_machine())
        if database.level == "ok":
            with asyncio.Runner() as runner:  # one loop, since SDK clients belong to the one that made them
                for household in Household.objects.order_by("pk") if all_households else [first_household()]:
                    self.stdout.write(f"\nHousehold {household.name!r}")
                    snapshot = snapshot_of(household)
                    self.tell(*doctor.stored_state(snapshot))
                    runner.run(self.try_services(snapshot))
        if self.faults:
            raise CommandError(f"Faults found: {self.faults}.")

    async def try_services(self, snapshot: Snapshot) -> None:
        async for finding in doctor.services(snapshot):
            self.tell(finding)

    def tell(self, *findings: doctor.Finding) -> None:
        for finding in findings:
            self.faults += finding.level == "FAULT"
            self.stdout.write(f"{finding.level:5}  {finding.topic}: {finding.text}")
