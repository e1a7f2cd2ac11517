"""Turn the rows of cells of a CSV file or a sheet into named columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from annotation.formats import limits
from annotation.formats.columns import KNOWN, fold, names_text
from annotation.formats.table import BadRow, Options, Row, Table, excerpt
from annotation.messages import Message, Refusal

Line = tuple[int, list[str]]
HEAD_ROWS = 50


def from_grid(lines: Iterable[Line | BadRow], options: Options, sheet: str = "") -> Table:
    filled = (line for line in lines if isinstance(line, BadRow) or any(map(str.strip, line[1])))
    head = list(islice(filled, HEAD_ROWS))
    whole = [line for line in head if not isinstance(line, BadRow)]
    grid = [cells for _, cells in whole]
    width = max(map(used_width, grid), default=0)
    if width > limits.COLUMNS:
        raise Refusal("The file has more than %(limit)s columns.", limit=limits.COLUMNS)
    at = None if options.header is False else find_header(grid, options)
    start, header = (0, []) if at is None else whole[at]
    if at is None:
        names = [f"column{n + 1}" for n in range(usual_width(grid, padded=True))]
    else:
        names = _names(header[:width])
    # A margin, or a column that nobody named, counts only where it holds something.
    unnamed = [name for name, cell in zip(names, header, strict=False) if not cell.strip()]
    unused = [
        name
        for name in unnamed
        if not any(any(cells[names.index(name) :][:1]) for line, cells in whole if line > start)
    ]

    def rows() -> Iterator[Row | BadRow]:
        for entry in chain(head, filled):
            if isinstance(entry, BadRow):
                yield entry
                continue
            line, cells = entry
            if line == start:
                continue
            if line < start:
                yield BadRow(line, Message("Above the header."), _shown(cells), sheet, harmless=True)
            elif cells == header and len(header) > 1:
                yield BadRow(line, Message("The header again."), _shown(cells), sheet, harmless=True)
            elif len(cells) > len(names) and used_width(cells) > len(names):
                cause = Message(
                    "%(found)s cells, but the table has %(expected)s columns. "
                    "A text that holds the separator needs quotes.",
                    {"found": len(cells), "expected": len(names)},
                )
                yield BadRow(line, cause, _shown(cells), sheet)
            else:
                yield Row(line, {name: cell for name, cell in zip(names, cells, strict=False) if cell}, sheet)

    return Table([name for name in names if name not in unused], rows(), header=at is not None)


def find_header(grid: Sequence[list[str]], options: Options) -> int | None:
    """Which of the first rows is the header. In doubt none is, so that no post is taken for one."""
    if not grid:
        return None
    width = usual_width(grid)
    chosen = {fold(name) for name in options.columns.values() if name and not name.startswith("column")}
    wide = [at for at, cells in enumerate(grid) if sum(map(bool, cells)) >= min(width, 2)]
    first = wide[0] if wide else 0
    for at, cells in enumerate(grid):
        known = {fold(cell) for cell in cells} & (KNOWN | chosen)
        has_text = any(map(names_text, known)) or bool(known & chosen)
        # Further down, one name alone is more likely a post that reads 「コメント」.
        if len(known) > 1 or (has_text and at in (0, first) and (at == first or width == 1)):
            return at
        if has_text and at < 5 and used_width(cells) >= width > max(map(used_width, grid[:at]), default=0):
            return at
        if width == 1 and at < 5 and known & {"text", "本文", "テキスト"}:
            return at
    if used_width(grid[0]) == 1 and names_text(grid[0][0]):
        return 0
    return first if options.header or _reads_as_names(grid[first], grid[first + 1 :]) else None


def _reads_as_names(cells: list[str], below: Sequence[list[str]]) -> bool:
    columns = [(cell, [row[n] for row in below if n < len(row)]) for n, cell in enumerate(cells) if cell]
    if any(len(cell) > 40 or cell.isdigit() or cell in values for cell, values in columns):
        return False
    return (
        any(fold(cell) in KNOWN for cell in cells)
        or all(re.fullmatch(r"[A-Za-z][A-Za-z0-9_ ]+", cell) for cell, _ in columns)
        or any(values and all(map(str.isdigit, values)) for _, values in columns)
    )


def used_width(cells: Sequence[str]) -> int:
    return next((len(cells) - n for n, cell in enumerate(reversed(cells)) if cell.strip()), 0)


def usual_width(grid: Sequence[list[str]], *, padded: bool = False) -> int:
    """The commonest width; with `padded`, counting the empty cells at a row's end."""
    widths = Counter(map(len if padded else used_width, grid))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _names(header: Sequence[str]) -> list[str]:
    names: list[str] = []
    for n, cell in enumerate(header, 1):
        names.append(unused_name(cell.strip() or f"column{n}", names))
    return names


def unused_name(name: str, taken: Sequence[str]) -> str:
    candidates = chain([name], (f"{name}_{n}" for n in range(2, len(taken) + 2)))
    return next(candidate for candidate in candidates if candidate not in taken)


def _shown(cells: Sequence[str]) -> str:
    return excerpt(" | ".join(cell for cell in cells if cell))
