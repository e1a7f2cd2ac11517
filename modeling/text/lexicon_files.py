"""Lexicon files: Miwake's own, and the two of the Tohoku dictionary (日本語評価極性辞書)."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO

from annotation.folding import fold
from annotation.formats import delimited, encoding
from annotation.formats.limits import MEGABYTE
from annotation.formats.table import BadRow, excerpt
from annotation.messages import Message, Refusal
from modeling.text.spelling import expression_key

COLUMNS = ["expression", "polarity", "note"]
NAMES = {1: "positive", -1: "negative", 0: "neutral"}
MAX_CHARACTERS = 200
MAX_ENTRIES = 100_000
MAX_MEGABYTES = 10

_MARKS = {
    **dict.fromkeys(["positive", "1", "+1", "p", "ポジ", "肯定"], 1),
    **dict.fromkeys(["negative", "-1", "n", "ネガ", "否定"], -1),
    **dict.fromkeys(["neutral", "0", "e", "中立"], 0),
}
_PREDICATE_MARKS = ("ポジ(", "ネガ(")


@dataclass(frozen=True, slots=True)
class Entry:
    expression: str
    polarity: int
    note: str = ""
    starter: bool = False


def checked_entry(expression: str, polarity: int, note: str = "") -> Entry:
    expression, note = " ".join(expression.split()), " ".join(note.split())
    if max(len(expression), len(note)) > MAX_CHARACTERS:
        raise Refusal("Longer than %(limit)s characters.", limit=MAX_CHARACTERS)
    if any(letter < " " or "\ud800" <= letter <= "\udfff" for letter in expression + note):
        raise Refusal("It holds characters that cannot be read.")
    if not expression_key(expression):
        raise Refusal("There is no expression to look for.")
    return Entry(expression, polarity, note)


def read(file: IO[bytes]) -> tuple[list[Entry], list[BadRow]]:
    """Each line tells its own format. Where two lines disagree on an expression, the first stands."""
    content = io.BytesIO(file.read(MAX_MEGABYTES * MEGABYTE + 1))
    if len(content.getvalue()) > MAX_MEGABYTES * MEGABYTE:
        raise Refusal("A lexicon file can have up to %(limit)s MB.", limit=MAX_MEGABYTES)
    try:
        lines = list(encoding.Text(content, encoding.detect(content, "utf-8")))
    except UnicodeError:
        raise Refusal("It holds characters that cannot be read.") from None
    if len(lines) > MAX_ENTRIES + 1:
        raise Refusal("A lexicon can have up to %(limit)s entries.", limit=MAX_ENTRIES)
    headed = bool(lines) and [fold(cell) for cell in _cells(lines[0])[:2]] == COLUMNS[:2]
    entries: dict[str, Entry] = {}
    first_said: dict[str, tuple[int, int]] = {}
    bad = []
    for number, line in enumerate(lines, 1):
        if not line.strip(" \t\r\n,") or line.startswith("# ") or (headed and number == 1):
            continue
        try:
            entry = _entry([_unguard(cell) if headed else cell for cell in _cells(line)])
        except Refusal as refusal:
            bad.append(BadRow(number, refusal.message, excerpt(line)))
            continue
        earlier, polarity = first_said.setdefault(expression_key(entry.expression), (number, entry.polarity))
        if polarity == entry.polarity:
            entries.setdefault(entry.expression, entry)
        else:
            cause = Message("Line %(line)s gives this expression another polarity.", {"line": earlier})
            bad.append(BadRow(number, cause, excerpt(line)))
    return list(entries.values()), bad


def write(entries: Iterable[Entry]) -> Iterator[bytes]:
    rows = ({"expression": e.expression, "polarity": NAMES[e.polarity], "note": e.note} for e in entries)
    return delimited.write(COLUMNS, rows)


def _cells(line: str) -> list[str]:
    # Cut below the csv module's limit on a cell; what is left is still refused as too long.
    return next(csv.reader([line[: 10 * MAX_CHARACTERS]], delimiter="\t" if "\t" in line else ","), [])


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and delimited.FORMULA.match(cell) else cell


def _entry(cells: list[str]) -> Entry:
    expression, mark, note = [*cells, "", "", ""][:3]
    # The dictionary of predicates has the mark first: ネガ（経験）, a tab, the expression.
    if fold(expression).startswith(_PREDICATE_MARKS) and fold(mark).strip() not in _MARKS:
        expression, mark, note = mark, fold(expression)[:2], expression
    polarity = _MARKS.get(fold(mark).strip())
    if polarity is None:
        raise Refusal("The second column must be positive, negative or neutral (or p, n, e).")
    return checked_entry(expression, polarity, note)
