"""The threshold that meets a goal, and what to expect of it on rows that did not choose it.

A stated share reweighs the rows: recall and the false positive rate do not depend on how common the label is,
and every other figure follows from those two and the share.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from modeling.evaluation.bootstrap import Resamples, interval
from modeling.evaluation.curves import RESOLUTION, in_gap, share, thinned, tipping_points
from modeling.evaluation.enough import FOLDS
from modeling.evaluation.goals import PER, Goal
from modeling.evaluation.metrics import Floats
from modeling.evaluation.predictions import Predictions

Flags = NDArray[np.bool_]
# A precision is not believed on fewer flagged rows: the top row alone often has a precision of 1.
LEAST_FLAGGED = 10
MEASURE = {"f": "f", "precision": "precision", "recall": "recall", "budget": "flags"}
_TINY = 1e-300


@dataclass(frozen=True)
class Cut:
    threshold: float
    reached: bool
    """If not, the threshold is the one that comes nearest."""
    value: float
    """Of the goal's measure, on the rows that chose the threshold."""


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: list[float]


@dataclass(frozen=True)
class Choice:
    cut: Cut
    cross_fitted: bool
    chosen_on: int
    quoted_on: int
    by_group: bool
    share: float
    expected: dict[str, Estimate]
    off_target: bool
    """The quoted figure of the goal's measure misses the target."""
    falls_short: bool
    """So does its whole interval."""
    own_threshold: float
    own: dict[str, Estimate]
    """As `expected`, at the threshold that the run came with."""
    trade_off: dict[str, list[float]]
    """Flags, misses and the threshold along the tested rows' curve."""


def choose(rows: Predictions, thresholds: ArrayLike, index: int, goal: Goal, seed: int) -> Choice:
    """The untested rows choose and the tested ones quote. With too few untested, the tested ones choose.

    They then quote by cross-fitting: each fold of threads is decided at the threshold that the others chose.
    """
    tipping = tipping_points(rows.scores, thresholds, index)
    order = np.argsort(-tipping)
    positive, tested = rows.truth == index, rows.tested
    falling, ranked = tipping[order], positive[order]

    def cut_on(chosen: Flags) -> Cut:
        kept = chosen[order]
        return _cut(falling[kept], ranked[kept], goal)

    training = ~tested & ~np.isin(rows.groups, rows.groups[tested])
    cross_fitted = np.bincount(positive[training], minlength=2).min() < FOLDS
    choosing = tested if cross_fitted else training
    cut = cut_on(choosing)
    resamples = Resamples.draw(rows.groups[tested], seed)
    at = np.full(FOLDS, cut.threshold)
    folds = np.full(len(rows), -1)
    folds[tested] = resamples.blocks % FOLDS
    if cross_fitted:
        at = np.array([cut_on(tested & (folds != fold)).threshold for fold in range(FOLDS)])

    truth = positive[tested]
    expected = _estimates(truth, (tipping > at[folds])[tested], goal, resamples, seed)
    quoted = expected[MEASURE[goal.kind]]
    return Choice(
        cut=cut,
        cross_fitted=bool(cross_fitted),
        chosen_on=int(choosing.sum()),
        quoted_on=len(truth),
        by_group=resamples.by_group,
        share=goal.share or float(truth.mean()),
        expected=expected,
        off_target=goal.missed_by(quoted.value),
        falls_short=all(map(goal.missed_by, quoted.interval)),
        own_threshold=share(thresholds, index),
        own=_estimates(truth, rows.predicted[tested] == index, goal, resamples, seed),
        trade_off=_trade_off(falling[tested[order]], ranked[tested[order]], goal),
    )


def _measures(hits: Any, alarms: Any, positives: Any, negatives: Any, goal: Goal) -> dict[str, Floats]:
    common = goal.share or positives / np.maximum(positives + negatives, _TINY)
    recall = hits / np.maximum(positives, _TINY)
    found, false = common * recall, alarms * ((1 - common) / np.maximum(negatives, 0.5))
    weight = goal.beta**2
    flags = found + false
    return {
        "flags": PER * flags,
        "false_alarms": PER * false,
        "misses": PER * (common - found),
        "precision": found / np.maximum(flags, _TINY),
        "recall": recall,
        "f": (1 + weight) * found / np.maximum(weight * common + flags, _TINY),
    }


def _along(falling: Floats, positive: Flags, goal: Goal) -> tuple[NDArray[np.intp], dict[str, Floats]]:
    """The rows after which a threshold can fall, and the measures there."""
    last = np.flatnonzero(falling - np.append(falling[1:], 0) > RESOLUTION)
    hits, positives = positive.cumsum()[last], positive.sum()
    return last, _measures(hits, last + 1 - hits, positives, len(positive) - positives, goal)


def _cut(falling: Floats, positive: Flags, goal: Goal) -> Cut:
    """Of equally good thresholds, the highest."""
    last, along = _along(falling, positive, goal)
    if not len(last):
        return Cut(0.5, False, 0)
    value = along[MEASURE[goal.kind]]
    merit, target = (-value, -goal.target) if goal.kind == "budget" else (value, goal.target)
    if goal.kind == "precision":
        merit = np.where(last + 1 >= min(LEAST_FLAGGED, positive.sum()), value, -1)
    meets = merit >= target - RESOLUTION
    if goal.kind == "f" or not meets.any():
        best = merit.argmax()
    else:
        best = (meets if goal.kind == "recall" else np.where(meets, along["recall"], -1)).argmax()
    above, below = np.append(falling[last[best] : last[best] + 2], 0)[:2]
    return Cut(in_gap(below, above), goal.kind == "f" or bool(meets.any()), float(value[best]))


def _estimates(
    positive: Flags, flagged: Flags, goal: Goal, resamples: Resamples, seed: int
) -> dict[str, Estimate]:
    def measures(counts: NDArray[Any]) -> dict[str, Floats]:
        passed, alarms, missed, hits = counts.T
        return _measures(hits, alarms, hits + missed, alarms + passed, goal)

    cells = 2 * positive + flagged
    drawn = resamples.count(cells, 4)
    # Jeffreys's prior. Without it, no false alarm among a hundred rows would promise none in a million.
    spread = measures(drawn + np.random.default_rng(seed).gamma(0.5, size=drawn.shape))
    result = {}
    for name, value in measures(np.bincount(cells, minlength=4)).items():
        ends = [float(value), *(interval(spread[name]) or [])]
        result[name] = Estimate(ends[0], [min(ends), max(ends)])
    return result


def _trade_off(falling: Floats, positive: Flags, goal: Goal) -> dict[str, list[float]]:
    last, along = _along(falling, positive, goal)
    kept = thinned(along["flags"] / PER + along["recall"], along["f"])
    curve = {"flags": along["flags"], "misses": along["misses"], "threshold": falling[last]}
    return {name: values[kept].tolist() for name, values in curve.items()}
