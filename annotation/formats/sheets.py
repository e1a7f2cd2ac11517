"""Unpacks a workbook's sheets, in a process of its own.

A workbook of a few kilobytes can repeat a cell until it fills the memory, and calamine then ends the process.
"""

import datetime
import errno
import marshal
import os
import shutil
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Iterator
from typing import IO, Any

from annotation.formats import limits
from annotation.formats.cells import as_cell, batches
from annotation.messages import Refusal

DAMAGED = 3
INDEX_BYTES = 8


class Sheets:
    """The worksheets of a file, or only the one called `only`. Their rows wait in a temporary file."""

    def __init__(self, file: IO[bytes], only: str = "") -> None:
        self._rows = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._rows.close)
        with tempfile.TemporaryFile() as source:
            marshal.dump(only, source)
            file.seek(0)
            shutil.copyfileobj(file, source)
            source.seek(0)
            program = [sys.executable, "-P", "-m", __name__]
            status = subprocess.call(program, stdin=source, stdout=self._rows, stderr=subprocess.DEVNULL)
        if status == DAMAGED:
            raise damaged()
        if status == errno.ENOSPC:
            raise OSError(status, os.strerror(status))
        if status:
            raise too_large()
        self._rows.seek(-INDEX_BYTES, 2)
        self._rows.seek(int.from_bytes(self._rows.read()))
        self.names, self.hidden, self._places = marshal.loads(self._rows.read())

    def rows(self, name: str) -> Iterator[list[str]]:
        for start, size in self._places[name]:
            self._rows.seek(start)
            yield from marshal.loads(self._rows.read(size))


def damaged() -> Refusal:
    return Refusal(
        "This is not an Excel workbook, or it is damaged or has a password. Save it again as .xlsx."
    )


def too_large() -> Refusal:
    return Refusal(
        "The workbook unpacks to more than %(limit)s MB. Split it, or save it as CSV.",
        limit=limits.UNPACKED_BYTES // limits.MEGABYTE,
    )


def _unpack(source: IO[bytes], target: IO[bytes]) -> None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    only = marshal.load(source)
    book = CalamineWorkbook.from_filelike(source)
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names, written = [sheet.name for sheet in sheets], 0
    places: dict[str, list[tuple[int, int]]] = {name: [] for name in names if only in ("", name)}
    for name in places:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        for rows in batches(() if sheet.start is None else sheet.iter_rows(), 100):
            size = target.write(marshal.dumps([[_text(value) for value in row] for row in rows]))
            places[name].append((written, size))
            if (written := written + size) > limits.UNPACKED_BYTES:
                raise MemoryError
    hidden = {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}
    target.write(marshal.dumps((names, hidden, places)) + written.to_bytes(INDEX_BYTES))
    target.flush()


def _text(value: Any) -> str:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return str(value)
    return as_cell(value)


def _main() -> None:
    if sys.platform == "linux":
        import resource

        for kind, limit in (
            (resource.RLIMIT_AS, limits.WORKBOOK_MEMORY),
            (resource.RLIMIT_CPU, limits.WORKBOOK_SECONDS),
            (resource.RLIMIT_CORE, 0),
        ):
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (limit if hard == resource.RLIM_INFINITY else min(limit, hard), hard))
    try:
        _unpack(sys.stdin.buffer, sys.stdout.buffer)
    except MemoryError:
        raise
    # A panic in calamine is no `Exception`.
    except BaseException as error:
        os._exit(errno.ENOSPC if getattr(error, "errno", 0) == errno.ENOSPC else DAMAGED)


if __name__ == "__main__":
    _main()
