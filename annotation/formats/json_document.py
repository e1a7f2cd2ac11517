"""JSON: a list of posts, an object around such a list, or objects one after another."""

import re
from collections.abc import Generator, Iterator
from typing import IO, Any

from annotation.formats import jsonl, limits
from annotation.formats.columns import names_text
from annotation.formats.table import BadRow, Row, Table
from annotation.messages import Refusal

# Decoding one value at a time is what gives each post its line number.
decode = jsonl.DECODER.raw_decode
BETWEEN = re.compile(r"[\s,:]*")


def read(text: IO[str]) -> Table:
    document = text.read()
    if sum(map(document.count, ",[{")) > limits.JSON_VALUES:
        raise Refusal("The JSON holds more than %(limit)s values. Split it.", limit=limits.JSON_VALUES)

    def rows() -> Iterator[Row | BadRow]:
        line, counted = 1, 0
        try:
            for at, value in _posts(document):
                line += document.count("\n", counted, at)
                counted = at
                yield jsonl.as_row(line, value)
        except RecursionError:
            raise Refusal(jsonl.TOO_DEEP.template, **jsonl.TOO_DEEP.values) from None
        except ValueError as error:
            raise Refusal(
                "Not valid JSON at line %(line)s, character %(at)s.",
                line=getattr(error, "lineno", line),
                at=getattr(error, "colno", 1),
            ) from None

    return jsonl.as_table(rows)


def _posts(document: str) -> Iterator[tuple[int, Any]]:
    at = _skip(document, 0)
    while at < len(document):
        if document[at] == "[":
            end = yield from _members(document, at)
        else:
            value, end = decode(document, at)
            yield from _unwrap(document, at, value)
        at = _skip(document, end)


def _unwrap(document: str, at: int, value: Any) -> Iterator[tuple[int, Any]]:
    """The posts of `{"count": 2, "data": [...]}`; any other value is one post."""
    if isinstance(value, dict) and not any(names_text(k) and isinstance(v, str) for k, v in value.items()):
        inside = list(_members(document, at))[1::2]
        lists = [(start, v) for start, v in inside if isinstance(v, list) and v and isinstance(v[0], dict)]
        if len(lists) > 1:
            raise Refusal("The JSON holds several lists. Save the list of posts as a file of its own.")
        if lists:
            yield from _members(document, lists[0][0])
            return
    yield at, value


def _members(document: str, start: int) -> Generator[tuple[int, Any], None, int]:
    """Yield the place and value of each element of a list, or of each key and value of an object."""
    at = _skip(document, start + 1)
    while not document.startswith(("]", "}"), at):
        value, end = decode(document, at)
        yield at, value
        at = _skip(document, end)
    return at + 1


def _skip(document: str, at: int) -> int:
    found = BETWEEN.match(document, at)
    return found.end() if found else at
