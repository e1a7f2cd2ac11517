"""Values as a table's cells."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")
to_json = json.JSONEncoder(ensure_ascii=False).encode


def as_cell(value: Any) -> str:
    """Spreadsheets and pandas hold the whole number 12 as 12.0."""
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else to_json(value)


def batches(values: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    source = iter(values)
    while batch := list(islice(source, size)):
        yield batch
