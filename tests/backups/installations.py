"""Installations of their own, on either database, and archives to restore into them."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import psycopg2

from tests.server import Server

ROOT = Path(__file__).parents[2]
STORED = sorted(path.parent for path in ROOT.glob("tests/stored/*/data.zip"))
BACKUP = STORED[-1] / "backup.zip"
POSTGRESQL = os.environ.get("DATABASE_URL", "")
LATER = "--settings=tests.backups.later.settings"


class Installation(Server):
    def __init__(self, folder, database=POSTGRESQL, **environment):
        folder.mkdir(exist_ok=True)
        super().__init__(folder, DATABASE_URL=database, TZ="UTC", **environment)
        self.data = self.folder / "data"
        # It has accounts, so `serve` prints no link.
        self.first_link = ""

    @classmethod
    def stored(cls, folder, version=STORED[-1], **environment):
        with ZipFile(version / "data.zip") as members:
            members.extractall(folder / "data")
        return cls(folder, "", **environment)

    def run(self, *arguments, **environment):
        # Only Django's own entry point takes other settings.
        program = [sys.executable, "-m", "django"] if LATER in arguments else self.program
        return subprocess.run(
            [*program, *map(str, arguments)],
            env=self.environment | environment,
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
        )

    def command(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def refusal(self, *arguments, **environment):
        done = self.run(*arguments, **environment)
        assert done.returncode == 1 and "Traceback" not in done.stderr, done.stderr
        return done.stderr.splitlines()[-1]

    def connect(self):
        if url := self.environment["DATABASE_URL"]:
            return psycopg2.connect(url)
        return sqlite3.connect(self.data / "miwake.sqlite3", timeout=60)

    def sql(self, query):
        with closing(self.connect()) as connection, connection:
            cursor = connection.cursor()
            cursor.execute(query)
            return cursor.fetchall() if cursor.description else None

    def files(self):
        kept = (path for folder in ("files", "secret") for path in (self.data / folder).rglob("*"))
        return {path.relative_to(self.data).as_posix(): path.read_bytes() for path in kept if path.is_file()}


def members_of(path):
    with ZipFile(path) as members:
        return {name: members.read(name) for name in members.namelist()}


def manifest_of(path):
    return json.loads(members_of(path)["miwake-backup.json"])


def rows_of(path, table):
    columns = manifest_of(path)["tables"][table]["columns"]
    lines = members_of(path)[f"tables/{table}.jsonl"].splitlines()
    return [dict(zip(columns, json.loads(line), strict=True)) for line in lines]


def altered(path, members=None, **manifest):
    """The stored backup with other members (None for none), and other values in its manifest."""
    content = members_of(BACKUP) | {"miwake-backup.json": json.dumps(manifest_of(BACKUP) | manifest)}
    with ZipFile(path, "w") as archive:
        for name, value in (content | (members or {})).items():
            if value is not None:
                archive.writestr(name, value)
    return path
