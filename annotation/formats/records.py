"""Check each row, give it an id, and sort its cells by role."""

import hashlib
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from annotation.formats import limits
from annotation.formats.cells import as_cell
from annotation.formats.columns import fold
from annotation.formats.jsonl import TOO_DEEP
from annotation.formats.pair_cells import check_pair, known_answer, reference_texts
from annotation.formats.sentences import Span
from annotation.formats.shelf import Shelf
from annotation.formats.table import BadRow, Row, excerpt
from annotation.messages import Refusal

# PostgreSQL stores neither NUL nor half a surrogate pair.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
NUMBER = re.compile(r"(?:>>|#|No\.?)? ?(\d{1,9}|\d{1,3}(?:[, ]\d{3}){1,2})(?:\.0{0,2}|:)?")
SPLITS = {"テスト": "test", "評価": "test", "testing": "test", "訓練": "train", "学習": "train"}
YES = {"true", "1", "yes", "y", "はい", "○", "◯"}


class Record(NamedTuple):
    """One row: a post, and at most one label on it. Absent strings are empty.

    A tuple, because a frozen dataclass of this width takes several times as long to build.
    """

    line: int
    sheet: str
    text: str
    id: str
    extra: dict[str, Any]
    thread: str = ""
    title: str = ""
    number: int | None = None
    author: str = ""
    time: str = ""
    split: str = ""
    label: str = ""
    annotator: str = ""
    skipped: bool = False
    flagged: bool = False
    note: str = ""
    kind: str = ""
    # Where the row is about one sentence of `text`.
    span: Span | None = None
    # Where the row is an author pair, whose questioned post is `text`.
    references: tuple[str, ...] = ()
    reference_author: str = ""
    answer: bool | None = None


def to_records(
    rows: Iterable[Row | BadRow],
    roles: Mapping[str, str],
    encoding: str,
    further_references: Sequence[str] = (),
) -> Iterator[Record | BadRow]:
    role_of = {column: role for role, column in roles.items()}
    role_of |= dict.fromkeys(further_references, "references")
    # Numbers count within a thread, so where there is no thread column the title must tell threads apart.
    titles_are_threads = "thread" not in roles and "number" in roles
    # How often a text has come, by what else tells its rows apart.
    repeats: Shelf[int] = Shelf()
    for row in rows:
        if isinstance(row, BadRow):
            yield row
            continue
        fields: dict[str, Any] = {}
        extra = {}
        try:
            for column, value in row.cells.items():
                _check(value, encoding)
                if (role := role_of.get(column)) == "references":
                    texts = reference_texts(column, value)
                    _check(texts, encoding)
                    fields[role] = (*fields.get(role, ()), *texts)
                elif role:
                    fields[role] = _convert(role, column, value)
                # A post number such as “n/a” is kept as it came, and does not cost the post.
                if not role or (fields[role] is None and value not in (None, "")):
                    extra[column] = value
            if not fields.get("text", "").strip():
                raise Refusal("The text is empty.")
            if fields.get("note") and not fields.get("annotator"):
                extra[roles["note"]] = fields.pop("note")
            if "post" in roles:
                _place_in_post(fields)
            if "answer" in fields:
                fields["answer"] = known_answer(fields["answer"])
            if "references" in roles:
                check_pair(fields)
            if titles_are_threads:
                fields["thread"] = fields.get("title", "")[: limits.NAME_CHARACTERS]
        except Refusal as refusal:
            shown = [row.cells.get(roles.get("text", "")), *row.cells.values()]
            start = next((value for value in shown if isinstance(value, str) and value.strip()), "")
            yield BadRow(row.line, refusal.message, excerpt(start), row.sheet)
            continue
        if not fields.get("id"):
            fields["id"] = _stable_id(fields, repeats)
        yield Record(row.line, row.sheet, fields.pop("text"), fields.pop("id"), extra, **fields)


