"""From the learners' scores of held-out rows to calibrated probabilities, and thresholds for those."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

# How far, as a logarithm, a weight is expected to lie from its usual value.
_LEEWAY = 0.7
_SHARPNESS = 4


class Weighing:
    """Logits = Σ weight × a learner's scores + intercept: temperature scaling, with several learners.

    Few rows leave the weights near the `usual` ones, and the intercept near the log of the classes' `shares`.
    """

    def __init__(
        self, scores: np.ndarray, classes: np.ndarray, usual: Sequence[float], shares: np.ndarray
    ) -> None:
        """`scores` is learners × rows × classes."""
        truth = np.eye(len(shares))[classes]

        def loss_and_gradient(moves: np.ndarray) -> tuple[float, np.ndarray]:
            self.weights = usual * np.exp(_LEEWAY * moves[: len(usual)])
            self.intercept = np.log(shares) + moves[len(usual) :]
            logs = log_softmax(self.logits(scores), axis=1)
            errors = np.exp(logs) - truth
            slopes = [*(_LEEWAY * self.weights * (scores * errors).sum(axis=(1, 2))), *errors.sum(axis=0)]
            return moves @ moves / 2 - (truth * logs).sum(), moves + slopes

        start = np.zeros(len(usual) + len(shares))
        best = minimize(loss_and_gradient, start, method="L-BFGS-B", jac=True, bounds=[(-9, 9)] * len(start))
        loss_and_gradient(best.x)
        self.influence = self.weights * np.sqrt(_variances(scores)) + 1e-9
        self.influence /= self.influence.sum()

    def logits(self, scores: np.ndarray | Sequence[np.ndarray]) -> np.ndarray:
        return np.tensordot(self.weights, np.asarray(scores), 1) + self.intercept


def learn_thresholds(logits: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Those with the best macro F1. They sum to 1.

    The best cut through a few rows is mostly luck. So decisions are softened, and a row's truth is half its
    label and half its probabilities.
    """
    count = logits.shape[1]
    truth = (np.eye(count)[classes] + softmax(logits, axis=1)) / 2

    def loss_and_gradient(logs: np.ndarray) -> tuple[float, np.ndarray]:
        chosen = softmax(_SHARPNESS * (logits - logs), axis=1)
        sizes = (chosen + truth).sum(axis=0) + 1e-9
        f1 = 2 * (chosen * truth).sum(axis=0) / sizes
        gains = (2 * truth - f1) / sizes
        slopes = _SHARPNESS * (chosen * (gains - (chosen * gains).sum(axis=1, keepdims=True))).sum(axis=0)
        return 1e-4 * logs @ logs - f1.sum(), slopes + 2e-4 * logs

    start = np.log(truth.sum(axis=0) + 1) / 2
    return softmax(minimize(loss_and_gradient, start - start.mean(), method="L-BFGS-B", jac=True).x)


def _variances(scores: np.ndarray) -> np.ndarray:
    if not scores.size:
        return np.ones(len(scores))
    return (scores - scores.mean(axis=2, keepdims=True)).var(axis=1).mean(axis=1)
