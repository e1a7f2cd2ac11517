"""A post's columns beside its text: which of a row's it lacks, and which differ."""

import re
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any

from annotation.formats.cells import as_cell
from annotation.formats.records import Record, one_line_end

POST_COLUMNS = ("thread", "title", "number", "author", "time", "split")
# A field of `Post` by its place in `POST_COLUMNS`, or an extra column by its name.
Column = int | str
Digests = dict[Column, int]
# An export calls an extra column `label_2` where `label` is taken.
RENAMED = re.compile(r"_\d+$")

fields_of = attrgetter(*POST_COLUMNS)


def digests(fields: Sequence[Any], extra: Mapping[str, Any] | None) -> Digests | None:
    if not (extra or any(fields)):
        return None
    return {column: _digest(value) for column, value in _filled(fields, extra)}


def compare(record: Record, held: Digests) -> tuple[dict[Column, Any], dict[Column, Any]]:
    """The values that the post lacks, which are entered in `held`, and those that differ from its own."""
    lacking, differing = {}, {}
    for column, value in _filled(fields_of(record), record.extra):
        digest = _digest(value)
        if column in held:
            if held[column] != digest:
                differing[column] = value
        elif isinstance(column, int) or held.get(RENAMED.sub("", column)) != digest:
            lacking[column], held[column] = value, digest
    return lacking, differing


def name_of(column: Column) -> str:
    return POST_COLUMNS[column] if isinstance(column, int) else column


def _filled(fields: Sequence[Any], extra: Mapping[str, Any] | None) -> list[tuple[Column, Any]]:
    cells: list[tuple[Column, Any]] = [*enumerate(fields), *(extra or {}).items()]
    return [cell for cell in cells if cell[1] is not None and cell[1] != ""]


def _digest(value: Any) -> int:
    """A number that went through CSV and came back as a string is still the same value."""
    return hash(one_line_end(as_cell(value)))
