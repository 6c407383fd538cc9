"""The `smarthome` command, which is also manage.py."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from smarthome.server.options import as_variables


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "smarthome.settings")
    os.umask(0o077)  # whatever we write may hold conversations or keys
    program, *arguments = sys.argv
    if not arguments or (arguments[0].startswith("--") and arguments[0] not in ("--help", "--version")):
        arguments.insert(0, "serve")
    if arguments[0] in ("serve", "doctor"):
        os.environ.update(as_variables(arguments))
    try:
        # Django hides a fault in the settings behind "Unknown command", so meet it here first.
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
        execute_from_command_line([program, *arguments])
    except ImproperlyConfigured as error:
        sys.exit(f"Smarthome cannot start: {error}")
