"""The backup's file: a ZIP of a manifest, the secret key, a JSON Lines file a table, and the stored files."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import orjson

from annotation.messages import Refusal

# A change to the tables needs no new format, since the manifest lists the migrations.
FORMAT = 1
MANIFEST, KEY, TABLES, FILES = "miwake-backup.json", "secret-key", "tables/", "files/"
BLOCK_BYTES = 2**20
MAX_MANIFEST_BYTES = 2**26
# What `zipfile` raises for bytes that are not as they were written.
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, KeyError, TypeError, OSError)


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: int
    # The highest id ever given, which a deleted row may have had. 0 if the table gives none.
    last_id: int


@dataclass(frozen=True)
class Manifest:
    # Of Miwake, for people to read.
    version: str
    created: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    files: list[str]
    # Named by a row, but already gone from the storage.
    missing: list[str]

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())

    def __str__(self) -> str:
        counts = {
            f"{kind}s": table.rows
            for kind in ("project", "post", "annotation")
            if (table := self.tables.get(f"annotation_{kind}"))
        }
        return ", ".join(f"{name} {count:,}" for name, count in (counts | {"files": len(self.files)}).items())

    def to_bytes(self) -> bytes:
        return orjson.dumps({"format": FORMAT, **asdict(self)}, option=orjson.OPT_INDENT_2)

    @classmethod
    def from_bytes(cls, content: bytes) -> "Manifest":
        stored = orjson.loads(content)
        if stored["format"] > FORMAT:
            raise Refusal("This data was stored by a newer Miwake. Upgrade Miwake to open it.")
        return cls(
            str(stored["version"]),
            str(stored["created"]),
            [(str(app), str(name)) for app, name in stored["migrations"]],
            {
                name: Table(list(map(str, table["columns"])), int(table["rows"]), int(table["last_id"]))
                for name, table in dict(stored["tables"]).items()
            },
            list(map(str, stored["files"])),
            list(map(str, stored["missing"])),
        )


def table_member(table: str) -> str:
    return f"{TABLES}{table}.jsonl"


def damaged(cause: object) -> Refusal:
    return Refusal(
        "The backup is damaged or incomplete (%(cause)s). Use another copy.", cause=str(cause)[:200]
    )


class Archive:
    """One whose list of members has been checked. `verify` reads their content."""

    def __init__(self, members: ZipFile) -> None:
        self.members, names = members, members.namelist()
        if MANIFEST not in names:
            raise Refusal("This file is not a Miwake backup.")
        for name in names:
            if set(name.split("/")) & {"", ".", ".."} or set(name) & set("\\:") or not name.isprintable():
                raise Refusal("The backup names a file outside its own folder: %(name)s", name=ascii(name))
        with members.open(MANIFEST) as file:
            self.manifest = Manifest.from_bytes(file.read(MAX_MANIFEST_BYTES))
        listed = {MANIFEST, KEY, *map(table_member, self.manifest.tables)}
        listed.update(FILES + name for name in self.manifest.files)
        if odd := listed.symmetric_difference(names):
            raise damaged(min(odd))
        with members.open(KEY) as file:
            self.key = file.read(BLOCK_BYTES).decode()
        if len(names) > len(listed) or not self.key:
            raise damaged(MANIFEST)

    def size(self, folder: str) -> int:
        """Unpacked. `zipfile` never gives out more of a member than is stated."""
        return sum(each.file_size for each in self.members.infolist() if each.filename.startswith(folder))

    def verify(self) -> None:
        expected = {table_member(name): table.rows for name, table in self.manifest.tables.items()}
        with _reading():
            for name in self.members.namelist():
                with self.members.open(name) as file:
                    lines = sum(block.count(b"\n") for block in iter(lambda: file.read(BLOCK_BYTES), b""))
                if lines != expected.get(name, lines):
                    raise damaged(name)

    def batches(self, table: str) -> Iterator[list[list[Any]]]:
        member: Any = self.members.open(table_member(table))
        with io.BufferedReader(member, BLOCK_BYTES) as file:
            while lines := file.readlines(BLOCK_BYTES):
                yield list(map(orjson.loads, lines))


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            raise Refusal("This file is not a Miwake backup.")
        with _reading():
            archive = Archive(ZipFile(file))
        yield archive


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except BadZipFile as error:
        # The list of members stands last, so this is what a file that was cut short gives.
        raise damaged(str(error).replace("File is not a zip file", "its end is missing")) from error
    except _DAMAGE as error:
        raise damaged(error) from error
