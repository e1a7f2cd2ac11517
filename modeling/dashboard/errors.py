"""The items behind a run's figures, most confident error first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from annotation.messages import Refusal
from annotation.models import Item
from modeling.dashboard.held_out import held_out_predictions, training_predictions
from modeling.dashboard.thresholds import read_thresholds
from modeling.models import Run
from modeling.review.filters import Filters, read_filters
from modeling.runs.results import RunClass, class_index, classes_of, tested_predictions
from modeling.runs.subsets import kind_subset, pattern_subset, subset_ids, surviving_items

if TYPE_CHECKING:
    from modeling.evaluation.predictions import Predictions

OUTCOMES = ("wrong", "right")


@dataclass(frozen=True)
class Selection:
    """Classes are indices; None lets every class through."""

    thresholds: Sequence[float]
    truth: int | None = None
    predicted: int | None = None
    either: int | None = None
    outcome: str = ""
    pattern: str = ""
    kind: str = ""
    closed: bool = False
    filters: Filters = field(default_factory=Filters)
    training: bool = False
    """The out-of-fold answers for the training items, in place of the test set's."""


@dataclass(frozen=True)
class Prediction:
    item: Item
    truth: RunClass
    predicted: RunClass
    scores: list[tuple[RunClass, float]]

    @property
    def wrong(self) -> bool:
        return self.truth.index != self.predicted.index

    @property
    def label_changed(self) -> bool:
        """Since the run. A merge alone does not count."""
        return self.item.label_id != self.truth.label_id_today

    @property
    def top_scores(self) -> list[tuple[RunClass, float]]:
        return sorted(self.scores, key=lambda pair: -pair[1])[:3]


def read_selection(run: Run, query: Mapping[str, str]) -> Selection:
    def index(name: str) -> int | None:
        return class_index(run, query[name]) if query.get(name) else None

    outcome = query.get("outcome", "")
    if outcome and outcome not in OUTCOMES:
        raise Refusal("The outcome is either “wrong” or “right”.")
    thresholds = read_thresholds(run, query.get("thresholds", ""))
    pattern, kind, closed = query.get("pattern", ""), query.get("kind", ""), query.get("test") == "closed"
    classes = index("truth"), index("predicted"), index("either")
    training = query.get("test") == "training"
    return Selection(thresholds, *classes, outcome, pattern, kind, closed, read_filters(query), training)


class Selected:
    """The selected predictions in order. A paginator can slice it; only the slice touches the database."""

    def __init__(self, run: Run, selection: Selection) -> None:
        self.run = run
        self.rows = _select(run, selection)
        self.errors = int((self.rows.truth != self.rows.predicted).sum())

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, page: slice) -> list[Prediction]:
        rows, classes = self.rows, classes_of(self.run)
        ids = rows.item_ids[page].tolist()
        items = surviving_items(self.run, ids)
        return [
            Prediction(items[id], classes[truth], classes[predicted], list(zip(classes, scores, strict=True)))
            for id, truth, predicted, scores in zip(
                ids, rows.truth[page], rows.predicted[page], rows.scores[page].tolist(), strict=True
            )
            if id in items
        ]


def _select(run: Run, selection: Selection) -> "Predictions":
    import numpy as np

    if run.project.item_kind == "pair":
        raise Refusal("A run on author pairs is tested on cases, not items. Ask for “cases/” instead.")
    rows = _candidates(run, selection).decided_at(selection.thresholds)
    if selection.pattern:
        rows = rows.select(np.isin(rows.item_ids, subset_ids(run, pattern_subset(selection.pattern))))
    if selection.kind:
        rows = rows.select(np.isin(rows.item_ids, subset_ids(run, kind_subset(selection.kind))))
    return narrowed(run, rows, selection)


def _candidates(run: Run, selection: Selection) -> "Predictions":
    if selection.training:
        if rows := training_predictions(run):
            return rows
        raise Refusal("This run has no test set, so its training items are the tested ones.")
    if not selection.closed and (selection.filters.slice or selection.filters.cause):
        # Each names its own items, on whichever side of the split they are.
        return held_out_predictions(run)
    return tested_predictions(run, selection.closed)


def narrowed(run: Run, rows: "Predictions", selection: Selection) -> "Predictions":
    """The rows with the selection's classes and outcome that pass its filters, worst first."""
    from modeling.evaluation.predictions import worst_first
    from modeling.review.matching import matching

    if selection.truth is not None:
        rows = rows.select(rows.truth == selection.truth)
    if selection.predicted is not None:
        rows = rows.select(rows.predicted == selection.predicted)
    if selection.either is not None:
        rows = rows.select((rows.truth == selection.either) | (rows.predicted == selection.either))
    if selection.outcome:
        rows = rows.select((rows.truth != rows.predicted) == (selection.outcome == "wrong"))
    rows = matching(run, rows, selection.filters)
    return rows.select(worst_first(rows, selection.thresholds))
