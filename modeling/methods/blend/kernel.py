"""Kernel ridge regression by the Nyström method, with a Gaussian kernel."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky
from scipy.linalg.blas import strmm
from scipy.linalg.lapack import strtri

_RIDGE = 0.7
_JITTER = 0.002
_BATCH = 1000


class Kernel:
    """A row is scored by its likeness to some of the training rows, the landmarks. Rows are float32."""

    def __init__(self, gamma: float, most_landmarks: int) -> None:
        self.gamma = gamma
        self.most_landmarks = most_landmarks

    def fit(
        self, places: np.ndarray, classes: np.ndarray, folds: Sequence[np.ndarray], seed: int
    ) -> list[np.ndarray]:
        """Returns the scores of each fold's rows, from a model that did not see their labels."""
        self.landmarks = places[np.random.default_rng(seed).permutation(len(places))[: self.most_landmarks]]
        self.offsets = np.square(self.landmarks).sum(axis=1) / 2
        ridge = np.eye(len(self.landmarks), dtype=np.float32)
        root = cholesky(self._likeness(self.landmarks) + _JITTER * ridge, lower=True, check_finite=False)
        whitening, _ = strtri(root, lower=True)
        ridge *= _RIDGE
        truth = np.eye(classes.max() + 1, dtype=np.float32)[classes]
        # Standardised, so that a rare label's scores are as large as a common one's.
        targets = (truth - truth.mean(axis=0)) / truth.std(axis=0)

        def sums(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            gram, moments = np.zeros_like(ridge), np.zeros((len(ridge), targets.shape[1]), np.float32)
            for batch in batches(rows):
                features = strmm(1, whitening, self._likeness(places[batch]).T, lower=True, overwrite_b=True)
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
            held_out.append(np.concatenate([self.scores(places[batch]) for batch in batches(rows)]))
        self.weights = solve(gram, moments)
        return held_out

    def scores(self, places: np.ndarray) -> np.ndarray:
        return self._likeness(places) @ self.weights

    def slopes(self, places: np.ndarray, towards: np.ndarray) -> np.ndarray:
        """The gradient of each row's lead for its class, among the places of the same length."""
        leads = self.weights - self.weights.mean(axis=1, keepdims=True)
        return 2 * self.gamma * ((self._likeness(places) * leads.T[towards]) @ self.landmarks)

    def _likeness(self, places: np.ndarray) -> np.ndarray:
        """exp(−gamma × the squared distance) to each landmark."""
        found = places @ self.landmarks.T
        found -= self.offsets
        found -= np.einsum("tw,tw->t", places, places)[:, None] / 2
        found *= 2 * self.gamma
        return np.exp(found, out=found)


def batches(rows: np.ndarray) -> Iterator[np.ndarray]:
    return (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))
