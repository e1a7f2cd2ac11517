"""JSON Lines: one object a line."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Any

from annotation.formats import limits
from annotation.formats.cells import batches, to_json
from annotation.formats.table import BadRow, Row, Table, excerpt
from annotation.messages import Message, Refusal

# Python and pandas write a missing value as NaN, and scrapers leave raw tabs in strings.
DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
TOO_DEEP = Message("The JSON is nested more than %(limit)s levels deep.", {"limit": limits.JSON_DEPTH})


def read(text: IO[str]) -> Table:
    def rows() -> Iterator[Row | BadRow]:
        text.seek(0)
        for number, line in enumerate(text, 1):
            if not (line := line.strip().lstrip("\ufeff")):
                continue
            try:
                value, end = DECODER.raw_decode(line)
                if end < len(line) and line[end:].strip() != ",":
                    raise json.JSONDecodeError("Extra data", line, end)
                yield as_row(number, value)
            except RecursionError:
                yield BadRow(number, TOO_DEEP, excerpt(line))
            except ValueError as error:
                cause = Message("Not valid JSON at character %(at)s.", {"at": getattr(error, "pos", 0) + 1})
                yield BadRow(number, cause, excerpt(line))

    return as_table(rows)


def as_row(line: int, value: Any) -> Row | BadRow:
    if isinstance(value, dict):
        return Row(line, value)
    if isinstance(value, str):
        return Row(line, {"text": value})
    shown = "[…]" if isinstance(value, list) else excerpt(to_json(value))
    return BadRow(line, Message('Expected an object such as {"text": "…"}.'), shown)


def as_table(rows: Callable[[], Iterator[Row | BadRow]]) -> Table:
    """Go through the rows twice, since a key such as `label` may first appear on the last of them."""
    keys: dict[str, Any] = {}
    for row in rows():
        if isinstance(row, Row):
            keys.update(row.cells)
            if len(keys) > limits.COLUMNS:
                raise Refusal("The file has more than %(limit)s columns.", limit=limits.COLUMNS)
    return Table(list(keys), rows())


def write(columns: Sequence[str], rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    for batch in batches(rows):
        lines = "".join(to_json(row) + "\n" for row in batch)
        # Valid in JSON as they are, but many programs end a line at them.
        for end in "\x85\u2028\u2029":
            lines = lines.replace(end, f"\\u{ord(end):04x}")
        yield lines.encode()
