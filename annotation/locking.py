from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from annotation.models import Project


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """A transaction in which nobody else changes the project's labels or leases. Keep it short."""
    with transaction.atomic():
        # SQLite's IMMEDIATE transaction is already exclusive; PostgreSQL needs the row.
        if connection.vendor != "sqlite":
            Project.objects.select_for_update(no_key=True).filter(id=project.id).exists()
        yield
