"""An empty database that takes the place of the present one, if all goes well."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from django.apps import apps
from django.db import DatabaseError, connection, transaction

from annotation.backups.tables import ask, last_id, tables_of

# `auth_user` would be another Django site's.
TELLING_TABLES = ("annotation_user", "annotation_project", "auth_user")


def holds_data() -> bool:
    """A SQLite file that cannot be read counts as data: it may still be rescued."""
    try:
        tables = set(connection.introspection.table_names()).intersection(TELLING_TABLES)
        return any(ask(f"SELECT 1 FROM {table} LIMIT 1") for table in tables)
    except DatabaseError:
        if connection.vendor != "sqlite":
            raise
        return True


def ids_given() -> dict[str, int]:
    """The last of each table, as far as the present database can be read."""
    given = {}
    with suppress(DatabaseError):
        present = connection.introspection.table_names()
        given = {name: last_id(model) for name, model in tables_of(apps).items() if name in present}
    return given


def new_database() -> AbstractContextManager[None]:
    """Inside, Django's connection leads to it."""
    return _new_file() if connection.vendor == "sqlite" else _new_tables()


@contextmanager
def _new_tables() -> Iterator[None]:
    own = ("annotation_", "modeling_", "auth_", "django_")
    with transaction.atomic():
        for table in connection.introspection.table_names():
            if table.startswith(own):
                ask(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)} CASCADE")
        yield


@contextmanager
def _new_file() -> Iterator[None]:
    usual = connection.settings_dict
    path = Path(usual["NAME"])
    draft = path.with_name(f"{path.name}.partial")
    # Closing the last connection moves the log into the file, which is then whole by itself.
    connection.close()
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    # Nobody reads the draft, and a failure discards it, so it needs no journal on the disk.
    hasty = "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF; PRAGMA cache_size=-64000"
    connection.settings_dict = {**usual, "NAME": draft, "OPTIONS": {"init_command": hasty}}
    try:
        yield
        ask("PRAGMA journal_mode=WAL")
        connection.close()
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        # What is left of a damaged database's log would be played into the new one.
        for ending in ("-wal", "-shm"):
            Path(f"{path}{ending}").unlink(missing_ok=True)
        draft.replace(path)
    finally:
        with suppress(DatabaseError):
            connection.close()
        connection.settings_dict = usual
        draft.unlink(missing_ok=True)
