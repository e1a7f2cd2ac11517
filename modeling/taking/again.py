"""Asking for a run again, and whether it came out the same. The work itself is in `repeating`."""

import json
from typing import Any

from django.db.models import QuerySet

from annotation.jobs import Watcher, queue_job, run_now
from annotation.locking import locked
from annotation.messages import Message, Refusal
from annotation.models import Job, User
from modeling.methods.method import SEED
from modeling.models import Run
from modeling.runs.versions import installed

AGAIN = "run-again"
# The parts of `Run.report` that hold figures.
REPORTED = ("closed", "measures", "style", "patterns", "kinds")


def queue_repeat(run: Run, by: User | None = None) -> Job:
    """One that has not ended is returned instead."""
    with locked(run.project):
        waiting = repeat_jobs(run).filter(state__in=Job.UNFINISHED, cancelling=False).first()
        return waiting or queue_job(run.project, AGAIN, _recipe(run), by)


def repeat_now(run: Run, watcher: Watcher | None = None) -> Run:
    return run_now(run.project, AGAIN, _recipe(run), watcher=watcher).run


def repeat_jobs(run: Run) -> QuerySet[Job]:
    return run.project.jobs.filter(kind=AGAIN, parameters__again=run.number).order_by("-id")


def matched(repeat: Run) -> bool:
    """Every figure and interval, to the last digit."""
    assert repeat.original
    return _figures(repeat) == _figures(repeat.original)


def verdict(repeat: Run) -> Message:
    assert repeat.original
    numbers = {"repeat": repeat.number, "original": repeat.original.number}
    if matched(repeat):
        return Message("Run %(repeat)s matches run %(original)s in every figure.", numbers)
    return Message("The figures of run %(repeat)s differ from those of run %(original)s.", numbers)


def version_changes(run: Run) -> list[Message]:
    return [
        Message(
            "%(name)s has changed from version %(then)s to %(now)s.", {"name": name, "then": then, "now": now}
        )
        for name, then in run.versions.items()
        if (now := installed(name)) != then
    ]


def _figures(run: Run) -> list[Any]:
    """Through JSON, so that a run that is not saved yet compares as it will be stored."""
    return json.loads(json.dumps([run.figures, run.thresholds, *map(run.report.get, REPORTED)]))


def _recipe(run: Run) -> dict[str, Any]:
    if not run.frozen_file:
        raise Refusal("This run kept no frozen labels, so it cannot be made again. Retrain for one that can.")
    return {"method": run.method, "parameters": {**run.parameters, SEED.name: run.seed}, "again": run.number}
