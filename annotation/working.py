"""Which waiting jobs one worker process takes on.

Kinds that train share a few threads, and every other kind has its own. A job for which there is no room
stays in the database, where any worker finds it, so nothing ever waits inside a busy worker.
"""

import logging
import threading
from collections import Counter

from django.db import connection

from annotation import jobs
from annotation.models import Job
from annotation.outages import outage_behind

TRAININGS = 3
OF_EACH_OTHER_KIND = 2
TRAINING = "training"

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, trainings: int = TRAININGS) -> None:
        self._room = Counter({_lane(kind): OF_EACH_OTHER_KIND for kind in jobs.KINDS} | {TRAINING: trainings})
        # One more than the jobs can fill, so that the next message is always read.
        self.threads = self._room.total() + 1
        self._taken: set[int] = set()
        self._lock = threading.Lock()

    def answer(self, job_id: int) -> None:
        """The task that a broker's message starts."""
        try:
            job = Job.objects.filter(id=job_id, state=Job.State.QUEUED).first()
            if job and self._take(job):
                self._work(job)
        except Exception as error:
            report(f"Job {job_id}", error)
        finally:
            connection.close()

    def start_waiting(self) -> None:
        """Starts jobs that had to wait, or whose message was lost. It needs no broker."""
        for job in jobs.next_in_turn():
            if self._take(job):
                threading.Thread(target=self._work, args=[job], daemon=True).start()

    def stop(self) -> None:
        """Gives its jobs to other workers, or to the next one. The process should then end."""
        with self._lock:
            self._room.clear()
            self._taken.clear()
        jobs.hand_back()

    def _take(self, job: Job) -> bool:
        with self._lock:
            if job.id in self._taken or self._room[_lane(job.kind)] < 1:
                return False
            self._room[_lane(job.kind)] -= 1
            self._taken.add(job.id)
            return True

    def _release(self, job: Job) -> None:
        with self._lock:
            if job.id in self._taken:
                self._room[_lane(job.kind)] += 1
                self._taken.remove(job.id)

    def _work(self, job: Job) -> None:
        try:
            try:
                worked = jobs.work_on(job.id)
            finally:
                self._release(job)
            if worked:
                self.start_waiting()
        except Exception as error:
            report(f"Job {job.id}", error)
        finally:
            connection.close()


def report(what: str, error: Exception) -> None:
    """An outage takes one line of the log, and a bug its traceback."""
    if outage := outage_behind(error):
        log.error("%s was interrupted. %s", what, outage.message)
    else:
        log.error("%s failed.", what, exc_info=error)


def _lane(kind: str) -> str:
    """A kind that only a newer worker knows has a lane without room."""
    return TRAINING if kind in jobs.KINDS and jobs.KINDS[kind].trains else kind
