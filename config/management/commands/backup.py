import signal
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.template.defaultfilters import filesizeformat

from annotation.backups.backing_up import back_up
from annotation.backups.turns import installation_in_use
from annotation.management.base import MiwakeCommand
from annotation.messages import Refusal


class Command(MiwakeCommand):
    help = "Writes everything, models and the secret key included, to one new file. Work can go on meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a new name, such as miwake-2027-01.zip")

    @contextmanager
    def prepared(self) -> Iterator[None]:
        """Without migrating, so that a backup before an upgrade is of the data as it was."""
        with installation_in_use():
            yield

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if file == Path("-"):
            raise Refusal("A backup cannot go to standard output. Name a new file.")
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        manifest = back_up(file, self.show_progress)
        self.end_progress()
        for name in manifest.missing:
            self.stderr.write(f"The stored file {name} is lost, so the backup lacks it.")
        self.stdout.write(f"Backed up to {file} ({filesizeformat(file.stat().st_size)}): {manifest}.")
