"""Measures of "same author or not". True, the positive class, is "different"."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from modeling.evaluation.metrics import Floats, auc

Flags = NDArray[np.bool_]
# A score of exactly 0 or 1 claims infinite odds, and one such error would make Cllr infinite.
SUREST = 1e-6
# A case is a close call when its odds are within this factor of the threshold's.
CLOSE = 2


def odds(probability: ArrayLike) -> Floats:
    bounded = np.clip(np.asarray(probability, float), SUREST, 1 - SUREST)
    return bounded / (1 - bounded)


def close_calls(scores: ArrayLike, thresholds: ArrayLike) -> Flags:
    return abs(np.log(odds(scores) / odds(thresholds))) < np.log(CLOSE)


def seven(truth: Flags, predicted: Flags) -> dict[str, float]:
    """The thesis's measures (section 4.2). A ratio with nothing to divide by is 0."""
    (passed, alarms), (missed, found) = np.bincount(2 * truth + predicted, minlength=4).reshape(2, 2).tolist()
    parts = {
        "precision": (found, found + alarms),
        "recall": (found, found + missed),
        "f1": (2 * found, 2 * found + alarms + missed),
        "accuracy": (found + passed, len(truth)),
        "specificity": (passed, passed + alarms),
        "false_positive_rate": (alarms, passed + alarms),
        "false_negative_rate": (missed, found + missed),
    }
    return {name: part / max(whole, 1) for name, (part, whole) in parts.items()}


def c_at_1(right: Flags, unanswered: Flags) -> float:
    """Accuracy in which an unanswered case earns the accuracy of the whole (Peñas and Rodrigo, 2011)."""
    return float((right & ~unanswered).mean() * (1 + unanswered.mean()))


def cllr(truth: Flags, scores: ArrayLike, prior: ArrayLike) -> float | None:
    """The cost in bits of the scores' likelihood ratios (Brümmer and du Preez, 2006). Silence costs 1."""
    if truth.all() or not truth.any():
        return None
    ratios = odds(scores) / odds(prior)
    return float(np.log2(1 + 1 / ratios[truth]).mean() + np.log2(1 + ratios[~truth]).mean()) / 2


def measures(
    truth: Flags, predicted: Flags, scores: NDArray[np.floating], prior: ArrayLike
) -> dict[str, float | None]:
    return {**seven(truth, predicted), "auc": auc(truth, scores), "cllr": cllr(truth, scores, prior)}


def aligned(scores: ArrayLike, predicted: Flags, thresholds: ArrayLike, to: float) -> Floats:
    """Each score with its odds scaled so that its own model's threshold falls at `to`.

    Every rotation has a threshold of its own, and one slider must start from all their answers.
    """
    moved = odds(scores) / odds(thresholds) * odds(to)
    moved /= 1 + moved
    # A score that equals its threshold must not change sides by rounding.
    return np.where(predicted, np.maximum(moved, to + SUREST), np.minimum(moved, to - SUREST))
