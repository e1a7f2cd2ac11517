"""A column's values on their way into an archive, and out of it into either database.

An archive has them much as SQLite does: JSON as its text, a time in UTC, and UUIDs and bytes in hexadecimal.
Whole columns are converted at once, since most need nothing.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from django.db.models import Field

Column = Sequence[Any]
Conversions = Mapping[str, Callable[[Any], Any]]

TEXTS = ("CharField", "TextField", "SlugField", "FileField", "JSONField")
_TO_ARCHIVE: Conversions = {
    "DateTimeField": lambda time: str(time.replace(tzinfo=None)),
    # JSON has no infinity.
    "FloatField": lambda number: number if math.isfinite(number) else str(number),
    "UUIDField": lambda uuid: str(uuid).replace("-", ""),
    "BinaryField": lambda content: content.hex(),
}
_TO_SQLITE: Conversions = {"FloatField": float, "BinaryField": bytes.fromhex}
_TO_POSTGRESQL: Conversions = {"BinaryField": lambda digits: rf"\\x{digits}"}
# An escaped backslash and a pair of surrogates are matched only so as to be passed over.
_JSON_ESCAPE = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(u0000|ud[89a-f]..))", re.IGNORECASE)
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def to_archive(field: "Field[Any, Any]", column: Column) -> Column:
    return _converted(_TO_ARCHIVE, field, column)


def to_sqlite(field: "Field[Any, Any]", column: Column) -> Column:
    return _converted(_TO_SQLITE, field, column)


def storable(field: "Field[Any, Any]", column: Column) -> Column:
    """PostgreSQL holds no NUL and no half of a surrogate pair. One character stands in, so spans fit."""
    kind = field.get_internal_type()
    if kind == "JSONField":
        return [text and _JSON_ESCAPE.sub(_stand_in, text) for text in column]
    if kind in TEXTS and "\0" in "".join(filter(None, column)):
        return [text and text.replace("\0", "\ufffd") for text in column]
    return column


def to_copy_text(field: "Field[Any, Any]", column: Column) -> Column:
    """The cells of PostgreSQL's COPY, for a column that is `storable`."""
    if field.get_internal_type() in TEXTS:
        joined = "\0".join([text or "" for text in column])
        for character, escape in _ESCAPES.items():
            joined = joined.replace(character, escape)
        cells = zip(column, joined.split("\0"), strict=True)
        return [r"\N" if text is None else cell for text, cell in cells]
    return [r"\N" if value is None else str(value) for value in _converted(_TO_POSTGRESQL, field, column)]


def _stand_in(escape: re.Match[str]) -> str:
    return r"\ufffd" if escape[1] else escape[0]


def _converted(conversions: Conversions, field: "Field[Any, Any]", column: Column) -> Column:
    if convert := conversions.get(field.get_internal_type()):
        return [None if value is None else convert(value) for value in column]
    return column
