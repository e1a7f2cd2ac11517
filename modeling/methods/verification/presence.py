"""A likelihood ratio from which n-grams a text has and lacks.

Each n-gram is in a text with a chance that varies from author to author as a beta distribution. The
more it varies, the further the references move that chance from everyone's.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from modeling.methods.verification.indexed import Indexed, runs

# What is assumed of an n-gram's correlation within an author, and for how many authors' worth.
_CORRELATION, _TRUST = 0.02, 5


@dataclass(frozen=True, eq=False)
class Presence:
    prior: np.ndarray
    weights: np.ndarray
    empty: np.ndarray
    """With `weights`, which is columns × authors, each `author_model` of the cohort."""

    @classmethod
    def learn(cls, prior: np.ndarray, has: csr_array, sizes: np.ndarray) -> Self:
        shares = (runs(sizes) @ has).toarray()
        models = (
            author_model(prior, np.rint(own * size), size)
            for own, size in zip(shares, sizes.tolist(), strict=True)
        )
        weights, empty = zip(*models, strict=True)
        return cls(prior, np.column_stack(weights), np.array(empty))

    def ratios(self, has: csr_array, cases: Indexed) -> tuple[np.ndarray, np.ndarray]:
        """For each case, the log ratio of the references' author, and that of each of the cohort."""
        asked, rows = np.unique(cases.questioned, return_inverse=True)
        return log_ratios(self.prior, has, cases), (has[asked] @ self.weights + self.empty)[rows]


def learn_prior(shares: csr_array, sizes: np.ndarray) -> np.ndarray:
    """The beta distributions' two parameters, by moments. `shares` is authors × columns."""
    mean = shares.mean(axis=0).clip(1e-4, 0.999)
    by_chance = min(float(np.mean(1 / sizes)), 0.9)
    variation = ((shares * shares).mean(axis=0) - mean**2) / (mean * (1 - mean))
    users = np.bincount(shares.indices, minlength=len(mean))
    correlation = ((variation - by_chance) / (1 - by_chance) * users + _CORRELATION * _TRUST) / (
        users + _TRUST
    )
    strength = 1 / correlation.clip(0.002, 0.7) - 1
    return np.array([strength * mean, strength * (1 - mean)], np.float32)


def author_model(prior: np.ndarray, having: np.ndarray, texts: int) -> tuple[np.ndarray, float]:
    """What each n-gram adds to the log ratio, and the log ratio of a text that has none."""
    present, absent = np.log1p(having / prior[0]), np.log1p((texts - having) / prior[1])
    return present - absent, float((absent - np.log1p(texts / (prior[0] + prior[1]))).sum())


def log_ratios(prior: np.ndarray, has: csr_array, cases: Indexed) -> np.ndarray:
    """For each case, the references' author against anyone. `has` is texts × columns."""
    columns = np.split(has.indices, has.indptr[1:-1])
    ratios = np.zeros(len(cases.questioned))
    last = None
    for row, references in enumerate(np.split(cases.references.indices, cases.references.indptr[1:-1])):
        if (key := references.tobytes()) != last:
            having = np.bincount(
                np.concatenate([columns[text] for text in references]), minlength=has.shape[1]
            )
            last, (weights, empty) = key, author_model(prior, having.astype(np.float32), len(references))
        ratios[row] = empty + weights.take(columns[cases.questioned[row]]).sum()
    return ratios
