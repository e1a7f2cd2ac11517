"""Background jobs. The row is the truth; the broker only wakes a worker.

An app registers a kind of job in its `AppConfig.ready`. A project runs one job of a kind at a time, unless
the kind is `side_by_side`. A job whose process dies starts again from the beginning, so `run` must first
clear what an earlier attempt left.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.conf import settings
from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.messages import Message, Refusal
from annotation.models import Job, Project, Pulse, User

TASK_NAME = "miwake.work_on"
BEAT_SECONDS = 1.0
MAX_MISSED_BEATS = 15
MAX_ATTEMPTS = 3
REPORT_SECONDS = 0.2
# Half of a worker's usual threads, so that imports and runs always find one free.
SLOTS = 2

log = logging.getLogger(__name__)
Watcher = Callable[[float, Message], None]


@dataclass(frozen=True)
class JobKind:
    """Dotted paths, so that heavy modules load only in the process that does the work."""

    # (job, progress) -> the result, as JSON
    run: str
    # (job) -> None. Removes what a failed or cancelled job left, while the job still holds its turn.
    clean_up: str | None = None
    # Such jobs do not wait for their project's others. Instead the whole server runs `SLOTS` of them at once.
    side_by_side: bool = False


KINDS: dict[str, JobKind] = {}


class Stopped(Exception):
    """The job was cancelled, or another process has taken it over."""


class Progress:
    """A running job's line to its row. Each call raises `Stopped` when the work should end."""

    def __init__(self, job: Job, watcher: Watcher | None) -> None:
        self._claim = claim_of(job).filter(cancelling=False)
        self._watcher = watcher
        self._reported = 0.0
        self.finished = False

    def __call__(self, fraction: float, step: Message) -> None:
        """Cheap enough to call often."""
        if time.monotonic() - self._reported >= REPORT_SECONDS:
            self._reported = time.monotonic()
            self._update(progress=fraction, message=step.to_json())
            if self._watcher:
                self._watcher(fraction, step)

    def check(self) -> None:
        """Call first in a transaction that writes, so that a stale attempt writes nothing."""
        self._update(missed_beats=0)

    def finish(self, result: Any) -> None:
        """Call last in the transaction that publishes the work, so that both happen or neither."""
        self._update(state=Job.State.DONE, progress=1, message=None, result=result, finished=timezone.now())
        self.finished = True

    def _update(self, **values: Any) -> None:
        if not self._claim.update(**values):
            raise Stopped


