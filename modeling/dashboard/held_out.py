"""A run with a test set also scores its training items, out of fold. Those may be studied freely."""

from typing import TYPE_CHECKING

from annotation.models import Item
from modeling.models import Run
from modeling.runs.results import stored_predictions, tested_predictions

if TYPE_CHECKING:
    from modeling.evaluation.predictions import Predictions


def held_out_predictions(run: Run) -> "Predictions":
    """The tested rows, and the training rows of a run with a test set, but for those that a rule labelled."""
    import numpy as np

    if not _scores_training_items(run):
        return tested_predictions(run)
    rows = stored_predictions(run)
    by_rule = Item.objects.of(run.project).filter(origin=Item.Origin.RULE).values_list("id", flat=True)
    return rows.select(rows.tested | ~np.isin(rows.item_ids, list(by_rule)))


def training_predictions(run: Run) -> "Predictions | None":
    """None if the run scored nothing but its tested rows."""
    if not _scores_training_items(run):
        return None
    rows = held_out_predictions(run)
    return None if rows.tested.all() else rows.select(~rows.tested)


def _scores_training_items(run: Run) -> bool:
    if run.project.about_authors:
        return False
    return bool(run.figures) and not run.figures.get("cross_validated", True)
