"""The run that answers for a pair project, and asking it for a scan. Cheap to import."""

from annotation.jobs import queue_job
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Job, Project, User
from modeling.models import Run
from modeling.runs.activation import active_run

SCAN = "scan"


def serving_run(project: Project) -> Run:
    if project.item_kind != "pair":
        raise Refusal("This needs a project of the task author-pair.")
    if run := active_run(project):
        return run
    raise Refusal("This project has no model yet. Press Retrain, or run “miwake train”.")


def queue_scan(project: Project, by: User | None = None) -> Job:
    """A scan with the same model that has not ended yet is returned instead."""
    parameters = {"run": serving_run(project).number}
    with locked(project):
        unfinished = project.jobs.filter(kind=SCAN, state__in=Job.UNFINISHED, cancelling=False)
        equal = [job for job in unfinished if job.parameters == parameters]
        return equal[0] if equal else queue_job(project, SCAN, parameters, by)


def latest_scan(project: Project, finished: bool = False) -> Job | None:
    scans = project.jobs.filter(kind=SCAN).order_by("-id")
    return (scans.filter(state=Job.State.DONE) if finished else scans.defer("result")).first()
