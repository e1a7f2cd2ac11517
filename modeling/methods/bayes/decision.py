"""From a filter's evidence to scores: softmax(slope × evidence + offset), with one of each for a label."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

_LEAST_SLOPE = 0.05
_SHIFTS = np.array(sorted(np.linspace(-6, 6, 61), key=abs))
# Counting a near miss as part of a hit keeps a few rows from deciding where the best point lies.
_SHARPNESS = 4


def logits(evidence: np.ndarray, slopes: np.ndarray, offsets: np.ndarray, posts: np.ndarray) -> np.ndarray:
    """A row with no evidence gets the labels' shares of the training posts."""
    return np.where(evidence.any(axis=1, keepdims=True), evidence * slopes + offsets, np.log(posts))


def fit_decision(
    evidence: np.ndarray, classes: np.ndarray, posts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Slopes that fit a sample's held-out evidence (row × label), and offsets that give the best macro F1.

    The sample has rows of every class, and stands for `posts` rows of each.
    """
    sampled = np.bincount(classes)
    spread = evidence.std(axis=0)
    spread[spread < 1e-9] = 1
    slopes, offsets = _fit_softmax(evidence / spread, classes, sampled)
    slopes /= spread
    stands_for = (posts / sampled)[classes]
    truth = np.eye(len(posts))[classes] * stands_for[:, None]

    def macro_f1(tried: np.ndarray) -> float:
        answers = softmax(_SHARPNESS * logits(evidence, slopes, tried, posts), axis=1)
        # Rounded, so that no shift is made for next to nothing.
        return round((2 * (answers * truth).sum(axis=0) / (stands_for @ answers + posts)).mean(), 3)

    for direction in np.eye(len(posts)):
        offsets = max(offsets + _SHIFTS[:, None] * direction, key=macro_f1)
    return slopes, offsets


def _fit_softmax(evidence: np.ndarray, classes: np.ndarray, sampled: np.ndarray) -> list[np.ndarray]:
    """Every class weighs the same. As in Platt scaling, soft targets keep separable rows off 0 and 1."""
    labels, sizes = len(sampled), sampled[classes, None]
    targets = (np.eye(labels)[classes] * sizes + 1) / (sizes + labels)

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(evidence * flat[:labels] + flat[labels:], axis=1)
        errors = (np.exp(logs) - targets) / sizes
        return -(targets * logs / sizes).sum(), np.append((errors * evidence).sum(axis=0), errors.sum(axis=0))

    # A slope stays positive, so that no filter is ever read backwards.
    bounds = [(_LEAST_SLOPE, None)] * labels + [(None, None)] * labels
    start = np.repeat([_LEAST_SLOPE, 0], labels)
    return np.split(minimize(loss_and_gradient, start, jac=True, bounds=bounds).x, 2)
