"""A storage that behaves like an object store: it has no paths and no folders, and a name overwrites."""

import io
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime

from django.core.files import File
from django.core.files.storage import Storage


class ObjectStore(Storage):
    def __init__(self, bucket):
        self.bucket = bucket
        self._ask("CREATE TABLE IF NOT EXISTS objects (name TEXT PRIMARY KEY, content BLOB, at REAL)")

    def _ask(self, query, *values):
        with closing(sqlite3.connect(self.bucket, timeout=60)) as database, database:
            return database.execute(query, values).fetchall()

    def _get(self, column, name):
        for (value,) in self._ask(f"SELECT {column} FROM objects WHERE name = ?", name):
            return value
        raise FileNotFoundError(name)

    def names(self):
        return [name for (name,) in self._ask("SELECT name FROM objects")]

    def _open(self, name, mode="rb"):
        return File(io.BytesIO(self._get("content", name)), name)

    def _save(self, name, content):
        self._ask("REPLACE INTO objects VALUES (?, ?, ?)", name, b"".join(content.chunks()), time.time())
        return name

    def get_available_name(self, name, max_length=None):
        return name

    def delete(self, name):
        self._ask("DELETE FROM objects WHERE name = ?", name)

    def exists(self, name):
        return name in self.names()

    def size(self, name):
        return self._get("length(content)", name)

    def get_modified_time(self, name):
        return datetime.fromtimestamp(self._get("at", name), UTC)

    def listdir(self, path):
        prefix = path and path.rstrip("/") + "/"
        below = [name.removeprefix(prefix).partition("/") for name in self.names() if name.startswith(prefix)]
        return sorted({first for first, more, _ in below if more}), [
            first for first, more, _ in below if not more
        ]
