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
from django.db import Error, IntegrityError, connection, transaction
from django.db.models import Min, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.messages import Message, Refusal
from annotation.models import Job, Project, Pulse, User
from annotation.outages import DISK_FULL, outage_behind

TASK_NAME = "miwake.work_on"
BEAT_SECONDS = 1.0
MAX_MISSED_BEATS = 15
MAX_ATTEMPTS = 3
REPORT_SECONDS = 0.2
WORKER_STOPPED = Message("The worker stopped. Starting again.")
# Fewer than a worker's usual trainings, so that a comparison leaves room for an ordinary run.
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
    # Such jobs share a worker's threads for training, and never hold up another kind.
    trains: bool = False
    # Deleting a project waits for such a job, where it cancels any other.
    holds_project: bool = False
    # It keeps nothing of a text, so an erasure need not wait for it.
    textless: bool = False


KINDS: dict[str, JobKind] = {}
# The attempts that this process is making.
_held: dict[tuple[int, int], Job] = {}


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
            try:
                self._update(progress=fraction, message=step.to_json())
            except Error as error:
                # An hour's training should not end because the database restarted during a report.
                if connection.in_atomic_block or not outage_behind(error):
                    raise
                connection.close_if_unusable_or_obsolete()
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


def kinds_that(quality: Callable[[JobKind], bool]) -> list[str]:
    return [name for name, kind in KINDS.items() if quality(kind)]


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
        log.warning("The broker could not be reached (%s); the sweep will start job %s.", error, job_id)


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


def next_in_turn() -> list[Job]:
    """The waiting jobs that could be claimed now, oldest first."""
    waiting = Job.objects.filter(state=Job.State.QUEUED).only("project_id", "kind").order_by("id")
    if not waiting.exists():
        return []
    running = Job.objects.filter(state=Job.State.RUNNING)
    busy = set(running.values_list("project_id", "kind"))
    side_by_side = kinds_that(lambda kind: kind.side_by_side)
    firsts = waiting.exclude(kind__in=side_by_side).order_by().values("project", "kind").annotate(n=Min("id"))
    jobs = [
        job for job in waiting.filter(id__in=firsts.values("n")) if (job.project_id, job.kind) not in busy
    ]
    jobs += waiting.filter(kind__in=side_by_side)[: SLOTS - running.exclude(slot=None).count()]
    return sorted(jobs, key=lambda job: job.id)


def work_on(job_id: int) -> bool:
    """False for a job that is taken, finished or waiting for its turn, which is left alone."""
    job = Job.objects.filter(id=job_id, state=Job.State.QUEUED).first()
    if job is None or not _claim(job):
        return False
    with suppress(Refusal, Stopped):
        _perform(job, None)
    return True


def hand_back() -> None:
    """For a worker that is about to end, so that its jobs need not wait to be missed."""
    for job in list(_held.values()):
        _requeue(claim_of(job), WORKER_STOPPED)


def cancel_job(job: Job) -> None:
    """A waiting job ends at once, and a running one at its next report."""
    Job.objects.filter(id=job.id, state__in=Job.UNFINISHED).update(cancelling=True)
    job.refresh_from_db()
    if job.state == Job.State.QUEUED:
        if _claim(job):
            with _heartbeat(job):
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
        elif _may_start_again(job):
            _requeue(unchanged, WORKER_STOPPED)
        elif unchanged.update(attempts=job.attempts + 1, missed_beats=0):
            job.attempts += 1
            cause = Message("The process stopped before it finished. It may have run out of memory.")
            with _heartbeat(job):
                _end(job, Job.State.CANCELLED if job.cancelling else Job.State.FAILED, cause)


def _claim(job: Job) -> bool:
    waiting = Job.objects.filter(id=job.id, state=Job.State.QUEUED, attempts=job.attempts)
    claimed = {"state": Job.State.RUNNING, "attempts": job.attempts + 1, "missed_beats": 0}
    for slot in range(SLOTS) if job.kind in kinds_that(lambda kind: kind.side_by_side) else [None]:
        with suppress(IntegrityError), transaction.atomic():
            if waiting.update(**claimed, slot=slot, started=timezone.now()):
                job.refresh_from_db()
                return True
    return False


def _may_start_again(job: Job) -> bool:
    return not (job.cancelling or job.foreground or job.attempts >= MAX_ATTEMPTS)


def _requeue(claim: QuerySet[Job], why: Message) -> None:
    claim.update(state=Job.State.QUEUED, progress=0, missed_beats=0, message=why.to_json())


def _perform(job: Job, watcher: Watcher | None) -> None:
    progress = Progress(job, watcher)
    with _heartbeat(job):
        try:
            result = import_string(KINDS[job.kind].run)(job, progress)
            if not progress.finished:
                progress.finish(result)
            return
        except (Exception, KeyboardInterrupt) as raised:
            error = raised
        # Outside the handler, so that a new error is not taken for an effect of this one.
        _outlast_outage(job, partial(_answer_failure, job, error))
    raise error


def _outlast_outage(job: Job, write: Callable[[], None]) -> None:
    """What ended the job may also keep it from saying so. A command leaves that to the sweep."""
    while True:
        try:
            if not connection.in_atomic_block:
                connection.close_if_unusable_or_obsolete()
            return write()
        except Exception as error:
            if job.foreground or not outage_behind(error):
                raise
        time.sleep(BEAT_SECONDS)


def _answer_failure(job: Job, error: BaseException) -> None:
    if isinstance(error, Stopped | KeyboardInterrupt):
        _end(job, Job.State.CANCELLED)
    elif outage := outage_behind(error):
        # The job itself may be what filled the disk, and ending it gives that space back.
        if outage is not DISK_FULL and _may_start_again(job):
            _requeue(claim_of(job), Message("The database stopped answering. Starting again."))
        else:
            _end(job, Job.State.FAILED, outage.message)
    elif isinstance(error, Refusal):
        _end(job, Job.State.FAILED, error.message)
    else:
        cause = f"{type(error).__name__}: {error}"[:500]
        _end(job, Job.State.FAILED, Message("Something went wrong: %(cause)s", {"cause": cause}))


def _end(job: Job, state: str, cause: Message | None = None) -> None:
    """After an outage the job is still running, so that the clean-up is tried again."""
    if not claim_of(job).update(message=cause and cause.to_json()):
        return
    try:
        if clean_up := KINDS[job.kind].clean_up:
            import_string(clean_up)(job)
    except Exception as error:
        if outage_behind(error):
            raise
        log.exception("Job %s could not be cleaned up.", job.id)
    claim_of(job).update(state=state, finished=timezone.now())


@contextmanager
def _heartbeat(job: Job) -> Iterator[None]:
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(BEAT_SECONDS):
            with suppress(Error):
                claim_of(job).update(missed_beats=0)
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    _held[job.id, job.attempts] = job
    try:
        yield
    finally:
        del _held[job.id, job.attempts]
        ended.set()
