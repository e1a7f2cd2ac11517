"""What happens to a run's figures as one class's threshold moves.

A row gets the class with the largest score ÷ threshold, so only the thresholds' proportions matter. *The
threshold of a class* is its share of their sum; moving it to t leaves 1 - t to the others, in the proportions
that they had. With two classes that is the usual rule: a score above t decides.
"""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from modeling.evaluation.metrics import Floats, rates, ratio
from modeling.evaluation.predictions import Predictions, decide

GRID = np.arange(1, 200) / 200
CURVE_POINTS = 200
HISTOGRAM_BINS = 25
# Thresholds closer than this cannot be told apart safely in floating point.
RESOLUTION = 1e-9


@dataclass(frozen=True, eq=False)
class Sweep:
    """The figures at each stop of one class's slider. Stops are the first axis of every array."""

    stops: Floats
    thresholds: Floats  # of every class: what `decide` takes
    start: int  # the stop at which nothing has moved
    best: int  # the stop with the class's highest F1
    figures: dict[str, Floats]  # as `metrics.rates`
    false_positive_rate: Floats
    cells: dict[tuple[int, int], NDArray[np.intp]]  # of the confusion matrix; those left out are always 0


@dataclass(frozen=True, eq=False)
class Curves:
    """One class against the rest, by falling threshold: the precision-recall and the ROC curve."""

    precision: Floats
    recall: Floats
    false_positive_rate: Floats
    auc: float | None

    def to_json(self) -> dict[str, Any]:
        return {name: np.asarray(values).tolist() for name, values in vars(self).items()}


def share(thresholds: ArrayLike, index: int) -> float:
    values = np.asarray(thresholds, float)
    return float(values[index] / values.sum())


def moved(thresholds: ArrayLike, index: int, to: float) -> Floats:
    """All the thresholds, once that of class `index` is `to`."""
    values = np.array(thresholds, float)
    if to != share(values, index):
        values[index] = 0
        values = values / values.sum() * (1 - to)
        values[index] = to
    return values


def tipping_points(scores: NDArray[np.floating], thresholds: ArrayLike, index: int) -> Floats:
    """For each row, the threshold below which it gets class `index`. With two classes, that is its score."""
    weights = np.array(thresholds, float)
    weights /= np.delete(weights, index).sum()
    # Column by column: a maximum along short rows is many times slower.
    rival = reduce(np.maximum, (scores[:, at] / weight for at, weight in enumerate(weights) if at != index))
    return scores[:, index] / np.maximum(scores[:, index] + rival, np.finfo(float).tiny)


