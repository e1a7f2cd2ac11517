"""An empty database's tables, made at once. Migrating step by step rebuilds every model a hundred times."""

from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.operations.fields import FieldOperation
from django.db.migrations.operations.models import IndexOperation, ModelOperation
from django.db.migrations.recorder import MigrationRecorder

# Their data migrations mend old rows, of which there are none.
_DJANGOS_APPS = ("auth", "contenttypes", "sessions")


def create_tables() -> None:
    """Only if no migration has been applied. One with SQL or Python of its own is left to `migrate`."""
    recorder = MigrationRecorder(connection)
    if recorder.applied_migrations():
        return
    graph = MigrationLoader(None).graph
    done = [key for key in graph.nodes if all(_plain(graph.nodes[each]) for each in graph.forwards_plan(key))]
    models = graph.make_state(done).apps.get_models()
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in models:
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        recorder.migration_qs.bulk_create(recorder.Migration(app=app, name=name) for app, name in done)


def _plain(migration: Migration) -> bool:
    return migration.app_label in _DJANGOS_APPS or all(
        isinstance(operation, ModelOperation | FieldOperation | IndexOperation)
        for operation in migration.operations
    )
