"""Which run a project serves."""

from annotation.models import Project
from modeling.models import ModelSettings, Run


def active_run(project: Project) -> Run | None:
    """Always read afresh, so that every process follows a change at once."""
    serving = ModelSettings.objects.filter(project=project).values("active_run")
    return project.runs.filter(id__in=serving).first()


def activate(run: Run) -> None:
    ModelSettings.objects.update_or_create(project=run.project, defaults={"active_run": run})


def activate_if_first(run: Run) -> None:
    if active_run(run.project) is None:
        activate(run)
