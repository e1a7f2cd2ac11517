"""One view's texts as vectors, in which what varies within an author counts for less."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import eigh, qr
from scipy.sparse import csr_array

from modeling.evaluation.cases import Author, Case
from modeling.methods.verification.indexed import means
from modeling.methods.verification.presence import author_model, learn_prior
from modeling.methods.verification.views import BUCKETS, counted, known
from modeling.text.analysis import Text

VOCABULARY = 16_000
DIRECTIONS = 128
COHORT = 128
IDF = 0.75
_TINY = np.float32(1e-6)


@dataclass(frozen=True, eq=False)
class Space:
    """Sublinear TF-IDF, centred, and whitened along the main directions of within-author variation.

    Those directions are topic, genre and spelling. Damping them is the within-class covariance
    normalisation of speaker verification (Hatch et al. 2006), at low rank.
    """

    view: str
    buckets: np.ndarray
    idf: np.ndarray
    centre: np.ndarray
    directions: np.ndarray
    """Columns × directions, orthogonal; the square of each one's length is the share that is taken off."""
    cohort: np.ndarray
    """Some of the training authors, as unit vectors."""
    prior: np.ndarray
    cohort_weights: np.ndarray
    cohort_empty: np.ndarray
    """With the two above, the same authors as `presence` models them."""

    @classmethod
    def learn(cls, view: str, authors: Sequence[Author], seed: int) -> Self:
        texts = [text for own in authors for text in own]
        frequencies = np.zeros(BUCKETS, np.int32)
        for text in texts:
            frequencies[counted(text, view)[0]] += 1
        seen = np.flatnonzero(frequencies > 1)
        buckets = np.sort(seen[np.argsort(-frequencies[seen], kind="stable")[:VOCABULARY]]).astype(np.int32)
        idf = ((np.log(len(texts) / frequencies[buckets]) + 1) ** IDF).astype(np.float32)
        vectors = _tf_idf(texts, view, buckets, idf)
        sizes = [len(own) for own in authors]
        by_author = means(np.split(np.arange(len(texts)), np.cumsum(sizes)[:-1]), len(texts))
        centre = by_author.mean(axis=0) @ vectors
        directions = _within_directions(vectors, by_author, np.repeat(np.arange(len(sizes)), sizes), seed)
        cohort = (by_author[:COHORT] @ vectors).toarray() - centre
        shares = by_author @ vectors.sign()
        prior = learn_prior(shares, np.array(sizes))
        models = [
            author_model(prior, np.rint(own * size), size)
            for own, size in zip(shares[:COHORT].toarray(), sizes, strict=False)
        ]
        weights, empty = np.column_stack([each for each, _ in models]), np.array([each for _, each in models])
        return cls(
            view, buckets, idf, centre, directions, _unit(_whiten(cohort, directions)), prior, weights, empty
        )

    def tf_idf(self, texts: Sequence[Text]) -> csr_array:
        return _tf_idf(texts, self.view, self.buckets, self.idf)

    def embed(self, tf_idf: csr_array) -> np.ndarray:
        """Unit vectors."""
        return _unit(_whiten(self._centred(tf_idf), self.directions))

    def terms(self, case: Case) -> np.ndarray:
        """What each of the questioned text's columns adds to its cosine with the references."""
        questioned = self._centred(self.tf_idf([case.questioned]))[0]
        length = np.linalg.norm(_whiten(questioned.copy(), self.directions)).clip(_TINY)
        references = _unit(self.embed(self.tf_idf(case.references)).sum(axis=0))
        return questioned * _whiten(references, self.directions) / length

    def _centred(self, tf_idf: csr_array) -> np.ndarray:
        vectors = tf_idf.toarray()
        vectors -= self.centre
        return vectors


def _tf_idf(texts: Sequence[Text], view: str, buckets: np.ndarray, idf: np.ndarray) -> csr_array:
    columns, values = [], []
    for text in texts:
        own, counts = known(text, view, buckets)
        columns.append(own)
        values.append(_unit((1 + np.log(counts, dtype=np.float32)) * idf[own]))
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    return csr_array((np.concatenate(values), np.concatenate(columns), starts), (len(texts), len(buckets)))


def _within_directions(vectors: csr_array, by_author: csr_array, owners: np.ndarray, seed: int) -> np.ndarray:
    """A randomised SVD of each text less its author's mean, which is never formed: it would be dense."""

    def within(rows: np.ndarray) -> np.ndarray:
        return rows - (by_author @ rows)[owners]

    rank = min(DIRECTIONS, (len(owners) - by_author.shape[0]) // 4, vectors.shape[1] // 4)
    if not rank:
        return np.zeros((vectors.shape[1], 0), np.float32)
    sketch = np.random.default_rng(seed).standard_normal((len(owners), rank), np.float32)
    sketch = qr(within(vectors @ (vectors.T @ within(sketch))), mode="economic")[0]
    spanning = vectors.T @ within(sketch)
    variances, turn = eigh(spanning.T @ spanning)
    variances = variances.clip(_TINY)
    # Each direction is left with the variance of the weakest.
    return spanning @ (turn * np.sqrt((1 - np.sqrt(variances[0] / variances)) / variances))


def _whiten(vectors: np.ndarray, directions: np.ndarray) -> np.ndarray:
    vectors -= vectors @ directions @ directions.T
    return vectors


def _unit(vectors: np.ndarray) -> np.ndarray:
    vectors /= np.sqrt(np.einsum("...i,...i", vectors, vectors)).clip(_TINY)[..., None]
    return vectors