def claim_of(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(id=job.id, state=Job.State.RUNNING, attempts=job.attempts)


def queue_job(project: Project, kind: str, parameters: dict[str, Any], by: User | None = None) -> Job:
    job = Job.objects.create(project=project, kind=kind, parameters=parameters, by=by)
    transaction.on_commit(partial(wake_worker, job.id))
    return job


def wake_worker(job_id: int) -> None:
    try:
        import_string(settings.CELERY_APP).send_task(TASK_NAME, [job_id])
    except Exception as error:
        log.warning("The broker could not be reached (%s); the sweep will queue job %s again.", error, job_id)


def run_now(
    project: Project,
    kind: str,
    parameters: dict[str, Any],
    by: User | None = None,
    watcher: Watcher | None = None,
) -> Job:
    """Do a job in this process, once it is its turn. Raises what the job raises."""
    while True:
        with suppress(IntegrityError), transaction.atomic():
            job = Job.objects.create(
                project=project,
                kind=kind,
                parameters=parameters,
                by=by,
                foreground=True,
                state=Job.State.RUNNING,
                attempts=1,
                started=timezone.now(),
            )
            break
        if watcher:
            watcher(0, Message("Waiting for an earlier job of this project"))
        time.sleep(BEAT_SECONDS)
        # The earlier job's process may be dead, with no worker running to notice.
        if take_turn_to_sweep():
            recover_stalled_jobs()
    try:
        _perform(job, watcher)
    except Stopped:
        raise Refusal("The job was cancelled.") from None
    job.refresh_from_db()
    return job


def work_on(job_id: int) -> None:
    """A worker's task. A job that is taken, finished or waiting for its turn is left alone."""
    try:
        job = Job.objects.filter(id=job_id, state=Job.State.QUEUED).first()
        if job is None or not _claim(job):
            return
        with suppress(Refusal, Stopped):
            _perform(job, None)
    finally:
        if not connection.in_atomic_block:
            connection.close()


def cancel_job(job: Job) -> None:
    """A waiting job ends at once, and a running one at its next report."""
    Job.objects.filter(id=job.id, state__in=Job.UNFINISHED).update(cancelling=True)
    job.refresh_from_db()
    if job.state == Job.State.QUEUED:
        if _claim(job):
            _end(job, Job.State.CANCELLED)
        elif job.attempts == 0:
            # Another job holds the turn, and this one has written nothing to clean up.
            waiting = Job.objects.filter(id=job.id, state=Job.State.QUEUED, attempts=0)
            waiting.update(state=Job.State.CANCELLED, finished=timezone.now())
    job.refresh_from_db()


def take_turn_to_sweep() -> bool:
    """True for one process a beat, however many ask."""
    now = timezone.now()
    pulse, created = Pulse.objects.get_or_create(name="sweep", defaults={"at": now})
    due = abs((now - pulse.at).total_seconds()) >= BEAT_SECONDS * 0.9
    return created or (due and bool(Pulse.objects.filter(name="sweep", at=pulse.at).update(at=now)))


def recover_stalled_jobs() -> None:
    """Count a missed beat for each running job, and requeue or end those whose process has gone."""
    for job in Job.objects.filter(state=Job.State.RUNNING):
        unchanged = claim_of(job).filter(missed_beats=job.missed_beats)
        if job.missed_beats < MAX_MISSED_BEATS:
            unchanged.update(missed_beats=job.missed_beats + 1)
        elif not (job.cancelling or job.foreground or job.attempts >= MAX_ATTEMPTS):
            step = Message("The worker stopped. Starting again.")
            if unchanged.update(state=Job.State.QUEUED, progress=0, missed_beats=0, message=step.to_json()):
                wake_worker(job.id)
        elif unchanged.update(attempts=job.attempts + 1, missed_beats=0):
            job.attempts += 1
            cause = Message("The process stopped before it finished. It may have run out of memory.")
            _end(job, Job.State.CANCELLED if job.cancelling else Job.State.FAILED, cause)


def _claim(job: Job) -> bool:
    waiting = Job.objects.filter(id=job.id, state=Job.State.QUEUED, attempts=job.attempts)
    claimed = {"state": Job.State.RUNNING, "attempts": job.attempts + 1, "missed_beats": 0}
    for slot in range(SLOTS) if job.kind in _side_by_side() else [None]:
        with suppress(IntegrityError), transaction.atomic():
            if waiting.update(**claimed, slot=slot, started=timezone.now()):
                job.refresh_from_db()
                return True
    return False


def _perform(job: Job, watcher: Watcher | None) -> None:
    progress = Progress(job, watcher)
    with _heartbeat(job):
        try:
            result = import_string(KINDS[job.kind].run)(job, progress)
            if not progress.finished:
                progress.finish(result)
        except (Stopped, KeyboardInterrupt):
            _end(job, Job.State.CANCELLED)
            raise
        except Refusal as refusal:
            _end(job, Job.State.FAILED, refusal.message)
            raise
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"[:500]
            _end(job, Job.State.FAILED, Message("Something went wrong: %(cause)s", {"cause": cause}))
            raise
    _wake_next(job)


def _end(job: Job, state: str, cause: Message | None = None) -> None:
    try:
        if (clean_up := KINDS[job.kind].clean_up) and claim_of(job).exists():
            import_string(clean_up)(job)
    finally:
        claim_of(job).update(state=state, message=cause and cause.to_json(), finished=timezone.now())
    _wake_next(job)


def _wake_next(job: Job) -> None:
    waiting = Job.objects.filter(state=Job.State.QUEUED).order_by("id")
    if job.kind in _side_by_side():
        following = waiting.filter(kind__in=_side_by_side())[:SLOTS]
    else:
        following = waiting.filter(project_id=job.project_id, kind=job.kind)[:1]
    for each in following:
        wake_worker(each.id)


def _side_by_side() -> list[str]:
    return [name for name, kind in KINDS.items() if kind.side_by_side]


@contextmanager
def _heartbeat(job: Job) -> Iterator[None]:
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(BEAT_SECONDS):
            with suppress(DatabaseError):
                claim_of(job).update(missed_beats=0)
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
