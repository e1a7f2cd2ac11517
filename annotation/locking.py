import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import connection, transaction

from annotation.models import Project
from annotation.statements import run

# SQLite makes a waiting writer sleep and retry. Threads that line up here follow one another at once.
_writers = threading.Lock()
_runners = threading.Lock()
PATIENCE_SECONDS = 0.04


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


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """For speed alone, around many short statements. Nobody waits long for someone slow.

    A thread lets go of the interpreter at each step of a SQLite statement, and two such threads spend more
    time handing it to and fro than working.
    """
    mine = connection.vendor == "sqlite" and _runners.acquire(timeout=PATIENCE_SECONDS)
    try:
        yield
    finally:
        if mine:
            _runners.release()
