"""Cutting a text at its highlights. It is done here because a browser counts an emoji as two characters."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import TypeVar

Mark = TypeVar("Mark")


def cut(text: str, places: Iterable[tuple[int, int, Mark]]) -> list[tuple[str, Mark | None]]:
    """Places are in code points. A later one paints over an earlier one."""
    marks: list[Mark | None] = [None] * len(text)
    for start, end, painted in places:
        marks[start:end] = [painted] * (end - start)
    # Parted by a tag, CR and LF would be two line breaks.
    for found in re.finditer("\r\n", text):
        marks[found.start()] = marks[found.start() + 1]
    pieces, start = [], 0
    for mark, run in groupby(marks):
        end = start + len(list(run))
        pieces.append((text[start:end], mark))
        start = end
    return pieces
