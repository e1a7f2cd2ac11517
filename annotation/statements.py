"""Plain SQL for what every request or every label runs.

The ORM takes ten times longer to compose a short query than the database takes to answer it. The statements
are the same on SQLite and PostgreSQL.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

# A bound list lets SQLite reuse its compiled statement. A long one would pass its limit on parameters.
MOST_BOUND = 100

Stored = TypeVar("Stored", bound=Model)
Values = Sequence[Any] | Mapping[str, Any]


def run(statement: str, values: Values = ()) -> list[tuple[Any, ...]]:
    with connections[DEFAULT_DB_ALIAS].cursor() as wrapper:
        wrapper.execute(statement, values)
        # The wrapper would look up and wrap each of these anew.
        cursor = wrapper.cursor
        with wrapper.db.wrap_database_errors:
            return cursor.fetchall() if cursor.description else []


def among(statement: str, ids: Collection[int], *values: Any) -> tuple[str, list[Any]]:
    """Puts the ids in place of `{}`. The values are for the `%s` before it."""
    if len(ids) > MOST_BOUND:
        return statement.format(",".join(f"{id_:d}" for id_ in ids)), list(values)
    return statement.format(",".join(["%s"] * len(ids)) or "NULL"), [*values, *ids]


def rows_for(statement: str, ids: Collection[int], *values: Any) -> list[tuple[Any, ...]]:
    return run(*among(statement, ids, *values))


def fetch(model: type[Stored], rest: str, values: Values, **extra: str) -> list[Stored]:
    """Instances of the rows that `rest` chooses, in which the model's table is `this`.

    Each of `extra` is an expression whose value becomes an attribute.
    """
    names, columns, converters = _reading(model)
    connection, table = connections[DEFAULT_DB_ALIAS], model._meta.db_table
    found = []
    for row in run(f"SELECT {', '.join([columns, *extra.values()])} FROM {table} this {rest}", values):
        fields = list(row[: len(names)])
        for at, convert, column in converters:
            fields[at] = convert(fields[at], column, connection)
        found.append(instance := model.from_db(DEFAULT_DB_ALIAS, names, fields))
        vars(instance).update(zip(extra, row[len(names) :], strict=True))
    return found


def stored_time(time: datetime) -> Any:
    return connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value(time)


@cache
def _reading(model: type[Model]) -> tuple[list[str], str, list[tuple[int, Any, Any]]]:
    """Its fields' names, their columns, and what turns a stored value into Python's."""
    connection, fields = connections[DEFAULT_DB_ALIAS], model._meta.fields
    converters = [
        (at, convert, column)
        for at, column in enumerate(field.cached_col for field in fields)
        for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
    ]
    return [field.attname for field in fields], ", ".join(f'this."{f.column}"' for f in fields), converters
