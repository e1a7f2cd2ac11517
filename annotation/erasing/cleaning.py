"""Writing SQLite's file afresh after an erasure.

Overwriting the deleted rows is not enough: moving a row between pages leaves a stray copy of it behind.
Only VACUUM removes those, and it stops every write while it runs. So a large file waits for a quiet time.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.db import OperationalError, connection
from django.db.models import Max

from annotation.jobs import Progress, queue_job
from annotation.messages import Message, Refusal
from annotation.models import Annotation, Job, Post, User
from annotation.models.erasures import Erasure
from annotation.models.reviewing import LabelChange

KIND = "clean-file"
AT_ONCE_BYTES = 50_000_000
QUIET_SECONDS = 600
CHECKPOINT_MILLISECONDS = 1000
# At emptying the log: in a request, and in a job or a command.
TRIES, PATIENT_TRIES = 3, 30

# The last ids that this process's sweep saw, and since when.
_quiet: dict[tuple[Any, ...], float] = {}


@contextmanager
def overwriting() -> Iterator[None]:
    """What is deleted inside is zeroed."""
    if connection.vendor == "sqlite":
        with _pragma("secure_delete", 1):
            yield
    else:
        yield


def clean_if_quick(erasure: Erasure) -> None:
    if _quick():
        clean(erasure, TRIES)
    else:
        _empty_log(TRIES)


def start_cleaning(erasure: Erasure, by: User | None) -> None:
    if _quick():
        clean(erasure, TRIES)
    elif not ((job := latest_cleaning(erasure)) and job.unfinished):
        queue_job(erasure.project, KIND, {}, by)


def latest_cleaning(erasure: Erasure) -> Job | None:
    """Unless it succeeded."""
    job = erasure.project.jobs.filter(kind=KIND, created__gt=erasure.created).order_by("id").last()
    return None if job and job.state == Job.State.DONE else job


def clean(erasure: Erasure, tries: int = PATIENT_TRIES) -> None:
    """It serves every erasure so far, unless the disk is too full or a long read still needs the log."""
    waiting = list(Erasure.objects.filter(compacted=False).values_list("id", flat=True))
    erasure.compacted = connection.vendor != "sqlite" or (_vacuum() and _empty_log(tries))
    if erasure.compacted:
        Erasure.objects.filter(id__in=waiting).update(compacted=True)


def run_cleaning(job: Job, progress: Progress) -> None:
    progress(0, Message("Writing the database's file afresh"))
    if erasure := job.project.erasures.filter(compacted=False).first():
        clean(erasure)
        if not erasure.compacted:
            raise Refusal("The database's file could not be cleaned: it was in use, or the disk is full.")


def clean_when_quiet() -> None:
    """A chore of the sweep."""
    erasure = Erasure.objects.filter(compacted=False).first()
    if erasure is None or Job.objects.filter(state__in=Job.UNFINISHED).exists():
        _quiet.clear()
        return
    state = tuple(each.objects.aggregate(last=Max("id"))["last"] for each in (Annotation, LabelChange, Post))
    if state not in _quiet:
        _quiet.clear()
    if time.monotonic() - _quiet.setdefault(state, time.monotonic()) >= QUIET_SECONDS:
        _quiet.clear()
        queue_job(erasure.project, KIND, {})


def _quick() -> bool:
    return (
        connection.vendor != "sqlite" or Path(connection.settings_dict["NAME"]).stat().st_size < AT_ONCE_BYTES
    )


def _vacuum() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
    except OperationalError:
        return False
    return True


def _empty_log(tries: int) -> bool:
    """A checkpoint fails at once while another connection makes one, as any may after a large write."""
    for _ in range(tries):
        if _checkpoint():
            return True
        time.sleep(CHECKPOINT_MILLISECONDS / 1000)
    return False


def _checkpoint() -> bool:
    # Every writer waits for as long as the checkpoint does.
    with _pragma("busy_timeout", CHECKPOINT_MILLISECONDS), connection.cursor() as cursor:
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        except OperationalError:
            return False
        return not cursor.fetchone()[0]


@contextmanager
def _pragma(name: str, value: int) -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute(f"PRAGMA {name}")
        (usual,) = cursor.fetchone()
        cursor.execute(f"PRAGMA {name}={value}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA {name}={usual}")
