"""Where uploads, models and the other files of runs are kept."""

import json
import os
import secrets
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.files import File
from django.core.files.storage import FileSystemStorage

from config.data_folder import writable

UNFINISHED = ".part"


class FolderStore(FileSystemStorage):
    """A file appears whole or not at all, and is on the disk before any row names it."""

    def _save(self, name: str, content: File) -> str:
        draft = f"{name}.{secrets.token_hex(4)}{UNFINISHED}"
        try:
            super()._save(draft, content)  # type: ignore[misc]
            _sync(self.path(draft), os.O_RDWR)
            Path(self.path(draft)).replace(self.path(name))
        finally:
            self.delete(draft)
        # Windows cannot open a folder, and journals a rename by itself.
        for folder in Path(name).parents if os.name == "posix" else ():
            _sync(self.path(str(folder)), os.O_RDONLY)
        return name


def _sync(path: str, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def store_named(setting: str) -> dict[str, Any]:
    """An entry of Django's `STORAGES`, from a folder or from that entry as JSON."""
    if not setting.lstrip().startswith("{"):
        if "://" in setting:
            raise ImproperlyConfigured("MIWAKE_STORE is a folder, or a Django storage as JSON; not a URL.")
        options = {"location": writable(Path(setting), "MIWAKE_STORE")} if setting else {}
        return {"BACKEND": "config.store.FolderStore", "OPTIONS": options}
    try:
        entry = json.loads(setting)
        return {"BACKEND": entry["BACKEND"], "OPTIONS": entry.get("OPTIONS", {})}
    except (ValueError, KeyError):
        raise ImproperlyConfigured('MIWAKE_STORE must look like {"BACKEND": "…", "OPTIONS": {…}}.') from None
