"""SQLite's writers take turns, so a second server on one folder would only slow the first."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError
from django.db import connection


@contextmanager
def sole_server(url: str) -> Iterator[None]:
    """The system lets go of the lock however the server ends. Any number may share PostgreSQL."""
    if connection.vendor != "sqlite":
        yield
        return
    # A file of its own, since Windows cannot read a locked one.
    note, who = settings.DATA_DIR / "serve.txt", ""
    with (settings.DATA_DIR / "serve.lock").open("ab") as lock:
        if not locks.lock(lock, locks.LOCK_EX | locks.LOCK_NB):
            with suppress(OSError):
                who = note.read_text(encoding="utf-8")
            raise CommandError(
                f"Miwake is already serving the data in {settings.DATA_DIR}{who}. "
                "Use that one, stop it, or set MIWAKE_DATA_DIR to another folder."
            )
        # A server must start on a full disk too.
        with suppress(OSError):
            note.write_text(f" at {url} (process {os.getpid()})", encoding="utf-8")
        yield