def _place_in_post(fields: dict[str, Any]) -> None:
    """Make the whole post the text, and the row's own text a span of it."""
    text, post = fields["text"], fields.pop("post", "")
    start, end = fields.pop("start", ""), fields.pop("end", "")
    if not (start or end) and post in ("", text):
        return
    first, last = _number(start), _number(end)
    if first is not None and last is not None:
        # Saving the file on Windows may have lengthened the post's line ends since the offsets were counted.
        for whole, part in ((post, text), (one_line_end(post), one_line_end(text))):
            if last <= len(whole) and whole[first:last] == part:
                fields.update(text=whole, span=(first, last))
                return
    raise Refusal("The text is not what the post holds from “start” to “end”.")


def numbered_id(thread: str, number: int | None) -> str:
    return f"{thread[: limits.NAME_CHARACTERS - 10]}#{number}"


def _stable_id(fields: Mapping[str, Any], repeats: Shelf[int]) -> str:
    """The same on every import of the file, and for the same post in a longer copy of it."""
    if fields.get("thread") and fields.get("number") is not None:
        return numbered_id(fields["thread"], fields["number"])
    content = "\0".join(
        str(fields.get(role) or "") for role in ("text", "thread", "number", "author", "time")
    )
    # The letter keeps a spreadsheet from reading a digest such as 12e3… as a number.
    digest = "h" + hashlib.blake2b(one_line_end(content).encode(), digest_size=8).hexdigest()
    key = hash((digest, fields.get("annotator", ""), fields.get("span"), fields.get("references")))
    repeats.tidy()
    count = repeats.held[key] = (repeats.peek(key) or 0) + 1
    return digest if count == 1 else f"{digest}-{count}"


def one_line_end(text: str) -> str:
    """For comparing only: saving a file on Windows changes its line ends, and not its posts."""
    return text.replace("\r\n", "\n")


def _check(value: Any, encoding: str, depth: int = 1) -> None:
    if isinstance(value, str):
        if len(value) > limits.CELL_CHARACTERS:
            raise Refusal("Longer than %(limit)s characters.", limit=limits.CELL_CHARACTERS)
        if found := UNSTORABLE.search(value):
            if found[0] == "\0":
                raise Refusal("Holds a NUL character, which cannot be stored.")
            raise Refusal(
                "Holds a broken character, or the file's encoding is not %(encoding)s.", encoding=encoding
            )
    elif isinstance(value, list | dict):
        if depth >= limits.JSON_DEPTH:
            raise Refusal(TOO_DEEP.template, **TOO_DEEP.values)
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(inner, encoding, depth + 1)
    elif isinstance(value, float) and not math.isfinite(value):
        raise Refusal("Holds a number too large to store.")


def _convert(role: str, column: str, value: Any) -> str | int | bool | None:
    if not isinstance(value, str):
        value = _scalar(role, column, value)
    if role in ("text", "note", "post"):
        return value
    value = value.strip()
    if role in ("skipped", "flagged"):
        return fold(value) in YES
    if role != "title" and len(value) > limits.NAME_CHARACTERS:
        raise Refusal(
            "“%(column)s” is longer than %(limit)s characters.", column=column, limit=limits.NAME_CHARACTERS
        )
    if role == "number":
        return _number(value)
    if role == "split":
        value = unicodedata.normalize("NFKC", value).casefold()
        return SPLITS.get(value, value)
    return value


def _scalar(role: str, column: str, value: Any) -> str:
    if isinstance(value, list) and role == "label" and len(value) < 2:  # As doccano writes a label.
        value = value[0] if value else None
    if isinstance(value, list | dict) and role in ("text", "label", "id"):
        raise Refusal("“%(column)s” holds several values, where one is expected.", column=column)
    return as_cell(value)


def _number(value: str) -> int | None:
    found = NUMBER.fullmatch(unicodedata.normalize("NFKC", value))
    return int(re.sub("[, ]", "", found[1])) if found else None
