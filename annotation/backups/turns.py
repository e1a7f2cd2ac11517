"""Which process may change the shape of the database, or replace it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.files import locks
from django.db import DatabaseError, connection

from annotation.backups.tables import ask
from annotation.messages import Refusal

# "miwake" in ASCII. An advisory lock holds within one database.
ADVISORY_KEY = 0x6D6977616B65
# PostgreSQL lists a connection for a moment after its program has ended.
LEAVING_SECONDS = 3
_OTHERS = """
    SELECT 1 FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND pid <> pg_backend_pid()
        AND backend_type = 'client backend'
"""


@contextmanager
def installation_in_use() -> Iterator[None]:
    """Every command holds this. One that waited for a restore would go on with the old secret key."""
    with (settings.DATA_DIR / "in-use.lock").open("a+b") as lock:
        if not locks.lock(lock, locks.LOCK_SH | locks.LOCK_NB):
            raise Refusal("A backup is being restored. Try again when that has finished.")
        yield


@contextmanager
def installation_alone() -> Iterator[None]:
    """Refuses if a server, a worker or a command is running, here or on another host."""
    with (settings.DATA_DIR / "in-use.lock").open("a+b") as lock:
        if not locks.lock(lock, locks.LOCK_EX | locks.LOCK_NB) or _others_connected():
            raise Refusal(
                "This installation is in use. Stop its servers, its workers and whatever else has its "
                "database open, and try again."
            )
        yield


def _others_connected() -> bool:
    deadline = time.monotonic() + LEAVING_SECONDS
    while connection.vendor == "postgresql" and ask(_OTHERS):
        if time.monotonic() > deadline:
            return True
        time.sleep(0.1)
    return False


@contextmanager
def turn_to_migrate() -> Iterator[None]:
    """Hosts that share PostgreSQL share no folder, so there the database itself keeps the lock."""
    if connection.vendor == "sqlite":
        with (settings.DATA_DIR / "migrate.lock").open("wb") as lock:
            locks.lock(lock, locks.LOCK_EX)
            yield
        return
    ask("SELECT pg_advisory_lock(%s)", ADVISORY_KEY)
    try:
        yield
    finally:
        # A connection that has broken has let go already.
        with suppress(DatabaseError):
            ask("SELECT pg_advisory_unlock(%s)", ADVISORY_KEY)
