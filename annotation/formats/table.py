"""What every reader takes and returns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from annotation.messages import Message

EXCERPT = 80


@dataclass(frozen=True)
class Options:
    """The user's corrections. Whatever is left empty is guessed."""

    format: str = ""
    encoding: str = ""
    sheet: str = ""
    header: bool | None = None
    # Role to column name; an empty name means that no column has the role.
    columns: Mapping[str, str] = field(default_factory=dict)


# Not frozen, which would triple the time to build one.
@dataclass(slots=True)
class Row:
    line: int
    cells: dict[str, Any]
    sheet: str = ""


@dataclass(frozen=True, slots=True)
class BadRow:
    """A row that is not imported. `harmless` marks one that never was a post, such as a title."""

    line: int
    cause: Message
    excerpt: str = ""
    sheet: str = ""
    harmless: bool = False


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Iterator[Row | BadRow]
    # None where the format has no header to switch on or off.
    header: bool | None = None
    sheets: Sequence[str] = ()


def excerpt(text: str) -> str:
    """The start of a text, safe to store and print whatever it holds."""
    start = text[:EXCERPT].strip().replace("\0", "\ufffd").encode(errors="replace").decode()
    return start + "…" if len(text) > EXCERPT else start
