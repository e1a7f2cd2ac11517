"""Asking for a run's index of texts."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from annotation.jobs import queue_job
from annotation.locking import locked
from annotation.models import Job
from modeling.models import Run

KIND = "text-index"
RETRY_AFTER = timedelta(minutes=1)


def finds_similar(run: Run) -> bool:
    if run.project.item_kind == "pair":
        return run.figures is not None
    return bool(run.reasons_file)


def after_run(run: Run) -> None:
    """A command may have no worker beside it. Its run, like a comparison's, is indexed when first opened."""
    if run.listed and run.job and not run.job.foreground and finds_similar(run):
        index_job(run)


def index_job(run: Run) -> Job:
    """The one that is under way or has just ended, or else a new one."""
    recent = Q(state__in=Job.UNFINISHED) | Q(finished__gt=timezone.now() - RETRY_AFTER)
    with locked(run.project):
        job = run.project.jobs.filter(recent, kind=KIND, parameters__run=run.number).last()
        return job or queue_job(run.project, KIND, {"run": run.number})
