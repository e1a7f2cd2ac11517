"""Kernel ridge regression by the Nyström method, with a Gaussian kernel."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky
from scipy.linalg.blas import strmm
from scipy.linalg.lapack import strtri

_RIDGE = 0.7
_JITTER = 0.002
_BATCH = 1000
_SLOPE_ROWS = 300


class Kernel:
    """A row is scored by its likeness to some of the training rows, the landmarks. Rows are float32.

    The caller keeps the landmarks, so that two kernels can share them and the products with them.
    """

    def __init__(self, gamma: float) -> None:
        self.gamma = gamma

    def fit(
        self, places: np.ndarray, landmarks: np.ndarray, classes: np.ndarray, folds: Sequence[np.ndarray]
    ) -> list[np.ndarray]:
        """Returns the scores of each fold's rows, from a model that did not see their labels."""

        def likeness(some: np.ndarray) -> np.ndarray:
            return self.likeness(some, some @ landmarks.T)

        self.offsets = np.square(landmarks).sum(axis=1) / 2
        ridge = np.eye(len(landmarks), dtype=np.float32)
        root = cholesky(likeness(landmarks) + _JITTER * ridge, lower=True, check_finite=False)
        whitening, _ = strtri(root, lower=True)
        ridge *= _RIDGE
        truth = np.eye(classes.max() + 1, dtype=np.float32)[classes]
        # Standardised, so that a rare label's scores are as large as a common one's.
        targets = (truth - truth.mean(axis=0)) / truth.std(axis=0)

        def sums(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            gram, moments = np.zeros_like(ridge), np.zeros((len(ridge), targets.shape[1]), np.float32)
            for batch in batches(rows):
                features = strmm(1, whitening, likeness(places[batch]).T, lower=True, overwrite_b=True)
                gram += features @ features.T
                moments += features @ targets[batch]
            return gram, moments

        def solve(gram: np.ndarray, moments: np.ndarray) -> np.ndarray:
            factor = cho_factor((gram + ridge).T, overwrite_a=True, check_finite=False)
            return whitening.T @ cho_solve(factor, moments, check_finite=False)

        # The sums add up, so leaving a fold out takes a subtraction and no second pass.
        of_folds = list(map(sums, folds))
        gram, moments = sums(np.setdiff1d(np.arange(len(places)), np.concatenate([np.zeros(0, int), *folds])))
        for own_gram, own_moments in of_folds:
            gram += own_gram
            moments += own_moments
        held_out = []
        for rows, (own_gram, own_moments) in zip(folds, of_folds, strict=True):
            self.weights = solve(gram - own_gram, moments - own_moments)
            held_out.append(
                np.concatenate([likeness(places[batch]) @ self.weights for batch in batches(rows)])
            )
        self.weights = solve(gram, moments)
        return held_out

    def slopes(self, landmarks: np.ndarray) -> np.ndarray:
        """Class × dimension: the mean gradient of the class's lead, among places of the same length."""
        leads = self.weights - self.weights.mean(axis=1, keepdims=True)
        sample = landmarks[:_SLOPE_ROWS]
        usual = self.likeness(sample, sample @ landmarks.T).mean(axis=0)
        return 2 * self.gamma * (leads.T * usual) @ landmarks

    def likeness(self, places: np.ndarray, products: np.ndarray) -> np.ndarray:
        """exp(−gamma × the squared distance) to each landmark, given the dot products with them."""
        found = products - self.offsets
        found -= np.einsum("tw,tw->t", places, places)[:, None] / 2
        found *= 2 * self.gamma
        return np.exp(found, out=found)


def batches(rows: np.ndarray) -> Iterator[np.ndarray]:
    return (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))
