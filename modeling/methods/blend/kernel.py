"""Kernel ridge regression with the sum of a linear kernel and a Gaussian one."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky
from scipy.linalg.blas import strmm
from scipy.linalg.lapack import strtri

_GAMMA = 0.5
_RIDGE = 0.7
_JITTER = 0.002
_BATCH = 1000
_SLOPE_ROWS = 300

Features = Callable[[np.ndarray], np.ndarray]


class Kernel:
    """Rows are float32. The Gaussian kernel is taken by the Nyström method, on the `landmarks`.

    The linear one is exact, which spares the landmarks most of the work, so few are enough.
    """

    def __init__(self, landmarks: np.ndarray) -> None:
        self.landmarks = landmarks
        self.offsets = np.square(landmarks).sum(axis=1) / 2

    def fit(
        self, places: np.ndarray, linear: np.ndarray, classes: np.ndarray, folds: Sequence[np.ndarray]
    ) -> list[np.ndarray]:
        """Returns the scores of each fold's rows, from a model that did not see their labels.

        `linear` scales each dimension for the linear kernel.
        """
        count = len(self.landmarks)
        alike = self._likeness(self.landmarks) + _JITTER * np.eye(count, dtype=np.float32)
        whitening, _ = strtri(cholesky(alike, lower=True, check_finite=False), lower=True)
        truth = np.eye(classes.max() + 1, dtype=np.float32)[classes]
        # Standardised, so that a rare label's scores are as large as a common one's.
        targets = (truth - truth.mean(axis=0)) / truth.std(axis=0)

        def features(rows: np.ndarray) -> np.ndarray:
            curved = strmm(1, whitening, self._likeness(places[rows]).T, lower=True, overwrite_b=True)
            return np.hstack([curved.T, places[rows] * linear])

        few = len(places) <= count + len(linear)
        *of_folds, best = (_solve_by_rows if few else _solve_by_columns)(features, targets, folds)

        def keep(weights: np.ndarray) -> None:
            self.curved, self.straight = whitening.T @ weights[:count], linear[:, None] * weights[count:]

        held_out = []
        for rows, weights in zip(folds, of_folds, strict=True):
            keep(weights)
            held_out.append(np.concatenate([self.scores(places[batch]) for batch in batches(rows)]))
        keep(best)
        return held_out

    def scores(self, places: np.ndarray) -> np.ndarray:
        return self._likeness(places) @ self.curved + places @ self.straight

    def slopes(self) -> np.ndarray:
        """Class × dimension: the mean gradient of the class's lead, among places of the same length."""
        usual = self._likeness(self.landmarks[:_SLOPE_ROWS]).mean(axis=0)
        slopes = 2 * _GAMMA * (self.curved.T * usual) @ self.landmarks + self.straight.T
        return slopes - slopes.mean(axis=0)

    def _likeness(self, places: np.ndarray) -> np.ndarray:
        """exp(−gamma × the squared distance) to each landmark."""
        found = places @ self.landmarks.T
        found -= self.offsets
        found -= np.einsum("tw,tw->t", places, places)[:, None] / 2
        found *= 2 * _GAMMA
        return np.exp(found, out=found)


def batches(rows: np.ndarray) -> Iterator[np.ndarray]:
    return (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))


def _solve_by_rows(features: Features, targets: np.ndarray, folds: Sequence[np.ndarray]) -> list[np.ndarray]:
    """The weights without each fold, then with every row. The sooner way when rows are fewer than columns."""
    everything = np.arange(len(targets))
    found = features(everything)
    products = found @ found.T
    kept = [*(np.setdiff1d(everything, rows) for rows in folds), everything]
    return [found[rows].T @ _ridge(products[np.ix_(rows, rows)], targets[rows]) for rows in kept]


def _solve_by_columns(
    features: Features, targets: np.ndarray, folds: Sequence[np.ndarray]
) -> list[np.ndarray]:
    """The same weights, from sums over the rows, so that leaving a fold out takes only a subtraction."""

    def sums(rows: np.ndarray) -> tuple[Any, Any]:
        gram: Any = 0
        moments: Any = 0
        for batch in batches(rows):
            found = features(batch)
            gram += found.T @ found
            moments += found.T @ targets[batch]
        return gram, moments

    of_folds = list(map(sums, folds))
    gram, moments = sums(np.setdiff1d(np.arange(len(targets)), np.concatenate([np.zeros(0, int), *folds])))
    for own_gram, own_moments in of_folds:
        gram += own_gram
        moments += own_moments
    without = [_ridge(gram - own_gram, moments - own_moments) for own_gram, own_moments in of_folds]
    return [*without, _ridge(gram, moments)]


def _ridge(products: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Overwrites the products."""
    products[np.diag_indices_from(products)] += _RIDGE
    return cho_solve(
        cho_factor(products.T, overwrite_a=True, check_finite=False), targets, check_finite=False
    )
