"""The tables as some migrations left them, and the ids that they give out."""

from typing import Any

from django.apps.registry import Apps
from django.db import connection
from django.db.models import AutoField, Model


def tables_of(apps: Apps) -> dict[str, type[Model]]:
    models = apps.get_models(include_auto_created=True)
    return {each._meta.db_table: each for each in models if each._meta.managed and not each._meta.proxy}


def ask(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values or None)
        return cursor.fetchall() if cursor.description else []


def last_id(model: type[Model]) -> int:
    if not isinstance(key := model._meta.pk, AutoField):
        return 0
    if connection.vendor == "sqlite":
        found = ask("SELECT seq FROM sqlite_sequence WHERE name = %s", model._meta.db_table)
    else:
        sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
        found = ask(sql, model._meta.db_table, key.column)
    return (found and found[0][0]) or 0


def give_ids_after(model: type[Model], last: int) -> None:
    if not isinstance(key := model._meta.pk, AutoField) or last <= last_id(model):
        return
    table = model._meta.db_table
    if connection.vendor == "sqlite":
        ask("DELETE FROM sqlite_sequence WHERE name = %s", table)
        ask("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", table, last)
    else:
        ask("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", table, key.column, last)
