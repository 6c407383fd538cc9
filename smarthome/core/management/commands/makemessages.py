import re
from argparse import ArgumentParser
from pathlib import Path

from django.core.management.commands import makemessages


class Command(makemessages.Command):
    """Django's command, taught about `note()` and set to write a file whose diffs show only wording."""

    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=note"]
    msgmerge_options = [*makemessages.Command.msgmerge_options, "--no-fuzzy-matching"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)  # type: ignore[arg-type]
        parser.set_defaults(
            all=True, no_location=True, no_obsolete=True, no_wrap=True, ignore_patterns=["tests", "benchmark", "docs"]
        )

    def write_po_file(self, potfile: str, locale: str) -> None:
        super().write_po_file(potfile, locale)
        path = Path(potfile).parent / locale / "LC_MESSAGES" / f"{self.domain}.po"
        undated = re.sub(r'(?m)^"(POT-Creation-Date|Report-Msgid-Bugs-To):.*\n', "", path.read_text(encoding="utf-8"))
        path.write_text(undated, encoding="utf-8")
