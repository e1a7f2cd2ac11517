"""Multi-row INSERTs. Building model instances for `bulk_create` would take longer than all the rest."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from django.db import connection, models

from annotation.formats.cells import batches
from annotation.models import Reference
from annotation.statements import run


def insert(
    model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]], **shared: Any
) -> list[int]:
    """Insert rows of values for `fields`, ready for the database, and return their ids in order.

    Every other field gets its value from `shared`, or else its default.
    """
    rest = _others(model, fields, shared)
    quote = connection.ops.quote_name
    start = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, [*fields, *rest]))}) VALUES "
    ids: list[int] = []
    sqlite = connection.vendor == "sqlite"
    for batch in batches(rows):
        columns = [*zip(*batch, strict=True), *((value,) for value in rest.values())]
        marks = [_literal(column) for column in columns]
        bound = [
            column * (len(batch) // len(column))
            for column, mark in zip(columns, marks, strict=True)
            if not mark
        ]
        row = ",".join(mark or ("?" if sqlite else "%s") for mark in marks)
        statement = start + ",".join([f"({row})"] * len(batch))
        values = list(chain.from_iterable(zip(*bound, strict=True)))
        if sqlite:
            ids += _insert_directly(statement, values, len(batch))
        else:
            ids += sorted(id_ for (id_,) in run(f"{statement} RETURNING id", values))
    return ids


def insert_references(item_ids: Iterable[int], post_ids: Iterable[Sequence[int]]) -> None:
    """Each pair's reference posts, in order."""
    rows = (
        (item_id, post_id, position)
        for item_id, of_pair in zip(item_ids, post_ids, strict=True)
        for position, post_id in enumerate(of_pair)
    )
    insert(Reference, ["item_id", "post_id", "position"], rows)


def _insert_directly(statement: str, values: list[Any], count: int) -> range:
    """Django's rewriting of the marks, and RETURNING, would together double SQLite's time."""
    connection.ensure_connection()
    with connection.wrap_database_errors:
        last = connection.connection.execute(statement, values).lastrowid
    # One statement's ids follow one another.
    return range(last - count + 1, last + 1)


def _literal(column: Sequence[Any]) -> str | None:
    """Most columns are empty or one number throughout, and binding those would double the time."""
    first = column[0]
    if first != column[-1] or column.count(first) < len(column):
        return None
    return str(first) if type(first) is int else {None: "NULL", "": "''"}.get(first)


def _others(model: type[models.Model], fields: Sequence[str], shared: Mapping[str, Any]) -> dict[str, Any]:
    blank = model(**shared)
    return {
        field.attname: field.get_db_prep_save(getattr(blank, field.attname), connection)
        for field in model._meta.fields
        if field.attname not in ("id", *fields)
    }
