"""CSV and TSV."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any

from annotation.formats import limits
from annotation.formats.cells import as_cell, batches
from annotation.formats.columns import KNOWN, fold
from annotation.formats.grid import HEAD_ROWS, Line, from_grid, usual_width
from annotation.formats.table import BadRow, Options, Table, excerpt
from annotation.messages import Message, Refusal

# What a spreadsheet would run, and whatever would look like a guarded cell on the way back.
FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
# Only a file that starts as the exports do has its guards taken off: elsewhere '-' is a face.
EXPORT_HEADER = ["id", "text", "label"]
RUNAWAY_QUOTES = 100
# A spreadsheet can pad its rows with empty cells up to its own last column.
WIDEST_ROW = 16_384
TOO_WIDE = Message("The file has more than %(limit)s columns.", {"limit": limits.COLUMNS})


def read(text: IO[str], options: Options, usual: str = ",") -> Table:
    # The default is below the longest post; a cell that is only somewhat too long gets its own message later.
    csv.field_size_limit(5 * limits.CELL_CHARACTERS)
    head = list(islice(text, 4 * HEAD_ROWS))
    if declared := re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', "".join(head[:1]), re.IGNORECASE):
        separator, head[0] = declared[1], "\n"
    else:
        separator = guess_separator(head, usual)
    lines = _split(chain(head, text), separator, _is_spaced(head, separator))
    first = list(islice(lines, 1))
    lines = chain(first, lines)
    if first and not isinstance(first[0], BadRow) and first[0][1][:3] == EXPORT_HEADER:
        lines = (_unguard(line) for line in lines)
    return from_grid(lines, options)


def guess_separator(head: Sequence[str], usual: str) -> str:
    def fit(separator: str) -> tuple[int, float]:
        grid = [line[1] for line in _split(head, separator) if not isinstance(line, BadRow) and any(line[1])]
        names = max((len({fold(cell) for cell in cells} & KNOWN) for cells in grid[:20]), default=0)
        width = usual_width(grid, padded=True)
        even = sum(len(cells) == width for cells in grid) / len(grid) if width > 1 else 0
        return names, even if even > 0.8 else 0

    return max([usual, "\t", ",", ";"], key=fit)


def _is_spaced(head: Sequence[str], separator: str) -> bool:
    """Whether the file was typed as `id, text, label`. Otherwise a leading space belongs to the text."""
    first, *rest = (
        next((line for line in head if separator in line), "").rstrip().split(separator, WIDEST_ROW)
    )
    named = any(fold(cell) in KNOWN for cell in [first, *rest])
    return named and bool(rest) and all(cell.startswith(" ") for cell in rest)


def _split(lines: Iterable[str], separator: str, spaced: bool = False) -> Iterator[Line | BadRow]:
    """A stray quote costs its own line: the lines that it swallowed are read again."""
    source = iter(lines)
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(source, ""):
            taken.append(line)
            yield line

    number, runaways = 1, 0
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=spaced, strict=True):
                yield (number, cells) if len(cells) <= WIDEST_ROW else BadRow(number, TOO_WIDE)
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            runaways += len(taken) > HEAD_ROWS
            if runaways > RUNAWAY_QUOTES:
                raise Refusal(
                    "Too many quotes are never closed, the last on line %(line)s.", line=number
                ) from None
            if separator == "\t":  # Many programs write TSV with no quoting at all.
                yield number, taken[0].rstrip("\r\n").split("\t", WIDEST_ROW)
            elif "field limit" in str(error) and len(taken) == 1:
                cause = Message("Longer than %(limit)s characters.", {"limit": limits.CELL_CHARACTERS})
                yield BadRow(number, cause, excerpt(taken[0]))
            else:
                cause = Message("A quote is not closed, or a quote inside the text is not doubled.")
                yield BadRow(number, cause, excerpt(taken[0]))
            again.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _unguard(line: Line | BadRow) -> Line | BadRow:
    if isinstance(line, BadRow):
        return line
    return line[0], [cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in line[1]]


def _guard(value: Any) -> str:
    return "'" + value if isinstance(value, str) and FORMULA.match(value) else as_cell(value)


def write(columns: Sequence[str], rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    """Japanese Excel reads UTF-8 only after a byte-order mark.

    Every cell is quoted, so that a spreadsheet that splits at semicolons finds no formula inside a text.
    """
    yield b"\xef\xbb\xbf"
    for batch in batches(chain([columns], ([row.get(name) for name in columns] for row in rows))):
        buffer = io.StringIO()
        csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows(map(_guard, cells) for cells in batch)
        yield buffer.getvalue().encode()
