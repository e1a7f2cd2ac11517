"""Multi-row INSERTs. Building model instances for `bulk_create` would take longer than all the rest."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from django.db import connection, models

from annotation.formats.cells import batches
from annotation.models import Reference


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
    with connection.cursor() as cursor:
        for batch in batches(rows):
            columns = [*zip(*batch, strict=True), *((value,) * len(batch) for value in rest.values())]
            marks = [_mark(column) for column in columns]
            bound = [column for column, mark in zip(columns, marks, strict=True) if mark == "%s"]
            sql = start + ",".join([f"({','.join(marks)})"] * len(batch))
            values = list(chain.from_iterable(zip(*bound, strict=True)))
            if connection.vendor == "sqlite":
                # One statement's ids follow one another, and RETURNING would add half to its time.
                last = cursor.execute(sql, values).lastrowid
                ids += range(last - len(batch) + 1, last + 1)
            else:
                cursor.execute(f"{sql} RETURNING id", values)
                ids += sorted(id_ for (id_,) in cursor.fetchall())
    return ids


def insert_references(item_ids: Iterable[int], post_ids: Iterable[Sequence[int]]) -> None:
    """Each pair's reference posts, in order."""
    rows = (
        (item_id, post_id, position)
        for item_id, of_pair in zip(item_ids, post_ids, strict=True)
        for position, post_id in enumerate(of_pair)
    )
    insert(Reference, ["item_id", "post_id", "position"], rows)


def _mark(column: Sequence[Any]) -> str:
    """Most columns are empty or one number throughout, and binding those would double the time."""
    first = column[0]
    if column.count(first) < len(column):
        return "%s"
    if type(first) is int:
        return str(first)
    return {None: "NULL", "": "''"}.get(first, "%s")


def _others(model: type[models.Model], fields: Sequence[str], shared: Mapping[str, Any]) -> dict[str, Any]:
    blank = model(**shared)
    return {
        field.attname: field.get_db_prep_save(getattr(blank, field.attname), connection)
        for field in model._meta.fields
        if field.attname not in ("id", *fields)
    }
