"""What all of Miwake's commands share."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error, connection

from annotation.backups.turns import installation_in_use
from annotation.backups.upgrading import prepare_database
from annotation.management.terminal import Terminal
from annotation.messages import Message, Refusal
from annotation.models.jobs import minutes_left
from annotation.outages import outage_behind


def _one_line(error: Exception) -> str:
    cause = " ".join(str(error).split())
    if isinstance(error, Error) and connection.vendor == "postgresql" and connection.connection is None:
        return f"Cannot open the database of DATABASE_URL: {cause}"
    outage = None if isinstance(error, Refusal) else outage_behind(error)
    return f"{outage.message} ({cause})" if outage else cause


class MiwakeCommand(BaseCommand):
    """Prepares the data folder first, and reports a failure in one line."""

    requires_system_checks = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }
    _shown: tuple[str, int | None] = ("", None)

    def execute(self, *args: Any, **options: Any) -> str | None:
        self.stdout, self.stderr = Terminal(sys.stdout), Terminal(sys.stderr)
        self._started = time.monotonic()
        try:
            with self.prepared():
                return super().execute(*args, **options)
        except BrokenPipeError:
            # The reader, such as `head`, has all it wants. Python would complain when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except FileNotFoundError as error:
            raise CommandError(f"There is no file or folder “{error.filename}”.") from error
        except (Refusal, OSError, Error) as error:
            raise CommandError(_one_line(error)) from error
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None

    @contextmanager
    def prepared(self) -> Iterator[None]:
        with installation_in_use():
            prepare_database()
            yield

    def show_progress(self, fraction: float, step: Message) -> None:
        """A watcher for `jobs.run_now`: one line a step, redrawn on a terminal."""
        left = minutes_left(time.monotonic() - self._started, fraction)
        line = f"{fraction:4.0%} {step}" + (f" (about {left} min left)" if left else "")
        if self.stderr.isatty():
            self.stderr.write(f"\x1b[K{line}", ending="\r")
        elif (step.template, left) != self._shown:
            self.stderr.write(line)
        self._shown = step.template, left

    def end_progress(self) -> None:
        if self.stderr.isatty():
            self.stderr.write("\x1b[K", ending="")
