"""The n-grams of one view that count, and how much."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from modeling.methods.verification.presence import learn_prior
from modeling.methods.verification.views import counted, known
from modeling.text.analysis import Text

SIZE = 16_000
IDF = 0.75
LOYALTY = 0.25
_LEAST_CORRELATION = 0.02


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """An n-gram weighs more the rarer it is, and the more that those who use it keep using it."""

    view: str
    buckets: np.ndarray
    weights: np.ndarray
    prior: np.ndarray
    """As `presence` has it."""

    @classmethod
    def learn(cls, view: str, texts: Sequence[Text], by_author: csr_array) -> Self:
        frequencies = np.bincount(np.concatenate([counted(text, view)[0] for text in texts]))
        seen = np.flatnonzero(frequencies > 1)
        buckets = np.sort(seen[np.argsort(-frequencies[seen], kind="stable")[:SIZE]]).astype(np.int32)
        prior = learn_prior(by_author @ _counts(texts, view, buckets).sign(), np.diff(by_author.indptr))
        correlation = 1 / (1 + prior.sum(axis=0)) + _LEAST_CORRELATION
        weights = (np.log(len(texts) / frequencies[buckets]) + 1) ** IDF * correlation**LOYALTY
        return cls(view, buckets, weights.astype(np.float32), prior)

    def vectors(self, texts: Sequence[Text]) -> csr_array:
        """Sublinear TF-IDF, of unit length."""
        vectors = _counts(texts, self.view, self.buckets)
        vectors.data = (1 + np.log(vectors.data)) * self.weights[vectors.indices]
        vectors.data /= np.repeat(np.sqrt(vectors.power(2).sum(axis=1)), np.diff(vectors.indptr))
        return vectors


def _counts(texts: Sequence[Text], view: str, buckets: np.ndarray) -> csr_array:
    columns, counts = zip(*(known(text, view, buckets) for text in texts), strict=True)
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    values = np.concatenate(counts, dtype=np.float32)
    return csr_array((values, np.concatenate(columns), starts), (len(texts), len(buckets)))
