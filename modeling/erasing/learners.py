"""The runs that read some posts, and deleting them."""

from collections.abc import Collection
from functools import partial

from annotation.deleting import delete_files
from annotation.erasing.steps import Learner
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Job, Project
from modeling.models import Run
from modeling.runs.activation import active_run
from modeling.runs.frozen import Frozen
from modeling.runs.run_files import remove_files


def find(project: Project) -> list[Learner]:
    active = active_run(project)
    return [
        Learner(
            run.number, run.method, run.created, run == active, run.get_absolute_url(), partial(_read, run)
        )
        for run in project.runs.defer("report", "figures").order_by("number")
    ]


def _read(run: Run, post_ids: Collection[int]) -> bool:
    """A run that kept no record may have read anything."""
    return not run.frozen_file or not Frozen.read(run.frozen_file).post_ids().isdisjoint(post_ids)


def delete_runs(project: Project, numbers: Collection[int]) -> None:
    """With the jobs that made or examined them."""
    for run in project.runs.filter(number__in=numbers):
        with locked(project):
            jobs = [*project.jobs.filter(parameters__run=run.number, run=None), *filter(None, [run.job])]
            if any(job.state == Job.State.RUNNING for job in jobs):
                raise Refusal("An import or a run is under way. Erase when it has finished.")
            delete_files(run)
            run.delete()
            for job in jobs:
                remove_files(job)
                job.delete()
    for comparison in project.comparisons.filter(jobs=None):
        delete_files(comparison)
        comparison.delete()
