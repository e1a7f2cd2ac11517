"""Asking for a run's weak slices. Cheap to import: the work is in `searching`."""

from annotation.jobs import queue_job
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Job, User
from modeling.models import Run, SliceSearch
from modeling.runs.results import require_figures

KIND = "slices"


def require_sliceable(run: Run) -> None:
    require_figures(run)
    if run.project.task == "attribution":
        raise Refusal(
            "Attribution is tested on texts that each join many posts, so no post's thread, length or words "
            "describe an error. The run's figures show the weak authors, and each text that was missed."
        )


def search_after_run(run: Run) -> None:
    """A command has no worker to count on, so its run's search waits until someone asks for it."""
    in_background = run.job is not None and not run.job.foreground
    if in_background and run.listed and run.figures and run.project.task != "attribution":
        queue_job(run.project, KIND, {"run": run.number}, run.by)


def search_of(run: Run, by: User | None, again: bool = False) -> SliceSearch | Job:
    """The result, or else the job that makes it. A failed or cancelled one is repeated only `again`."""
    require_sliceable(run)
    searches = SliceSearch.objects.filter(run=run)
    if search := searches.first():
        return search
    with locked(run.project):
        if search := searches.first():
            return search
        job = run.project.jobs.filter(kind=KIND, parameters__run=run.number).order_by("id").last()
        if job and (job.unfinished or not again):
            return job
        return queue_job(run.project, KIND, {"run": run.number}, by)
