"""All that `miwake prune` would delete, and deleting it."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from django.contrib.sessions.models import Session
from django.core.files.storage import default_storage
from django.utils import timezone

from annotation.formats.cells import batches
from annotation.messages import Refusal
from annotation.models import Job, Project
from modeling.models import Run
from modeling.pruning.leftovers import old_jobs, old_upgrade_copies, stray_files
from modeling.pruning.runs import delete_run, old_runs

DAYS, KEEP = 30, 10
MAX_DAYS = 10_000


@dataclass(frozen=True)
class Plan:
    runs: list[Run]
    jobs: list[int]
    sessions: list[str]
    files: list[str]
    upgrade_copies: list[Path]


def plan_pruning(days: int = DAYS, keep: int = KEEP, project: Project | None = None) -> Plan:
    """With a project, only its runs and jobs."""
    if not 0 <= days <= MAX_DAYS or keep < 1:
        raise Refusal("Give --days from 0 to %(most)s, and --keep of 1 or more.", most=MAX_DAYS)
    now = timezone.now()
    before = now - timedelta(days=days)
    jobs = old_jobs(before).values_list("id", flat=True)
    if project:
        return Plan(old_runs(project, before, keep), list(jobs.filter(project=project)), [], [], [])
    return Plan(
        [run for each in Project.objects.order_by("name") for run in old_runs(each, before, keep)],
        list(jobs),
        list(Session.objects.filter(expire_date__lt=now).values_list("pk", flat=True)),
        list(stray_files()),
        old_upgrade_copies(before),
    )


def prune(plan: Plan) -> list[Run]:
    """In short steps, so that labelling goes on. Returns the runs that have come to be needed meanwhile."""
    spared = list(plan.runs)
    for run in plan.runs:
        with suppress(Refusal):
            delete_run(run)
            spared.remove(run)
    for ids in batches(plan.jobs):
        Job.objects.filter(id__in=ids).only("id").delete()
    for keys in batches(plan.sessions):
        Session.objects.filter(pk__in=keys).delete()
    for name in plan.files:
        default_storage.delete(name)
    for copy in plan.upgrade_copies:
        copy.unlink(missing_ok=True)
    return spared
