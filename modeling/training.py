"""Asking for a run. The work itself is in `running`, which only the process that trains imports."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Count, QuerySet

from annotation.jobs import Watcher, queue_job, run_now
from annotation.locking import locked
from annotation.models import Item, Job, Label, Project, User
from annotation.tasks import TASKS
from modeling.evaluation.enough import require_enough
from modeling.methods.registry import DEFAULT, find_method
from modeling.models import Run

KIND = "run"
TEST_SPLIT = "test"


def queue_run(
    project: Project,
    method: str = DEFAULT,
    parameters: Mapping[str, Any] | None = None,
    by: User | None = None,
) -> Job:
    """An equal job that has not started yet is returned instead: it will see the same labels."""
    recipe = _recipe(project, method, parameters)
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
    return run_now(project, KIND, _recipe(project, method, parameters), watcher=watcher).run


def item_kind(project: Project) -> str:
    return TASKS[project.task].item_kind


def training_labels(project: Project) -> QuerySet[Label]:
    return project.labels.active().filter(trains=True)


def labelled_items(project: Project, labels: list[Label]) -> QuerySet[Item]:
    project.refresh_from_db(fields=["visible_through"])
    return Item.objects.of(project).filter(label__in=labels)


def require_labels(project: Project) -> None:
    """Refuses, saying what is missing, if a run could not start."""
    labels = list(training_labels(project))
    items = labelled_items(project, labels).exclude(post__split=TEST_SPLIT)
    counts = dict(items.values_list("label").annotate(Count("id")))
    require_enough({label.name: counts.get(label.id, 0) for label in labels})


def _recipe(project: Project, method: str, parameters: Mapping[str, Any] | None) -> dict[str, Any]:
    found = find_method(method, item_kind(project))
    settled = found.settle(parameters or {})
    if found.learns:
        require_labels(project)
    else:
        found.require_answers([label.key for label in training_labels(project)])
    return {"method": method, "parameters": settled}
