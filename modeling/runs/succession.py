"""Whether an automatic run takes over from the active model."""

from collections.abc import Mapping
from copy import copy

import numpy as np
from django.db.models import Q

from annotation.locked_rows import current_lock
from annotation.messages import Message
from annotation.models import Item, Project
from modeling.dashboard.against import Against
from modeling.dashboard.goals import kept_goal
from modeling.dashboard.thresholds import saved_by_hand
from modeling.evaluation.enough import FOLDS
from modeling.evaluation.predictions import Predictions
from modeling.locking.test_sets import locked_filter
from modeling.models import Decision, Run
from modeling.runs.activation import activate, active_run
from modeling.runs.labelled import TEST_SPLIT
from modeling.runs.results import stored_predictions

LEAST_COMMON = 20
_EQUAL = 1e-12


def judged_ahead(run: Run) -> dict[tuple[int, bool], tuple[bool, Message]]:
    """For `activate_if_no_worse`. On a large run the comparison takes too long to make under the lock."""
    if not (active := active_run(run.project)):
        return {}
    later = copy(run)
    later.number = active.number + 1
    return {_standing(active): _judge(later, active)}


def _standing(active: Run) -> tuple[int, bool]:
    return active.id, bool(saved_by_hand(active))


def activate_if_no_worse(
    run: Run, ahead: Mapping[tuple[int, bool], tuple[bool, Message]] | None = None
) -> None:
    """Call it under the project's lock, once a first model has been activated."""
    active = active_run(run.project)
    if active is None:
        against, takes_over = None, False
        reason = Message("It does not clearly beat guessing, so the word lists go on deciding.")
    elif active == run:
        against, takes_over, reason = None, True, Message("There was no tested model to compare it with.")
    else:
        against, (takes_over, reason) = (
            active.number,
            (ahead or {}).get(_standing(active)) or _judge(run, active),
        )
        if takes_over:
            activate(run)
    Decision.objects.create(run=run, against=against, activated=takes_over, reason=reason.to_json())


def _judge(run: Run, active: Run) -> tuple[bool, Message]:
    """On held-out items with the same label in both, so that corrections win nothing.

    Never on a test set: the model that stays active would have been picked on it.
    """
    values: dict[str, str | int] = {"other": active.number}
    if not (run.figures and active.figures):
        return False, Message("This run or run %(other)s was not tested, so they cannot be compared.", values)
    if not _has_test_set(run.project):
        both = Against(run, active)
    elif run.project.about_authors:
        return False, Message(
            "Its figures come from the test set, which must not choose a model. Activate it yourself if you "
            "want it."
        )
    else:
        both = Against(run, active, rows_of=_out_of_fold)
    values["count"] = f"{both.compared:,}"
    if both.compared < LEAST_COMMON or (both.support >= FOLDS).sum() < 2:
        return False, Message(
            "It shares too few held-out items of each label with run %(other)s to be judged: "
            "%(count)s in all, not counting any test set.",
            values,
        )
    f1 = both.differences.overall["macro_f1"]
    values |= _written(f1.value, f1.other)
    if f1.difference < -_EQUAL:
        return False, Message(
            "Its macro F1 is lower than that of run %(other)s: %(ours)s against %(theirs)s, "
            "on %(count)s held-out items with the same label in both, none from a test set.",
            values,
        )
    # A goal moves the threshold, and then the order of the scores counts too.
    if (kept := kept_goal(run.project)) and kept.label_today in both.labels:
        ours, theirs = (curve["auc"] or 0 for curve in both.curves(kept.label_today))
        if ours < theirs - _EQUAL:
            return False, Message(
                "Its AUC for the goal's label is lower than that of run %(other)s: %(ours)s against "
                "%(theirs)s, on %(count)s held-out items with the same label in both, none from a test set.",
                values | _written(ours, theirs),
            )
    if saved_by_hand(active):
        return False, Message(
            "It is no worse than run %(other)s, but that run has thresholds saved by hand, which would be "
            "lost. Keep a goal instead, and each new model gets its own.",
            values,
        )
    return True, Message(
        "Its macro F1 is no lower than that of run %(other)s: %(ours)s against %(theirs)s, "
        "on %(count)s held-out items with the same label in both, none from a test set.",
        values,
    )


def _has_test_set(project: Project) -> bool:
    """Author pairs ignore an imported split."""
    marked = project.item_kind != Item.Kind.PAIR and project.posts.filter(split=TEST_SPLIT).exists()
    return marked or current_lock(project) is not None


def _out_of_fold(run: Run) -> Predictions:
    """By today's test set, because a run from before a lock has those rows among its folds."""
    unfit = Q(post__split=TEST_SPLIT) | locked_filter(run.project) | Q(origin=Item.Origin.RULE)
    ids = Item.objects.of(run.project).filter(unfit).values_list("id", flat=True)
    rows = stored_predictions(run)
    return rows.select(~np.isin(rows.item_ids, list(ids)))


def _written(ours: float, theirs: float) -> dict[str, str]:
    """With as many decimals as it takes to tell them apart."""
    digits = next((n for n in range(3, 8) if round(ours, n) != round(theirs, n)), 3)
    return {"ours": f"{ours:.{digits}f}", "theirs": f"{theirs:.{digits}f}"}
