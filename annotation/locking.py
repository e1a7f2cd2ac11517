import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import connection, transaction

from annotation.models import Project
from annotation.statements import run

# SQLite makes a waiting writer sleep and retry. Threads that line up here follow one another at once.
_writers = threading.Lock()


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """A transaction in which nobody else changes the project's labels or leases. Keep it short."""
    sqlite = connection.vendor == "sqlite"
    # A thread that is inside a transaction already has the database, and must not wait for one that wants it.
    with _writers if sqlite and not connection.in_atomic_block else nullcontext(), transaction.atomic():
        # SQLite's IMMEDIATE transaction is already exclusive; PostgreSQL needs the row.
        if not sqlite:
            run("SELECT 1 FROM annotation_project WHERE id = %s FOR NO KEY UPDATE", [project.id])
        yield
