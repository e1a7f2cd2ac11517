"""Choosing a run's threshold by goal, and the goal that a project keeps for its active model."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from annotation.messages import Message, Refusal
from annotation.models import Label, Project
from modeling.dashboard.held_out import held_out_predictions
from modeling.dashboard.thresholds import save_thresholds, saved_by_hand
from modeling.evaluation.goals import Goal
from modeling.models import AppliedGoal, KeptGoal, Run
from modeling.runs.merging import Merged
from modeling.runs.results import require_figures

if TYPE_CHECKING:
    from modeling.evaluation.calibration import Calibration
    from modeling.evaluation.choosing import Choice


@dataclass(frozen=True)
class Outlook:
    label: Label
    goal: Goal
    choice: "Choice"
    calibration: "Calibration"
    thresholds: list[float]
    """In the order of the run's labels, for saving."""


@dataclass(frozen=True)
class Standing:
    """How the project's goal stands with one run."""

    state: str
    message: Message


STATES = ("applied", "nearest", "by_hand", "not_applied")


def require_threshold_task(project: Project) -> None:
    if project.task == "attribution":
        raise Refusal(
            "Attribution ranks the authors and flags nothing, so it has no threshold to choose. "
            "To accept or reject one author, use a project of author pairs."
        )


def outlook(run: Run, key: str, goal: Goal) -> Outlook:
    """`key` is today's; empty for the default label."""
    from modeling.evaluation.calibration import calibration
    from modeling.evaluation.choosing import choose
    from modeling.evaluation.curves import moved

    require_threshold_task(run.project)
    require_figures(run)
    merged = Merged.of(run)
    label = merged.label(key)
    index, rows = merged.labels.index(label), merged.convert(held_out_predictions(run))
    tested = rows.select(rows.tested)
    if not 0 < (tested.truth == index).sum() < len(tested):
        raise Refusal(
            "A threshold for “%(label)s” takes tested items with that label and without it. "
            "Label more items, then retrain.",
            label=label.name,
        )
    choice = choose(rows, merged.thresholds, index, goal, run.seed)
    thresholds = moved(merged.thresholds, index, choice.cut.threshold)[merged.places].tolist()
    return Outlook(label, goal, choice, calibration(tested, index, run.seed), thresholds)


def kept_goal(project: Project) -> KeptGoal | None:
    return KeptGoal.objects.select_related("label__merged_into").filter(project=project).first()


def apply_goal(run: Run) -> None:
    """Leaves alone thresholds that were saved by hand, and a run that cannot measure the goal."""
    kept = kept_goal(run.project)
    run.refresh_from_db(fields=["saved_thresholds"])
    if kept and not saved_by_hand(run):
        with suppress(Refusal):
            found = outlook(run, kept.label_today.key, kept.goal)
            save_thresholds(run, found.thresholds)
            AppliedGoal.objects.create(run=run, reached=found.choice.cut.reached)


def standing(run: Run) -> Standing:
    """For the active run of a project that keeps a goal."""
    values = {"run": run.number}
    if applied := AppliedGoal.objects.filter(run=run).first():
        if applied.reached:
            return Standing("applied", Message("The goal sets the thresholds of run %(run)s.", values))
        return Standing(
            "nearest",
            Message("Run %(run)s cannot reach the goal, and uses the threshold that comes nearest.", values),
        )
    if run.saved_thresholds:
        return Standing(
            "by_hand",
            Message("Run %(run)s keeps its thresholds saved by hand, so the goal is not applied.", values),
        )
    return Standing(
        "not_applied",
        Message(
            "Run %(run)s uses its own thresholds: those of the goal were removed, "
            "or it was not tested on the goal's label.",
            values,
        ),
    )
