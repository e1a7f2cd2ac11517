"""Writing one moment of an installation to an archive, while work goes on."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import orjson
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone

from annotation.backups.archive import BLOCK_BYTES, FILES, KEY, MANIFEST, Manifest, Table, table_member
from annotation.backups.stored_files import named_files
from annotation.backups.tables import ask, last_id, tables_of
from annotation.backups.upgrading import require_known
from annotation.backups.values import to_archive
from annotation.jobs import Watcher
from annotation.messages import Message, Refusal

BATCH_ROWS = 500
# A session that has been ended since must not come back, and a pulse would tell of a worker that is gone.
LEFT_EMPTY = ("django_session", "annotation_pulse")
# A file goes a moment before the row that names it.
SETTLE_SECONDS = 1


class _Gone(Exception):
    """Files that the snapshot names. They were deleted since it began, or were lost long ago."""


def back_up(path: Path, watcher: Watcher) -> Manifest:
    """It only reads, and takes the database as it is: with or without this version's migrations."""
    lost: set[str] = set()
    with _whole_file(path) as file:
        while True:
            file.seek(0)
            file.truncate()
            try:
                with _snapshot(), ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as members:
                    return _write(members, lost, watcher)
            except _Gone as gone:
                # A later snapshot names only those that were lost.
                lost.update(gone.args)
                time.sleep(SETTLE_SECONDS)


def _write(members: ZipFile, lost: set[str], watcher: Watcher) -> Manifest:
    loader, created = MigrationLoader(connection), timezone.now()
    applied = sorted(loader.applied_migrations)
    require_known(applied, loader)
    if not any(app == "annotation" for app, _ in applied):
        raise Refusal("There is no data to back up. Check MIWAKE_DATA_DIR and DATABASE_URL.")
    apps = loader.project_state([each for each in applied if each in loader.graph.nodes]).apps
    names = named_files(apps)
    missing = {name for name in names if not default_storage.exists(name)}
    if missing - lost:
        raise _Gone(*missing)
    # First, because only the files can change under the snapshot.
    watcher(0, Message("Copying models and uploads"))
    files = sorted(names - missing)
    for name in files:
        _write_file(members, name)
    models = tables_of(apps)
    total = 1 + sum(model._base_manager.count() for model in models.values())
    tables, done = {}, 0
    for name, model in models.items():
        rows = 0
        with members.open(table_member(name), "w", force_zip64=True) as member:
            for lines in _lines(model) if name not in LEFT_EMPTY else ():
                member.write(b"\n".join(lines) + b"\n")
                rows += len(lines)
                watcher((done + rows) / total, Message("Copying the database"))
        done += rows
        tables[name] = Table([str(field.column) for field in model._meta.local_fields], rows, last_id(model))
    manifest = Manifest(
        version("miwake"), created.isoformat(timespec="seconds"), applied, tables, files, sorted(missing)
    )
    members.writestr(KEY, settings.SECRET_KEY)
    members.writestr(MANIFEST, manifest.to_bytes())
    return manifest


def _write_file(members: ZipFile, name: str) -> None:
    try:
        stored = default_storage.open(name)
    except FileNotFoundError:
        if default_storage.exists(name):
            raise
        raise _Gone(name) from None
    with stored, members.open(FILES + name, "w", force_zip64=True) as member:
        shutil.copyfileobj(stored, member, BLOCK_BYTES)


def _lines(model: type[Model]) -> Iterator[list[bytes]]:
    quote, fields = connection.ops.quote_name, model._meta.local_fields
    listed = ", ".join(quote(str(field.column)) for field in fields)
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {listed} FROM {quote(model._meta.db_table)}")
        while rows := cursor.fetchmany(BATCH_ROWS):
            columns = map(to_archive, fields, zip(*rows, strict=True))
            yield list(map(orjson.dumps, zip(*columns, strict=True)))


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.vendor == "sqlite":
        # Django's own transaction would be IMMEDIATE, and keep every writer waiting.
        ask("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.connection.rollback()
    else:
        with transaction.atomic():
            ask("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


@contextmanager
def _whole_file(path: Path) -> Iterator[IO[bytes]]:
    """Only its owner can read it, and it has its name only once all of it is on the disk."""
    taken = Refusal("“%(file)s” already exists. Name a new file.", file=str(path))
    if os.path.lexists(path):
        raise taken
    path.parent.stat()
    handle, draft = tempfile.mkstemp(".partial", f"{path.name[:50]}.", path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        # Renaming would replace a file that has come meanwhile, and a USB stick has no hard links.
        try:
            path.touch(mode=0o600, exist_ok=False)
        except FileExistsError:
            raise taken from None
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
