"""The exports of Label Studio and doccano, as tables with one row for each person's answer."""

import json
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain
from pathlib import PurePath
from typing import IO, Any

from annotation.formats import limits
from annotation.formats.cells import as_cell
from annotation.formats.columns import NAMES, fold
from annotation.formats.excel import UNPACKING_ERRORS
from annotation.formats.grid import unused_name
from annotation.formats.table import BadRow, Row, Table, excerpt
from annotation.messages import Message, Refusal

Rows = Iterator[Row | BadRow]
# They describe one answer. Kept, `created_at` would be taken for the time of the post.
STUDIO_BOOKKEEPING = ("annotationid", "createdat", "updatedat", "leadtime")
# With those of Label Studio's own templates.
LABEL_NAMES = (*NAMES["label"], "sentiment", "choice", "choices")
ANSWER_COLUMNS = ("annotator", "skipped", "note")
# doccano names a file after its member, but `all` where a project shares its labels.
NO_MEMBER = ("all", "pasted")
MOST_MEMBERS = 1000


def adapt(open_table: Callable[[], Table], name: str) -> Table:
    """Any other table comes back as it is."""
    table = open_table()
    if {"data", "annotations"} <= set(table.columns) and "text" not in table.columns:
        return _studio_tasks(table, open_table)
    if {"annotator", "annotationid", "leadtime"} <= set(map(fold, table.columns)):
        return _studio_table(table)
    if _is_doccanos(table):
        return _doccano(table, PurePath(name).stem)
    return table


def _changed(
    table: Table, columns: Sequence[str], change: Callable[[dict[str, Any]], dict[str, Any]]
) -> Table:
    rows = (replace(row, cells=change(row.cells)) if isinstance(row, Row) else row for row in table.rows)
    return replace(table, columns=columns, rows=rows)


def _label_among(names: Sequence[str]) -> str | None:
    return next((name for known in LABEL_NAMES for name in names if fold(name) == known), None)


def _studio_table(table: Table) -> Table:
    """CSV, TSV and JSON-MIN."""
    label = _label_among(table.columns)
    names = {
        name: "label" if name == label else name
        for name in table.columns
        if fold(name) not in STUDIO_BOOKKEEPING
    }

    def change(cells: dict[str, Any]) -> dict[str, Any]:
        return {names[n]: _chosen(value) if n == label else value for n, value in cells.items() if n in names}

    return _changed(table, list(names.values()), change)


def _chosen(value: Any) -> Any:
    """Several choices come as {"choices": […]}, which must not become the name of a label."""
    if isinstance(value, str) and value.startswith(('{"', '[{"')):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return value.get("choices", value) if isinstance(value, dict) else value


def _studio_tasks(first: Table, open_table: Callable[[], Table]) -> Table:
    """The full JSON. Its `predictions` and `drafts` are nobody's labels, and are left out."""
    fields: dict[str, None] = {"id": None}
    controls: dict[str, None] = {}
    for row in first.rows:
        if isinstance(row, Row) and isinstance(data := row.cells.get("data"), dict):
            fields |= dict.fromkeys(data)
            for answer in _objects(row.cells.get("annotations")):
                controls |= dict.fromkeys(_results(answer, "choices"))
        if len(fields) + len(controls) > limits.COLUMNS:
            raise Refusal("The file has more than %(limit)s columns.", limit=limits.COLUMNS)
    if len(fields) == 1:
        return open_table()
    main = _label_among(list(controls)) or next(iter(controls), "")
    columns = ["label", *ANSWER_COLUMNS]

    def place(name: str) -> str:
        columns.append(unused_name(name, columns))
        return columns[-1]

    of_field = {name: place(name) for name in fields}
    of_control = {name: "label" if fold(name) == fold(main) else place(name) for name in controls}

    def rows() -> Rows:
        for row in open_table().rows:
            if isinstance(row, BadRow):
                yield row
            else:
                yield from _task_rows(row, of_field, of_control)

    return Table([*columns[4:], *columns[:4]], rows())


