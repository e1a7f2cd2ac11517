"""The worker's periodic round: it shows that a worker is alive, and starts whatever is overdue."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation import jobs
from annotation.models import Pulse
from annotation.working import Worker, report

ALIVE_WITHIN = timedelta(seconds=10)

# Dotted paths of functions without arguments, called about once a second. Apps add theirs in `ready`.
CHORES: list[str] = ["annotation.jobs.recover_stalled_jobs"]


def worker_alive() -> bool:
    return Pulse.objects.filter(name="worker", at__gte=timezone.now() - ALIVE_WITHIN).exists()


def sweep_forever(worker: Worker) -> None:
    while True:
        with _surviving("The sweep"):
            sweep()
            worker.start_waiting()
            # A container's health check reads its time.
            (settings.DATA_DIR / "worker.alive").touch()
        time.sleep(jobs.BEAT_SECONDS)


def sweep() -> None:
    # Not `update_or_create`, whose row lock a frozen worker would keep from all the others.
    if not Pulse.objects.filter(name="worker").update(at=timezone.now()):
        Pulse.objects.get_or_create(name="worker", defaults={"at": timezone.now()})
    if jobs.take_turn_to_sweep():
        for chore in CHORES:
            with _surviving(chore):
                import_string(chore)()


@contextmanager
def _surviving(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        report(what, error)
        connection.close()
