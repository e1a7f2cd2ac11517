"""Which run a project serves."""

from annotation.locking import locked
from annotation.models import Project
from modeling.dashboard.goals import apply_goal
from modeling.models import ModelSettings, Run, WordList


def active_run(project: Project) -> Run | None:
    """Always read afresh, so that every process follows a change at once."""
    serving = ModelSettings.objects.filter(project=project).values("active_run")
    return project.runs.filter(id__in=serving).first()


def activate(run: Run) -> None:
    """Every route to the active model ends here, so none is served without the project's goal."""
    with locked(run.project):
        run.listed = True
        run.save(update_fields=["listed"])
        apply_goal(run)
        ModelSettings.objects.update_or_create(project=run.project, defaults={"active_run": run})


def activate_if_first(run: Run) -> None:
    """A run that could not be tested also gives way to the first that was. A loaded model does not."""
    active = active_run(run.project)
    if active is None and _word_lists_guard_a_forum(run.project) and not _clearly_beats_chance(run):
        return
    if active is None or (active.figures is None and "elsewhere" not in active.report and _first_tested(run)):
        activate(run)


def _word_lists_guard_a_forum(project: Project) -> bool:
    lists = WordList.objects.filter(label__project=project).exclude(words=[])
    return project.scoring_tokens.exists() and lists.exists()


def _clearly_beats_chance(run: Run) -> bool:
    """Guessing reaches a macro F1 of one over the number of labels at most."""
    return bool(run.figures) and run.figures["intervals"]["macro_f1"][0] > 1 / len(run.labels)


def _first_tested(run: Run) -> bool:
    tested = run.project.runs.filter(listed=True, figures__isnull=False)
    return list(tested.values_list("id", flat=True)[:2]) == [run.id]
