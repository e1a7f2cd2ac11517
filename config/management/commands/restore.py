import os
import signal
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings

from annotation.backups.restoring import check_backup, restore
from annotation.management.base import MiwakeCommand
from config.data_folder import KEY_FILE


class Command(MiwakeCommand):
    help = (
        "Checks a backup, and restores it into SQLite or PostgreSQL. Stop the server and the workers first."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a file that `miwake backup` wrote")
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--replace", action="store_true", help="discard all that this installation holds")
        choice.add_argument(
            "--check", action="store_true", help="only read the backup, to see that it is whole"
        )

    @contextmanager
    def prepared(self) -> Iterator[None]:
        """The present database may be damaged, or from a newer Miwake."""
        yield

    def handle(self, *args: Any, file: Path, replace: bool, check: bool, **options: Any) -> None:
        if check:
            manifest = check_backup(file)
            self.stdout.write(f"The backup of {manifest.created} is whole: {manifest}.")
            return
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        key_file = None if os.environ.get("MIWAKE_SECRET_KEY") else settings.DATA_DIR / KEY_FILE
        restored = restore(file, key_file, replace, self.show_progress)
        self.end_progress()
        for column, count in restored.changed.items():
            self.stderr.write(
                f"Values of {column} with a character that PostgreSQL cannot hold, now U+FFFD: {count}."
            )
        for name in restored.manifest.missing:
            self.stderr.write(f"The stored file {name} was lost before the backup was made.")
        self.stdout.write(f"Restored the backup of {restored.manifest.created}: {restored.manifest}.")
