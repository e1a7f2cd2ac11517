"""Filling an empty database from an archive, at the migrations that the archive was made with."""

import io
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.apps.registry import Apps
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Field, Model

from annotation.backups import values
from annotation.backups.archive import MANIFEST, Archive, damaged
from annotation.backups.tables import ask, give_ids_after, tables_of
from annotation.jobs import Watcher
from annotation.messages import Message, Refusal

# Browsers' unsent answers and forums' cursors may hold ids that were given after the backup was made.
# New rows start this far on, so that none of those ids comes to mean something else.
ID_GAP = 10_000_000
# The share of the progress bar that the rows take.
ROWS = 0.8
_INTEGER_LIMITS = {"smallint": 2**15, "integer": 2**31}


def load(archive: Archive, ids_given: Mapping[str, int], watcher: Watcher) -> Counter[str]:
    """Returns how many values of each column had a character replaced that PostgreSQL cannot hold."""
    manifest, changed = archive.manifest, Counter[str]()
    models = tables_of(_migrate(set(manifest.migrations)))
    if set(models) != set(manifest.tables):
        raise damaged(MANIFEST)
    done = 0
    with _indexed_afterwards(list(models)):
        for name, model in models.items():
            for rows in _load_table(archive, model, changed):
                done += rows
                watcher(ROWS * done / manifest.rows, Message("Loading the database"))
            give_ids_after(model, manifest.tables[name].last_id)
        watcher(ROWS, Message("Indexing and upgrading the database"))
    # After the migrations, which on SQLite may rebuild a table and forget its count.
    for name, model in tables_of(_migrate()).items():
        if name in manifest.tables:
            give_ids_after(model, max(manifest.tables[name].last_id + ID_GAP, ids_given.get(name, 0)))
    if connection.vendor == "postgresql":
        ask("ANALYZE")
    return +changed


def _migrate(only: Collection[tuple[str, str]] | None = None) -> Apps:
    def settle(step: str, *_: object) -> None:
        # All of this is one transaction, and PostgreSQL alters no table that has checks still to make.
        if step == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    leaves = executor.loader.graph.leaf_nodes()
    plan = [
        (migration, backwards)
        for migration, backwards in executor.migration_plan(leaves)
        if only is None or (migration.app_label, migration.name) in only
    ]
    return executor.migrate(leaves, plan).apps


def _load_table(archive: Archive, model: type[Model], changed: Counter[str]) -> Iterator[int]:
    """Yields the number of rows of each batch."""
    name, quote = model._meta.db_table, connection.ops.quote_name
    by_column = {field.column: field for field in model._meta.local_fields}
    names = archive.manifest.tables[name].columns
    if Counter(names) != Counter(list(by_column)):
        raise damaged(name)
    fields, target = [by_column[each] for each in names], f"{quote(name)} ({', '.join(map(quote, names))})"
    # A migration may have made rows, which the archive has too.
    ask(f"DELETE FROM {quote(name)}")
    try:
        for rows in archive.batches(name):
            columns = list(zip(fields, zip(*rows, strict=True), strict=True))
            if connection.vendor == "sqlite":
                _insert(target, columns)
            else:
                _copy(target, [(field, _fitted(field, column, changed)) for field, column in columns])
            yield len(rows)
    except (ValueError, TypeError, OverflowError) as error:
        raise damaged(f"{name}: {error}") from error
    except DatabaseError as error:
        raise Refusal(
            "%(table)s could not be loaded: %(cause)s", table=name, cause=str(error)[:300]
        ) from error


def _insert(target: str, columns: Sequence[tuple["Field[Any, Any]", values.Column]]) -> None:
    rows = list(zip(*(values.to_sqlite(*each) for each in columns), strict=True))
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", rows)


def _copy(target: str, columns: Sequence[tuple["Field[Any, Any]", values.Column]]) -> None:
    rows = zip(*(values.to_copy_text(*each) for each in columns), strict=True)
    text = "\n".join(map("\t".join, rows)) + "\n"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.copy_expert(f"COPY {target} FROM STDIN", io.BytesIO(text.encode()), 2**16)


def _fitted(field: "Field[Any, Any]", column: values.Column, changed: Counter[str]) -> values.Column:
    """SQLite keeps a text or a number of any size. PostgreSQL's column is widened, so nothing is cut."""
    table, kind, wider = field.model._meta.db_table, field.db_type(connection) or "", None
    present = list(filter(None, column))
    if kind.startswith("varchar(") and max(map(len, present), default=0) > (field.max_length or 0):
        wider = "varchar"
    elif kind in _INTEGER_LIMITS and max(map(abs, present), default=0) >= _INTEGER_LIMITS[kind]:
        wider = "bigint"
    if wider:
        quote = connection.ops.quote_name
        ask(f"ALTER TABLE {quote(table)} ALTER {quote(str(field.column))} TYPE {wider}")
    if (fitted := values.storable(field, column)) is not column:
        changed[f"{table}.{field.column}"] += sum(map(lambda old, new: old != new, column, fitted))
    return fitted


@contextmanager
def _indexed_afterwards(tables: list[str]) -> Iterator[None]:
    """Indexing and checking all rows at once is several times as fast as doing it row by row."""
    if connection.vendor == "sqlite":
        found = ask("SELECT name, sql, tbl_name FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL")
        quote = connection.ops.quote_name
        steps = [(f"DROP INDEX {quote(name)}", sql) for name, sql, table in found if table in tables]
    else:
        steps = ask(_INDEXES_AND_KEYS, tables, tables)
    for drop, _ in steps:
        ask(drop)
    with connection.constraint_checks_disabled():
        yield
    for _, create in steps:
        ask(create)
    connection.check_constraints()


_INDEXES_AND_KEYS = """
    SELECT 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid)
    FROM pg_index
    WHERE indrelid = ANY(%s::regclass[]) AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)
    UNION ALL
    SELECT
        concat('ALTER TABLE ', conrelid::regclass, ' DROP CONSTRAINT ', quote_ident(conname)),
        concat('ALTER TABLE ', conrelid::regclass, ' ADD CONSTRAINT ', quote_ident(conname), ' ',
            pg_get_constraintdef(oid))
    FROM pg_constraint
    WHERE conrelid = ANY(%s::regclass[]) AND contype = 'f'
"""
