"""Excel workbooks."""

import lzma
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import IO, Any

from annotation.formats import limits
from annotation.formats.cells import as_cell
from annotation.formats.columns import names_text
from annotation.formats.grid import from_grid
from annotation.formats.sheets import Sheets, damaged, too_large
from annotation.formats.table import BadRow, Options, Row, Table
from annotation.messages import Message, Refusal

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
UNPACKING_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    ValueError,
    OSError,
)
MAX_ROWS = 1_048_576
MAX_CELL = 32_767
ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]{0,200}\s)?r=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>/]{0,200}>""")


def read(file: IO[bytes], options: Options) -> Table:
    """Read the chosen sheet, or else every visible sheet that has the same text column as the first."""
    try:
        _check_size(file)
    except UNPACKING_ERRORS:
        raise damaged() from None
    sheets = Sheets(file, options.sheet)
    names = sheets.names
    if options.sheet and options.sheet not in names:
        raise Refusal(
            "There is no sheet “%(name)s”. The sheets are: %(sheets)s.",
            name=options.sheet,
            sheets=", ".join(names),
        )
    tables = {
        name: from_grid(enumerate(sheets.rows(name), 1), options, name if len(names) > 1 else "")
        for name in ([options.sheet] if options.sheet else names)
    }
    tables = {name: table for name, table in tables.items() if table.columns}
    if not tables:
        return Table([], iter([]), sheets=names)
    shown = [name for name in tables if name not in sheets.hidden] or list(tables)
    texts = {
        name: [c for c in tables[name].columns if c == options.columns.get("text") or names_text(c)]
        for name in shown
    }
    main = max(shown, key=lambda name: (bool(texts[name]), bool(tables[name].header)))
    used = [name for name in shown if name == main or (texts[main] and texts[name] == texts[main])]
    cause = Message("This sheet is hidden or has other columns. Choose it to import it.")
    rows: list[Iterable[Row | BadRow]] = [
        table.rows if name in used else [BadRow(1, cause, sheet=name, harmless=True)]
        for name, table in tables.items()
    ]
    columns = dict.fromkeys(column for name in used for column in tables[name].columns)
    return Table(list(columns), chain.from_iterable(rows), tables[main].header, names)


def _check_size(file: IO[bytes]) -> None:
    """calamine holds a sheet as a full rectangle, so one far-off cell would take all the memory there is."""
    file.seek(0)
    if file.read(4) != SIGNATURES[0]:
        return
    with zipfile.ZipFile(file) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.UNPACKED_BYTES:
            raise too_large()
        cells = 0
        for part in archive.infolist():
            width, height, tail = 0, 0, b""
            with archive.open(part) as xml:
                while chunk := xml.read(limits.MEGABYTE):
                    if found := FILLED_CELL.findall(tail + chunk):
                        width = max(width, *map(_column_number, {letters for letters, _ in found}))
                        height = max(height, *(int(row) for _, row in found))
                    tail = chunk[-500:]
            cells += width * height
            if cells > limits.SHEET_CELLS:
                raise Refusal(
                    "The sheets span more than %(limit)s cells. Delete stray cells far from the table.",
                    limit=limits.SHEET_CELLS,
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def write(columns: Sequence[str], rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    """A workbook is a zip archive, so it is built on disk before its first byte is given out."""
    import xlsxwriter

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        with xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder}) as book:
            sheet = book.add_worksheet("posts")
            sheet._escape_control_characters = _escape
            sheet.freeze_panes(1, 0)
            # With the text format, a cell that starts with = stays text even after someone edits it.
            plain = book.add_format({"num_format": "@"})
            bold = book.add_format({"num_format": "@", "bold": True})
            for at, name in enumerate(columns):
                sheet.set_column(at, at, 80 if name == "text" else 16)
                sheet.write_string(0, at, name, bold)
            for number, row in enumerate(rows, 1):
                if number >= MAX_ROWS:
                    raise Refusal("Excel holds at most %(limit)s rows. Export CSV instead.", limit=MAX_ROWS)
                for at, name in enumerate(columns):
                    value = row.get(name)
                    if type(value) in (int, float) and abs(value) < 1e15:  # type: ignore[arg-type]
                        sheet.write_number(number, at, value)
                    elif cell := as_cell(value):
                        _check_length(cell, row)
                        sheet.write_string(number, at, cell, plain)
        file.seek(0)
        while chunk := file.read(limits.MEGABYTE):
            yield chunk


def _escape(text: str) -> str:
    """XlsxWriter's own version misses the second of two overlapping look-alikes, as in _x0041_x0042_."""
    return ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _check_length(cell: str, row: dict[str, Any]) -> None:
    """Excel counts UTF-16 units, and XlsxWriter would cut the rest off."""
    if len(cell) > MAX_CELL // 2 and len(cell.encode("utf-16-le")) > 2 * MAX_CELL:
        raise Refusal(
            "Post %(id)s is longer than the %(limit)s characters of an Excel cell. Export JSON Lines.",
            id=str(row.get("id")),
            limit=MAX_CELL,
        )
