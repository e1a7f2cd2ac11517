"""Setting and dropping a project's goal."""

from dataclasses import asdict

from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Label, Project
from modeling.dashboard.goals import apply_goal, outlook, require_threshold_task
from modeling.dashboard.thresholds import save_thresholds
from modeling.evaluation.goals import Goal
from modeling.models import AppliedGoal, KeptGoal
from modeling.runs.activation import active_run


def keep_goal(project: Project, label: Label, goal: Goal, replace: bool = False) -> None:
    """Applies it to the active model at once. Only with `replace` do thresholds saved by hand give way."""
    require_threshold_task(project)
    label = label.merged_into or label
    if not label.trains:
        raise Refusal("No model answers “%(label)s”, so it has no threshold.", label=label.name)
    with locked(project):
        _forget(project)
        KeptGoal.objects.create(project=project, label=label, **asdict(goal))
        if run := active_run(project):
            if replace:
                # Refuses if there is nothing to put in their place.
                outlook(run, label.key, goal)
                save_thresholds(run, None)
            apply_goal(run)


def drop_goal(project: Project) -> None:
    """The runs whose thresholds it had set go back to their own."""
    with locked(project):
        _forget(project)


def _forget(project: Project) -> None:
    applied = AppliedGoal.objects.filter(run__project=project)
    project.runs.filter(id__in=applied.values("run")).update(saved_thresholds=None)
    applied.delete()
    KeptGoal.objects.filter(project=project).delete()
