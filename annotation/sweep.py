"""The worker's periodic round: it shows that a worker is alive, and starts whatever is overdue."""

import logging
import time
from datetime import timedelta
from itertools import count

from django.db import connection
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation import jobs
from annotation.models import Job, Pulse

ALIVE_WITHIN = timedelta(seconds=10)
BEATS_BETWEEN_WAKES = 5

# Dotted paths of functions without arguments, called about once a second. Apps add theirs in `ready`.
CHORES: list[str] = ["annotation.jobs.recover_stalled_jobs"]

log = logging.getLogger(__name__)


def worker_alive() -> bool:
    return Pulse.objects.filter(name="worker", at__gte=timezone.now() - ALIVE_WITHIN).exists()


def sweep_forever() -> None:
    for beat in count():
        try:
            sweep(wake=beat % BEATS_BETWEEN_WAKES == 0)
        except Exception:
            log.exception("The sweep failed, and will try again.")
            connection.close()
        time.sleep(jobs.BEAT_SECONDS)


def sweep(wake: bool = True) -> None:
    Pulse.objects.update_or_create(name="worker", defaults={"at": timezone.now()})
    if wake:
        # The broker may have lost their messages; a second message does no harm.
        for job_id in Job.objects.filter(state=Job.State.QUEUED).order_by("id").values_list("id", flat=True):
            jobs.wake_worker(job_id)
    if jobs.take_turn_to_sweep():
        for chore in CHORES:
            import_string(chore)()
