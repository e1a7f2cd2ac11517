"""Putting an archive in the place of an installation: all of it, or nothing."""

import os
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.template.defaultfilters import filesizeformat

from annotation.backups.archive import FILES, KEY, TABLES, Archive, Manifest, open_archive
from annotation.backups.loading import load
from annotation.backups.replacing import holds_data, ids_given, new_database
from annotation.backups.stored_files import stored_files
from annotation.backups.turns import installation_alone, turn_to_migrate
from annotation.backups.upgrading import discard_copies, require_known
from annotation.jobs import MAX_MISSED_BEATS, Watcher
from annotation.messages import Message, Refusal
from annotation.models import Job

# SQLite's file with its indexes, as a multiple of the rows' JSON. It errs on the large side.
GROWTH = 2


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    # By column: how many values had a character replaced that PostgreSQL cannot hold.
    changed: Counter[str]


def check_backup(path: Path) -> Manifest:
    """Reads all of it, and touches nothing."""
    with open_archive(path) as archive:
        require_known(archive.manifest.migrations, MigrationLoader(None))
        archive.verify()
        return archive.manifest


def restore(path: Path, key_file: Path | None, replace: bool, watcher: Watcher) -> Restored:
    """`key_file` is None where the secret key comes from the environment."""
    with open_archive(path) as archive, installation_alone(), turn_to_migrate():
        require_known(archive.manifest.migrations, MigrationLoader(None))
        if not replace and (holds_data() or (archive.key != settings.SECRET_KEY and _key_in_use())):
            raise Refusal(
                "This installation already has accounts or projects. To discard them all, add --replace."
            )
        if key_file is None and archive.key != settings.SECRET_KEY:
            raise Refusal(
                "MIWAKE_SECRET_KEY is not the backup's key, on which pseudonyms and erasures rest. "
                "Unset it, or set it to the content of “%(member)s” in the backup, which is a ZIP file.",
                member=KEY,
            )
        _require_room(archive)
        watcher(0, Message("Checking the backup"))
        archive.verify()
        given = ids_given()
        with _new_key(key_file, archive.key), _new_files(archive, watcher), new_database():
            changed = load(archive, given, watcher)
            # Their processes are gone, so the first sweep may start them again, or end them.
            Job.objects.filter(state=Job.State.RUNNING).update(missed_beats=MAX_MISSED_BEATS)
        if replace:
            for name in set(stored_files()).difference(archive.manifest.files):
                default_storage.delete(name)
            # Their files and their key may be gone.
            discard_copies()
        return Restored(archive.manifest, changed)


def _key_in_use() -> bool:
    """The database is empty, but the data folder belongs to an installation on another one."""
    return any(stored_files()) or (
        connection.vendor != "sqlite" and any(settings.DATA_DIR.glob("miwake.sqlite3"))
    )


def _require_room(archive: Archive) -> None:
    """Of the disks that this machine can see."""
    needs: dict[Path, int] = {}
    if connection.vendor == "sqlite":
        needs[Path(connection.settings_dict["NAME"]).parent] = GROWTH * archive.size(TABLES)
    if isinstance(default_storage, FileSystemStorage):
        store = Path(default_storage.location, "runs")
        needs.setdefault(folder := next(each for each in store.parents if each.exists()), 0)
        needs[folder] += archive.size(FILES)
    for folder in needs:
        needed = sum(size for other, size in needs.items() if other.stat().st_dev == folder.stat().st_dev)
        if needed > (free := shutil.disk_usage(folder).free):
            raise Refusal(
                "Restoring needs %(needed)s in %(folder)s, but only %(free)s is free.",
                needed=filesizeformat(needed),
                folder=str(folder),
                free=filesizeformat(free),
            )


@contextmanager
def _new_key(path: Path | None, key: str) -> Iterator[None]:
    """Written beforehand, so that a full disk cannot part the new database from its key."""
    if path is None:
        yield
        return
    draft = path.with_suffix(".partial")
    try:
        draft.touch(mode=0o600)
        with draft.open("wb", buffering=0) as file:
            file.write(key.encode())
            os.fsync(file.fileno())
        yield
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _new_files(archive: Archive, watcher: Watcher) -> Iterator[None]:
    """No name is used twice, so they stand beside the present ones. One with other content is damaged."""
    watcher(0, Message("Copying models and uploads"))
    broken = []
    with ExitStack() as undo:
        for name in archive.manifest.files:
            if not default_storage.exists(name):
                undo.callback(default_storage.delete, name)
                _store(archive, name)
            elif _checksum(name) != archive.members.getinfo(FILES + name).CRC:
                broken.append(name)
        yield
        undo.pop_all()
    for name in broken:
        default_storage.delete(name)
        _store(archive, name)


def _store(archive: Archive, name: str) -> None:
    with archive.members.open(FILES + name) as member:
        content = File(member, name)
        content.size = archive.members.getinfo(FILES + name).file_size
        default_storage.save(name, content)


def _checksum(name: str) -> int:
    checksum = 0
    with default_storage.open(name) as file:
        for chunk in file.chunks():
            checksum = crc32(chunk, checksum)
    return checksum
