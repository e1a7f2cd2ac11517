"""Reading a list of words in the shapes that people save one."""

import csv
import io
import json
import re
from contextlib import suppress

from annotation.formats import encoding, excel
from annotation.formats.columns import fold
from annotation.formats.table import Options, Row
from annotation.messages import Refusal

HEADINGS = {
    fold(name)
    for name in (
        *("word", "words", "term", "terms", "keyword", "keywords", "phrase", "ngword", "ngwords"),
        *(
            "単語",
            "語",
            "語句",
            "用語",
            "ワード",
            "キーワード",
            "NGワード",
            "禁止語",
            "禁止ワード",
            "禁止用語",
        ),
    )
}
# Without the space it would be a hashtag.
COMMENT = re.compile(r"[#＃]+\s")
UNREADABLE = re.compile("[\0\ud800-\udfff]")


def words_in_file(content: bytes) -> list[str]:
    file = io.BytesIO(content)
    if content.startswith(excel.SIGNATURES):
        table = excel.read(file, Options(header=False))
        rows = [row.cells for row in table.rows if isinstance(row, Row)]
        return _words([[row.get(name, "") for name in table.columns] for row in rows])
    try:
        text = encoding.Text(file, encoding.detect(file, "utf-8")).read()
    except UnicodeError:
        text = "\0"
    if UNREADABLE.search(text):
        raise Refusal("It holds characters that cannot be read.")
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(text), list | dict):
            if isinstance(found, list) and all(isinstance(word, str) for word in found):
                return found
            raise Refusal("A JSON file must hold a plain list of words.")
    lines = [line for line in text.splitlines() if not COMMENT.match(line)]
    separator = next((mark for mark in "\t,;" if any(mark in line for line in lines)), ",")
    try:
        # Line by line, so that a stray quote cannot swallow the words below it.
        return _words(
            [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
        )
    except csv.Error:
        raise Refusal("It holds characters that cannot be read.") from None


def words_in_text(text: str) -> list[str]:
    """One a line, or all on one line between commas. A single comma is more likely part of a phrase."""
    lines = text.strip().splitlines()
    if len(lines) == 1 and len(parts := re.split("[,，、\t]", lines[0])) > 2:
        return parts
    return lines


def _words(grid: list[list[str]]) -> list[str]:
    rows = [row for row in grid if any(map(str.strip, row))]
    if not rows:
        return []
    top, *below = rows
    if not below:
        return [word for cell in top for word in words_in_text(cell)]
    for at, cell in enumerate(top):
        if fold(cell) in HEADINGS:
            return _column(below, at)
    if len(top) > 1 and all(row[0].strip().isdigit() for row in below):
        return _column(rows if top[0].strip().isdigit() else below, 1)
    return _column(rows, 0)


def _column(rows: list[list[str]], at: int) -> list[str]:
    return [row[at] for row in rows if at < len(row)]
