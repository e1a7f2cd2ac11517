"""One run against another, on the items that both were tested on, under today's names of the labels."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.messages import Refusal
from annotation.models import Item, Label
from modeling.dashboard.rivals import JUDGED_BY, LISTS
from modeling.evaluation.curves import curves
from modeling.evaluation.paired import Difference, Differences, differences
from modeling.evaluation.predictions import Predictions
from modeling.models import Run
from modeling.runs.merging import Merged
from modeling.runs.results import tested_predictions
from modeling.runs.subsets import surviving_items


@dataclass(frozen=True)
class Relabelled:
    """The common items whose label differs between the runs. A rename or a merge is no change."""

    count: int
    to_earlier_answer: int
    """Those whose later label is what the earlier run had predicted."""


@dataclass(frozen=True)
class ClassRow:
    label: Label
    support: int
    fixed: int
    broken: int
    figures: dict[str, Difference]


@dataclass(frozen=True)
class Answer:
    truth: Label
    predicted: Label
    score: float
    """Of the predicted label."""


@dataclass(frozen=True)
class Change:
    text: str | None
    """None if it has been removed since."""
    item: Item | None
    case: int | None
    """Of author pairs: its number in this run."""
    truth: Label
    """The label that both are judged by."""
    ours: Answer
    theirs: Answer


class Against:
    """Differences are `run` minus `other`. `rows_of` gives the predictions of a run that may be used."""

    def __init__(
        self,
        run: Run,
        other: Run,
        judged_by: str = JUDGED_BY[0],
        rows_of: Callable[[Run], Predictions] = tested_predictions,
    ) -> None:
        if judged_by not in JUDGED_BY:
            raise Refusal("The labels to judge by are one of: %(names)s.", names=", ".join(JUDGED_BY))
        self.run, self.other, self.judged_by = run, other, judged_by
        self.merged = Merged.together(run, other)
        self.labels = self.merged[0].labels
        common = _common(run, other, rows_of(run), rows_of(other))
        self.ours, self.theirs = map(Merged.convert, self.merged, common)
        self.common = len(self.ours)
        earlier, later = (self.ours, self.theirs)[:: 1 if run.number < other.number else -1]
        self.changed = earlier.truth != later.truth
        agreed = self.changed & (later.truth == earlier.predicted)
        self.relabelled = Relabelled(int(self.changed.sum()), int(agreed.sum()))
        self.truth = (earlier if judged_by == "earlier" else later).truth
        self.judged = ~self.changed if judged_by == "unchanged" else np.ones(self.common, bool)
        self.support = np.bincount(self.truth[self.judged], minlength=len(self.labels))
        self.compared = int(self.support.sum())

    @cached_property
    def differences(self) -> Differences:
        columns = (self.truth, self.ours.predicted, self.theirs.predicted, self.ours.groups)
        truth, ours, theirs, groups = (column[self.judged] for column in columns)
        return differences(truth, ours, theirs, groups, len(self.labels), self.run.seed)

    @cached_property
    def lists(self) -> dict[str, NDArray[np.bool_]]:
        right, was_right = self.ours.predicted == self.truth, self.theirs.predicted == self.truth
        rows = self.judged & ~right & was_right, self.judged & right & ~was_right, self.changed
        return dict(zip(LISTS, rows, strict=True))

    @property
    def counts(self) -> dict[str, int]:
        return {name: int(rows.sum()) for name, rows in self.lists.items()}

    @property
    def classes(self) -> list[ClassRow]:
        fixed, broken = (
            np.bincount(self.truth[self.lists[name]], minlength=len(self.labels)).tolist()
            for name in ("fixed", "broken")
        )
        return [
            ClassRow(self.labels[at], int(self.support[at]), fixed[at], broken[at], figures)
            for at, figures in self.differences.classes.items()
        ]

    def label(self, key: str = "") -> Label:
        return self.merged[0].label(key)

    def curves(self, label: Label) -> list[dict[str, Any]]:
        """This run's, then the other's."""
        found = []
        for merged, rows in zip(self.merged, (self.ours, self.theirs), strict=True):
            judged = replace(rows, truth=self.truth).select(self.judged)
            curve = curves(judged, merged.thresholds, self.labels.index(label))
            found.append({"run": merged.run.number, **curve.to_json()})
        return found

    def changes(self, name: str, truth: str = "") -> "Changes":
        """The largest moves of the true label's score come first."""
        if name not in LISTS:
            raise Refusal("The list is one of: %(names)s.", names=", ".join(LISTS))
        rows = np.flatnonzero(self.lists[name])
        if truth:
            rows = rows[self.truth[rows] == self.labels.index(self.label(truth))]
        moves = self.ours.scores[rows, self.truth[rows]] - self.theirs.scores[rows, self.truth[rows]]
        return Changes(self, rows[np.argsort(-abs(moves), kind="stable")])


@dataclass(frozen=True, eq=False)
class Changes:
    """A paginator can slice it; only the slice touches the database."""

    against: Against
    rows: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, page: slice) -> list[Change]:
        against, rows = self.against, self.rows[page]
        labels = against.labels

        def answer(side: Predictions, row: int) -> Answer:
            predicted = side.predicted[row]
            return Answer(labels[side.truth[row]], labels[predicted], float(side.scores[row, predicted]))

        return [
            Change(*shown, labels[against.truth[row]], answer(against.ours, row), answer(against.theirs, row))
            for row, shown in zip(
                rows, _shown(against.run, against.ours.item_ids[rows].tolist()), strict=True
            )
        ]


def _shown(run: Run, ids: list[int]) -> list[tuple[str | None, Item | None, int | None]]:
    if run.project.item_kind != "pair":
        items = surviving_items(run, ids)
        return [(items[id].text, items[id], None) if id in items else (None, None, None) for id in ids]

    from modeling.verification.case_texts import read_texts
    from modeling.verification.tested import case_results

    texts = read_texts(run.project, [case_results(run)[row].questioned for row in ids])
    return [(text.original if text else None, None, row) for row, text in zip(ids, texts, strict=True)]


def _common(run: Run, other: Run, ours: Predictions, theirs: Predictions) -> tuple[Predictions, Predictions]:
    if run.project.task == "attribution":
        # A text is ranked among all the others, so a run on other texts was asked other questions.
        same = run.report["length"] == other.report["length"] and np.array_equal(
            ours.item_ids, theirs.item_ids
        )
        rows = np.full(len(ours), True) if same else np.empty(0, np.intp)
        return replace(ours, groups=ours.truth).select(rows), theirs.select(rows)
    names = [ours.item_ids, theirs.item_ids]
    if run.project.item_kind == "pair":
        from modeling.verification.tested import case_results

        names = [case_results(run).name[ours.item_ids], case_results(other).name[theirs.item_ids]]
    _, here, there = np.intersect1d(names[0], names[1], assume_unique=True, return_indices=True)
    # Back into the run's own order, on which the resamples depend.
    partner = np.full(len(ours), -1)
    partner[here] = there
    return ours.select(partner >= 0), theirs.select(partner[partner >= 0])
