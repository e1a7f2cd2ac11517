"""A run's figures, each with a bootstrap interval, beside a trivial baseline.

A ratio with nothing to divide by is 0, as with scikit-learn's `zero_division=0`, and an AUC that does not
exist is None. Means leave out the classes that have no tested row.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modeling.evaluation.bootstrap import LEVEL, Resamples, interval
from modeling.evaluation.predictions import Predictions

Floats = NDArray[np.float64]
PER_CLASS = ("precision", "recall", "f1")
AUC_EDGES = 128


def ratio(part: NDArray[Any], whole: NDArray[Any] | int) -> Floats:
    return part / np.maximum(whole, 1)


def rates(hits: NDArray[Any], flagged: NDArray[Any], support: NDArray[Any]) -> dict[str, Floats]:
    """Every figure that follows from counts. Classes are the last axis; any axes before it are kept."""
    result = {
        "precision": ratio(hits, flagged),
        "recall": ratio(hits, support),
        "f1": ratio(2 * hits, flagged + support),
    }
    for name in PER_CLASS:
        for mean, weights in (("macro", support > 0), ("weighted", support)):
            result[f"{mean}_{name}"] = ratio((result[name] * weights).sum(-1), weights.sum(-1))
    result["accuracy"] = ratio(hits.sum(-1), support.sum(-1))
    return result


def confusion(truth: NDArray[np.integer], predicted: NDArray[np.integer], classes: int) -> NDArray[np.intp]:
    """Rows are the true class, columns the predicted one."""
    cells = truth.astype(np.intp) * classes + predicted
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def auc(positive: NDArray[np.bool_], scores: NDArray[np.floating]) -> float | None:
    """The chance that a positive row outscores a negative one; a tie counts half."""
    values, level = np.unique(scores, return_inverse=True)
    area = _area(*(np.bincount(level[rows], minlength=len(values)) for rows in (positive, ~positive)))
    return None if np.isnan(area) else float(area)


def figures(
    predictions: Predictions, keys: Sequence[str], seed: int, cross_validated: bool = False
) -> dict[str, Any]:
    """The figures of the tested rows, ready for JSON. `intervals` holds [low, high] under the same names.

    If `cross_validated`, the tested rows were learnt from too, as well as any that are never tested.
    """
    rows = predictions.select(predictions.tested)
    matrix = confusion(rows.truth, rows.predicted, len(keys))
    support = matrix.sum(1)
    exact = rates(matrix.diagonal(), matrix.sum(0), support)
    means = [name for name in exact if name not in PER_CLASS]

    resamples = Resamples.draw(rows.groups, seed)
    drawn_support = resamples.count(rows.truth, len(keys))
    drawn_hits = resamples.count(rows.truth, len(keys), where=rows.truth == rows.predicted)
    drawn = rates(drawn_hits, resamples.count(rows.predicted, len(keys)), drawn_support)

    classes = {}
    areas, drawn_areas = [], []
    for index, key in enumerate(keys):
        positive, scores = rows.truth == index, rows.scores[:, index]
        area = auc(positive, scores)
        present = drawn_support[:, index] > 0
        intervals = {name: interval(drawn[name][present, index]) for name in PER_CLASS}
        intervals |= {"support": interval(drawn_support[:, index]), "auc": None}
        if area is not None:
            areas.append(area)
            drawn_areas.append(_drawn_areas(positive, scores, area, resamples))
            intervals["auc"] = interval(drawn_areas[-1])
        classes[key] = {
            **{name: float(exact[name][index]) for name in PER_CLASS},
            "support": int(support[index]),
            "auc": area,
            "intervals": intervals,
        }

    mean_areas = np.ma.masked_invalid(drawn_areas).mean(0).compressed() if areas else np.empty(0)
    return {
        **{name: float(exact[name]) for name in means},
        "auc": float(np.mean(areas)) if areas else None,
        "support": len(rows),
        "untested": len(predictions) - len(rows),
        "classes": classes,
        "confusion": matrix.tolist(),
        "baseline": _baseline(predictions, support, keys, cross_validated),
        "intervals": {**{name: interval(drawn[name]) for name in means}, "auc": interval(mean_areas)},
        "bootstrap": {"level": LEVEL, "resamples": len(resamples.weights), "by_group": resamples.by_group},
    }


def _area(positives: NDArray[Any], negatives: NDArray[Any]) -> Floats:
    """AUC from counts at rising levels of score (the last axis); NaN where either side is empty."""
    wins = (positives * (negatives.cumsum(-1) - negatives / 2)).sum(-1)
    with np.errstate(invalid="ignore"):
        return wins / (positives.sum(-1) * negatives.sum(-1))


def _drawn_areas(
    positive: NDArray[np.bool_], scores: NDArray[np.floating], exact: float, resamples: Resamples
) -> Floats:
    """AUC in each resample, from scores binned at the positives' quantiles.

    Up to `AUC_EDGES` distinct positives this is exact; beyond, the small error of binning is taken off.
    """
    edges = np.unique(scores[positive])
    edges = edges[:: -(-len(edges) // AUC_EDGES)]
    level = np.searchsorted(edges, scores, "left") + np.searchsorted(edges, scores, "right")
    levels, sides = 2 * len(edges) + 1, (positive, ~positive)
    binned = _area(*(np.bincount(level[rows], minlength=levels) for rows in sides))
    drawn = _area(*(resamples.count(level, levels, where=rows) for rows in sides))
    return np.clip(drawn + exact - binned, 0, 1)


def _baseline(
    predictions: Predictions, support: NDArray[np.intp], keys: Sequence[str], cross_validated: bool
) -> dict[str, Any]:
    """Always answering the class that is commonest in training.

    In cross-validation that is the commonest of the tested rows. The others have a word list's labels,
    often all alike, and a class that they made the commonest would be too easy to beat.
    """
    own = cross_validated or predictions.tested.all()
    trained = predictions.truth[predictions.tested if own else ~predictions.tested]
    commonest = int(np.bincount(trained, minlength=len(keys)).argmax())
    answered = np.arange(len(keys)) == commonest
    result = rates(support * answered, support.sum() * answered, support)
    means = {name: float(value) for name, value in result.items() if name not in PER_CLASS}
    return {"label": keys[commonest], **means, "auc": 0.5}
