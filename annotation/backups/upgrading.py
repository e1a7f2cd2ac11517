"""Bringing the database up to this version, and the copies of SQLite's file that allow going back."""

import os
import sqlite3
import sys
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from annotation.backups.first_tables import create_tables
from annotation.backups.turns import turn_to_migrate
from annotation.messages import Refusal

KEPT_COPIES = 3


def prepare_database() -> None:
    """Create or migrate it, one process at a time."""
    with turn_to_migrate():
        create_tables()
        executor = MigrationExecutor(connection)
        applied = executor.loader.applied_migrations
        require_known(applied, executor.loader)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if applied and connection.vendor == "sqlite":
                copy = _keep_copy(len(applied))
                print(f"Upgrading the database. A copy of it as it was is at {copy}", file=sys.stderr)
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def require_known(migrations: Iterable[tuple[str, str]], loader: MigrationLoader) -> None:
    if set(migrations) - set(loader.disk_migrations):
        raise Refusal("This data was stored by a newer Miwake. Upgrade Miwake to open it.")


def copies() -> list[Path]:
    """Oldest first."""
    return sorted(_folder().glob("miwake-*.sqlite3"))


def discard_copies() -> None:
    for copy in _folder().glob("miwake-*"):
        copy.unlink(missing_ok=True)


def _folder() -> Path:
    return settings.DATA_DIR / "before-upgrade"


def _keep_copy(migrations: int) -> Path:
    draft, ending = _folder() / "miwake-partial", f"-m{migrations}.sqlite3"
    copy = _folder() / f"miwake-{timezone.now():%Y%m%dT%H%M%SZ}{ending}"
    try:
        _folder().mkdir(mode=0o700, exist_ok=True)
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        with closing(sqlite3.connect(draft)) as target:
            target.execute("PRAGMA journal_mode=OFF")
            connection.connection.backup(target)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(copy)
    except (OSError, sqlite3.Error) as error:
        with suppress(OSError):
            draft.unlink()
        raise Refusal(
            "The database was not upgraded, because no copy of it could be kept in %(folder)s: %(cause)s",
            folder=str(_folder()),
            cause=str(error),
        ) from error
    # One copy of each state, or a failing upgrade that is tried again and again would push out the good one.
    earlier = [each for each in copies() if each != copy]
    others = [each for each in earlier if not each.name.endswith(ending)]
    for each in set(earlier) - set(others[1 - KEPT_COPIES :]):
        each.unlink()
    return copy
