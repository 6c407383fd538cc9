import socket
from argparse import ArgumentParser
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connections
from django.urls import get_resolver

from smarthome.accounts.invitations import first_owner_link
from smarthome.actions.registry import check_functions
from smarthome.core.limits import REQUEST_BYTES
from smarthome.core.schema import bring_up_to_date


class Command(BaseCommand):
    help = "Set up the database and serve. This is the default command."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")

    def handle(self, *args: Any, port: int, host: str, **options: Any) -> None:
        check_functions()
        bring_up_to_date()
        listener = listen(host, port)
        address = settings.PUBLIC_URL or f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.stdout.write(f"Smarthome is at {address}/")
        if link := first_owner_link():
            self.stdout.write(f"Open this link to create the owner. It works once:\n\n    {address}{link}\n")
        self.stdout.flush()
        connections.close_all()
        get_resolver().url_patterns  # noqa: B018  # import the views now, and not during somebody's request
        config = uvicorn.Config(
            "smarthome.asgi:application",
            lifespan="on",
            log_config=None,
            access_log=False,  # invitation and webhook paths are secrets
            server_header=False,
            ws_max_size=REQUEST_BYTES,
            ws_per_message_deflate=False,  # it costs memory for every socket
            timeout_graceful_shutdown=10,
        )
        uvicorn.Server(config).run(sockets=[listener])


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), backlog=2048)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port} ({error}). Choose another port with --port.") from None
