"""The formats that an export can take."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.formats import delimited, excel, jsonl


@dataclass(frozen=True)
class Writer:
    write: Callable[[Sequence[str], Iterable[dict[str, Any]]], Iterator[bytes]]
    content_type: str


# By file extension.
WRITERS = {
    "jsonl": Writer(jsonl.write, "application/x-ndjson; charset=utf-8"),
    "csv": Writer(delimited.write, "text/csv; charset=utf-8"),
    "xlsx": Writer(excel.write, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}
