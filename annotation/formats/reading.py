"""Open a file of any format as records."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import PurePath
from typing import IO

from annotation.formats import dat, delimited, excel, json_document, jsonl, limits, peers, plain
from annotation.formats.columns import (
    KNOWN,
    PAIR_NAMES,
    SPAN_ROLES,
    assign_roles,
    fold,
    further_references,
    names_text,
)
from annotation.formats.encoding import Text, codec, detect
from annotation.formats.records import UNSTORABLE, Record, to_records
from annotation.formats.table import BadRow, Options, Row, Table
from annotation.messages import Refusal

FORMATS = {
    "csv": "CSV",
    "tsv": "TSV",
    "excel": "Excel",
    "json": "JSON",
    "jsonl": "JSON Lines",
    "text": "Text",
    "dat": "2channel .dat",
    "zip": "doccano .zip",
}
# Where the name says nothing certain (""), the first line decides.
EXTENSIONS = {
    **{f".{name}": name for name in ("csv", "tsv", "json", "jsonl", "dat", "zip")},
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "excel"),
    **dict.fromkeys((".txt", ".text", ".cgi", ""), ""),
    ".ndjson": "jsonl",
    ".tab": "tsv",
}
SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Layout:
    """How a file is read, guesses and corrections together."""

    format: str
    encoding: str
    header: bool | None
    sheets: Sequence[str]
    columns: Sequence[str]
    roles: Mapping[str, str]

    @property
    def role_of(self) -> dict[str, str]:
        """By column. Only the role of references can have several."""
        further = dict.fromkeys(further_references(self.columns, self.roles), "references")
        return {column: role for role, column in self.roles.items()} | further


@dataclass(frozen=True)
class Reading:
    layout: Layout
    sample: Sequence[Row]
    records: Iterator[Record | BadRow]


def read(file: IO[bytes], name: str, options: Options | None = None, kind: str = "post") -> Reading:
    """`file` must be seekable, and stay open while `records` is in use. A `kind` of item adds its roles."""
    options = options or Options()
    check_size(file.seek(0, io.SEEK_END))
    format_ = options.format or _format_by_name(file, name)
    if format_ not in FORMATS and format_:
        raise Refusal(
            "“%(name)s” is not a format. Use: %(formats)s.", name=format_, formats=", ".join(FORMATS)
        )
    encoding = ""
    if format_ not in ("excel", "zip"):
        usual = "cp932" if format_ == "dat" else "utf-8"
        encoding = codec(options.encoding) if options.encoding else detect(file, usual)
    try:
        format_ = format_ or _format_by_content(Text(file, encoding))
        table = peers.adapt(partial(_open, file, name, format_, encoding, options), name)
        head = list(islice(table.rows, SAMPLE_ROWS))
    except UnicodeError:
        raise _undecodable(encoding) from None
    sample = [row for row in head if isinstance(row, Row)]
    columns = table.columns
    if any(map(UNSTORABLE.search, columns)):
        raise _undecodable(encoding or FORMATS[format_])
    roles = assign_roles(columns, [row.cells for row in sample], options.columns, kind)

    def records() -> Iterator[Record | BadRow]:
        if sample and "text" not in roles:
            raise Refusal(
                "No column holds the text. Choose one of: %(columns)s.", columns=", ".join(columns[:30])
            )
        if 0 < len(roles.keys() & SPAN_ROLES) < len(SPAN_ROLES):
            raise Refusal("Choose columns for the start, the end and the whole post, or for none of them.")
        if "references" not in roles and roles.keys() & PAIR_NAMES:
            raise Refusal("Choose the column that holds the reference posts.")
        try:
            yield from to_records(
                chain(head, table.rows), roles, encoding or "utf-8", further_references(columns, roles)
            )
        except UnicodeError:
            raise _undecodable(encoding) from None

    return Reading(
        Layout(format_, encoding, table.header, list(table.sheets), columns, roles), sample, records()
    )


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise Refusal(
            "The file is larger than %(limit)s MB. Split it.", limit=limits.FILE_BYTES // limits.MEGABYTE
        )


def _open(file: IO[bytes], name: str, format_: str, encoding: str, options: Options) -> Table:
    if format_ == "excel":
        return excel.read(file, options)
    if format_ == "zip":
        return peers.read_archive(file, _open_member)
    text = Text(file, encoding)
    match format_:
        case "csv":
            return delimited.read(text, options)
        case "tsv":
            return delimited.read(text, options, "\t")
        case "jsonl" if not re.match(r"\s*(\[|\{\s*[\r\n])", Text(file, encoding).read(200)):
            return jsonl.read(Text(file, encoding))
        case "json" | "jsonl":
            return json_document.read(Text(file, encoding))
        case "dat":
            return dat.read(text, PurePath(name).stem)
    return plain.read(text)


def _open_member(file: IO[bytes], name: str) -> Table:
    format_ = EXTENSIONS.get(PurePath(name).suffix.lower())
    return _open(file, name, format_ if format_ in ("csv", "json", "jsonl") else "text", "utf-8", Options())


def _format_by_name(file: IO[bytes], name: str) -> str:
    extension = PurePath(name).suffix.lower()
    if extension not in EXTENSIONS:
        raise Refusal(
            "%(extension)s files cannot be imported. Use CSV, TSV, Excel, JSON, JSON Lines, .txt or .dat.",
            extension=extension,
        )
    file.seek(0)
    return "excel" if extension != ".zip" and file.read(4) in excel.SIGNATURES else EXTENSIONS[extension]


def _format_by_content(text: IO[str]) -> str:
    """For pasted text, and for Excel's “Unicode text”, which is TSV named .txt."""
    start = text.read(10_000).lstrip()
    first, _, rest = start.partition("\n")
    if re.match(r'\[\s*\{\s*"|\{\s*"[^"]*"\s*:', start):
        return "jsonl"
    if first.count("<>") >= 4:
        return "dat"
    cells = [cell.strip('"\r ') for cell in re.split("[,;\t]", first)]
    named = any(map(names_text, cells)) or len({fold(cell) for cell in cells} & KNOWN) > 1
    if len(cells) > 1 and named and re.search("[,;\t]", rest):
        return "tsv" if "\t" in first else "csv"
    return "text"


def _undecodable(encoding: str) -> Refusal:
    return Refusal("The file is not valid %(encoding)s. Choose another encoding.", encoding=encoding)