def _task_rows(task: Row, of_field: dict[str, str], of_control: dict[str, str]) -> Rows:
    data = task.cells.get("data")
    fields = {"id": task.cells.get("id"), **(data if isinstance(data, dict) else {})}
    post = {of_field[name]: value for name, value in fields.items()}
    # One person can answer a task twice. Their last word stands.
    answers = sorted(
        _objects(task.cells.get("annotations")), key=lambda each: as_cell(each.get("updated_at"))
    )
    latest = {_person(answer) or at: answer for at, answer in enumerate(answers)}
    if not latest:
        yield replace(task, cells=post)
    for answer in latest.values():
        skipped, choices = bool(answer.get("was_cancelled")), _results(answer, "choices")
        notes = "\n".join(map(as_cell, chain.from_iterable(_results(answer, "text", "textarea").values())))
        cells = {"annotator": _person(answer), "skipped": skipped, "note": notes}
        if not skipped:
            cells |= {of_control[name]: each[0] if len(each) == 1 else each for name, each in choices.items()}
        yield replace(task, cells=post | cells)
        if answer.get("result") and not (skipped or "label" in cells):
            cause = Message("This answer has no choice for the label. Spans and ratings are not read.")
            yield BadRow(task.line, cause, excerpt(as_cell(post.get("text"))))


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _results(answer: dict[str, Any], key: str, kind: str = "choices") -> dict[str, list[Any]]:
    """By the name of the control. A result with a `start` is about a span, not the post."""
    return {
        as_cell(result.get("from_name")): value[key]
        for result in _objects(answer.get("result"))
        if result.get("type") == kind and isinstance(value := result.get("value"), dict)
        if isinstance(value.get(key), list) and "start" not in value
    }


def _person(answer: dict[str, Any]) -> str:
    who = answer.get("completed_by")
    return as_cell(who.get("email") or who.get("id") if isinstance(who, dict) else who)


def _is_doccanos(table: Table) -> bool:
    """In doccano's own spelling only: anybody's spreadsheet may have such columns."""
    annotated = any(fold(name) in NAMES["annotator"] for name in table.columns)
    return {"id", "text", "label", "Comments"} <= set(table.columns) and not annotated


def _doccano(table: Table, member: str) -> Table:
    note = unused_name("note", table.columns)
    kept = [name for name in table.columns if name != "Comments"]

    def change(cells: dict[str, Any]) -> dict[str, Any]:
        cells = dict(cells)
        comments = cells.pop("Comments", None)
        # A table joins several labels with #.
        if isinstance(label := cells.get("label"), str) and "#" in label and all(label.split("#")):
            cells["label"] = label.split("#")
        said = comments if isinstance(comments, list) else [comments]
        texts = (as_cell(each.get("comment") if isinstance(each, dict) else each) for each in said)
        return cells | {"annotator": "" if member in NO_MEMBER else member, note: "\n".join(texts)}

    return _changed(table, [*kept, "annotator", note], change)


def read_archive(file: IO[bytes], open_member: Callable[[IO[bytes], str], Table]) -> Table:
    """doccano's download: a zip archive with a file for each member. A row's `sheet` is that file."""

    def table_of(member: zipfile.ZipInfo) -> Table:
        table = open_member(archive.open(member), member.filename)
        if table.columns and not _is_doccanos(table):
            raise _not_doccanos()
        return _doccano(table, PurePath(member.filename).stem)

    def rows() -> Rows:
        with _unpacking():
            for member in members:
                yield from (replace(row, sheet=member.filename) for row in table_of(member).rows)

    with _unpacking():
        archive = zipfile.ZipFile(file)
        # macOS adds hidden files to an archive that is packed again.
        members = [each for each in archive.infolist() if not (each.is_dir() or _hidden(each.filename))]
        if not 0 < len(members) <= MOST_MEMBERS:
            raise _not_doccanos()
        if sum(member.file_size for member in members) > limits.UNPACKED_BYTES:
            raise Refusal(
                "The archive holds more than %(limit)s MB. Unpack it, and import its files.",
                limit=limits.UNPACKED_BYTES // limits.MEGABYTE,
            )
        members.sort(key=lambda member: member.filename)
        columns = dict.fromkeys(chain.from_iterable(table_of(member).columns for member in members))
    return Table(list(columns), rows())


def _hidden(name: str) -> bool:
    return PurePath(name).name.startswith(".")


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except UNPACKING_ERRORS:
        raise Refusal("The archive is damaged or has a password.") from None


def _not_doccanos() -> Refusal:
    return Refusal("Of zip archives, only doccano's exports are read. Unpack it, and import its files.")
