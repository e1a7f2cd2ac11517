"""Asking for a run. The work itself is in `running`, which only the process that trains imports."""

from collections.abc import Mapping
from typing import Any

from annotation.jobs import Watcher, queue_job, run_now
from annotation.locking import locked
from annotation.models import Job, Project, User
from modeling.families import family_of
from modeling.methods.registry import DEFAULT, find_method
from modeling.models import Run

KIND = "run"
# Dotted paths of quick functions of a run, called as it is published. A `registration` module adds to it.
AFTER_RUN: list[str] = []


def queue_run(
    project: Project,
    method: str = DEFAULT,
    parameters: Mapping[str, Any] | None = None,
    by: User | None = None,
) -> Job:
    """An equal job that has not started yet is returned instead: it will see the same labels."""
    recipe = recipe_for(project, method, parameters)
    with locked(project):
        waiting = project.jobs.filter(kind=KIND, state=Job.State.QUEUED, cancelling=False)
        equal = [job for job in waiting if job.parameters == recipe]
        return equal[0] if equal else queue_job(project, KIND, recipe, by)


def train_now(
    project: Project,
    method: str = DEFAULT,
    parameters: Mapping[str, Any] | None = None,
    watcher: Watcher | None = None,
) -> Run:
    """The job that `queue_run` queues, done in this process."""
    return run_now(project, KIND, recipe_for(project, method, parameters), watcher=watcher).run


def recipe_for(project: Project, method: str, parameters: Mapping[str, Any] | None) -> dict[str, Any]:
    """A job's parameters. Refuses if the method could not start."""
    family = family_of(project)
    found = find_method(method, family.kind)
    settled = found.settle(parameters or {})
    family.call("check", project, found, settled)
    return {"method": method, "parameters": settled}
