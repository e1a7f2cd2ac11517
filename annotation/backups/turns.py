"""Which process may change the shape of the database, or replace it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.files import locks
from django.db import DatabaseError, connection

# "miwake" in ASCII. An advisory lock holds within one database.
ADVISORY_KEY = 0x6D6977616B65


@contextmanager
def turn_to_migrate() -> Iterator[None]:
    """Hosts that share PostgreSQL share no folder, so there the database itself keeps the lock."""
    if connection.vendor == "sqlite":
        with (settings.DATA_DIR / "migrate.lock").open("wb") as lock:
            locks.lock(lock, locks.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_KEY])
    try:
        yield
    finally:
        # A connection that has broken has let go already.
        with suppress(DatabaseError), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_KEY])
