"""Deleting a run, and which runs are old enough to go unasked."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from django.core.files.storage import default_storage
from django.db.models import FileField, Q

from annotation.locked_rows import current_lock
from annotation.locking import locked
from annotation.messages import Message, Refusal
from annotation.models import Job, Project
from modeling.dashboard.thresholds import saved_by_hand
from modeling.models import Run, SliceSearch, TextIndex
from modeling.models.moderation import Traffic
from modeling.runs.activation import active_run
from modeling.taking.again import repeat_jobs
from modeling.verification.serving import SCAN


def why_needed(run: Run) -> Message | None:
    """The live filter and the goal use the active model, and no other."""
    number = {"number": run.number}
    if run == active_run(run.project):
        return Message("Run %(number)s is the active model. Make another run active first.", number)
    # A waiting search for its weak slices, or the like, goes with it.
    reading = Q(parameters__run=run.number) & (Q(state=Job.State.RUNNING) | Q(kind=SCAN))
    beside = Q(comparisons=run.comparison_id) if run.comparison_id else Q(pk__in=[])
    jobs = run.project.jobs.filter(reading | beside | Q(pk__in=repeat_jobs(run).values("pk")))
    if jobs.filter(state__in=Job.UNFINISHED).exists():
        return Message(
            "Run %(number)s is needed by work that has not finished. Try again afterwards.", number
        )
    return None


def delete_run(run: Run) -> None:
    """No label, ruling or cause tag belongs to a run, so all of those stay."""
    from modeling.erasing.learners import delete_runs

    with locked(run.project):
        if reason := why_needed(run):
            raise Refusal(reason.template, **reason.values)
        delete_runs(run.project, [run.number])


def old_runs(project: Project, before: datetime, keep: int) -> list[Run]:
    """None while a test set is locked: its reports count the earlier runs that saw its rows."""
    if current_lock(project):
        return []
    runs = list(project.runs.defer("report", "figures").order_by("-number"))
    served = Traffic.objects.filter(project=project, hour__gte=before.timestamp() // 3600)
    numbers = set(served.values_list("run", flat=True).distinct())
    kept = {*runs[:1], *[run for run in runs if run.listed][:keep]}
    kept.update(
        run
        for run in runs
        if run.created >= before or run.number in numbers or saved_by_hand(run) or why_needed(run)
    )
    # Half a leaderboard would mislead.
    comparisons = {run.comparison_id for run in kept} - {None}
    return [run for run in reversed(runs) if run not in kept and run.comparison_id not in comparisons]


def size_of(run: Run) -> int:
    rows = [run, *TextIndex.objects.filter(run=run), *SliceSearch.objects.filter(run=run)]
    files = (
        getattr(row, field.name) for row in rows for field in row._meta.fields if isinstance(field, FileField)
    )
    return stored_size(file.name for file in files if file)


def stored_size(names: Iterable[str]) -> int:
    size = 0
    for name in names:
        with suppress(FileNotFoundError):
            size += default_storage.size(name)
    return size