def sweep(rows: Predictions, thresholds: ArrayLike, index: int) -> Sweep:
    classes = rows.scores.shape[1]
    tipping = tipping_points(rows.scores, thresholds, index)
    start = share(thresholds, index)
    stops = GRID
    for wanted in (_best_threshold(rows.truth == index, tipping), start):
        stops = np.sort(np.append(stops[abs(stops - wanted) > RESOLUTION / 4], wanted))
    table = np.array([moved(thresholds, index, stop) for stop in stops])

    # A row keeps the class up to some stop, then falls to its runner-up. Only the stop nearest to its tipping
    # point is in doubt, and `decide` itself settles that one, so that ties fall here as they do in serving.
    nearest = np.searchsorted((stops[:-1] + stops[1:]) / 2, tipping)
    falls_at = nearest + (decide(rows.scores, table[nearest]) == index)
    runner_up = decide(np.where(np.arange(classes) == index, -1, rows.scores), thresholds)

    pairs, pair = np.unique(rows.truth.astype(np.intp) * classes + runner_up, return_inverse=True)
    falls = np.bincount(pair * (len(stops) + 1) + falls_at, minlength=len(pairs) * (len(stops) + 1))
    fallen = falls.reshape(len(pairs), len(stops) + 1).cumsum(1)[:, :-1]
    support = np.bincount(rows.truth, minlength=classes)
    cells = {(truth, index): np.full(len(stops), count) for truth, count in enumerate(support)}
    for code, counts in zip(pairs.tolist(), fallen, strict=True):
        cells[divmod(code, classes)] = counts
        cells[code // classes, index] -= counts

    hits, flagged = np.zeros((2, len(stops), classes), np.intp)
    for (truth, predicted), counts in cells.items():
        flagged[:, predicted] += counts
        if truth == predicted:
            hits[:, truth] = counts
    figures = rates(hits, flagged, support)
    f1 = figures["f1"][:, index]
    return Sweep(
        stops=stops,
        thresholds=table,
        start=int(np.searchsorted(stops, start)),
        best=int(np.where(f1 == f1.max(), abs(stops - start), np.inf).argmin()),
        figures=figures,
        false_positive_rate=ratio(flagged[:, index] - hits[:, index], len(rows) - support[index]),
        cells=cells,
    )


def curves(rows: Predictions, thresholds: ArrayLike, index: int) -> Curves:
    """Thinned to about `CURVE_POINTS`, evenly along the ROC curve; the ends and the best F1 stay."""
    positive = rows.truth == index
    tipping = tipping_points(rows.scores, thresholds, index)
    _, hits, flagged = _ranking(positive, tipping)
    precision, recall = ratio(hits, flagged), ratio(hits, positive.sum())
    false_positive_rate = ratio(flagged - hits, (~positive).sum())
    kept = thinned(recall + false_positive_rate, ratio(hits, flagged + positive.sum()))
    area = np.trapezoid(np.append(0, recall), np.append(0, false_positive_rate))
    auc = float(area) if 0 < positive.sum() < len(positive) else None
    return Curves(precision[kept], recall[kept], false_positive_rate[kept], auc)


def thinned(length: Floats, merit: Floats) -> NDArray[np.intp]:
    """About `CURVE_POINTS` places, evenly along a curve's rising `length`, with its ends and its best."""
    if len(length) <= CURVE_POINTS:
        return np.arange(len(length))
    even = np.searchsorted(length, np.linspace(0, length[-1], CURVE_POINTS))
    return np.union1d(even, [len(length) - 1, merit.argmax()])


def in_gap(below: float, above: float) -> float:
    """The shortest decimal in the middle of the gap between two scores."""
    middle, room = float(above + below) / 2, (above - below) / 4
    return next(round(middle, n) for n in range(1, 17) if abs(round(middle, n) - middle) < room)


def histograms(rows: Predictions, thresholds: ArrayLike, index: int) -> NDArray[np.intp]:
    """True class x bin: the rows' tipping points for class `index`, in equal bins from 0 to 1."""
    classes = rows.scores.shape[1]
    tipping = tipping_points(rows.scores, thresholds, index)
    bins = np.minimum((tipping * HISTOGRAM_BINS).astype(np.intp), HISTOGRAM_BINS - 1)
    cells = rows.truth.astype(np.intp) * HISTOGRAM_BINS + bins
    return np.bincount(cells, minlength=classes * HISTOGRAM_BINS).reshape(classes, HISTOGRAM_BINS)


def _ranking(positive: NDArray[np.bool_], tipping: Floats) -> tuple[Floats, NDArray[Any], NDArray[Any]]:
    """The distinct tipping points, falling, with the positives and all the rows at or above each."""
    rising = np.sort(tipping)
    first = np.flatnonzero(np.diff(rising, prepend=-1))
    values, positives = rising[first], np.sort(tipping[positive])
    hits = len(positives) - np.searchsorted(positives, values)
    return values[::-1], hits[::-1], len(rising) - first[::-1]


def _best_threshold(positive: NDArray[np.bool_], tipping: Floats) -> float:
    """In the gap between scores that has the highest F1."""
    above, hits, flagged = _ranking(positive, tipping)
    gaps = above - np.append(above[1:], 0)
    best = np.where(gaps > RESOLUTION, ratio(hits, flagged + positive.sum()), -1).argmax()
    if gaps[best] <= RESOLUTION:
        return 0.5
    return in_gap(above[best] - gaps[best], above[best])
