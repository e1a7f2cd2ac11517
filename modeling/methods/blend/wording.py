"""Logistic regressions on the n-grams of a text's characters and words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.utils.class_weight import compute_sample_weight

from modeling.methods import ngrams
from modeling.methods.regression import fit_logistic
from modeling.text.analysis import Text, code_points, ngram_keys

_TF_IDF_C = 2
_BAYES_C = 0.03


class Regression:
    """With `bayes`, each column is scaled by how unevenly the labels share it (Wang and Manning, 2012)."""

    def __init__(self, c: float, bayes: bool = False) -> None:
        self.c = c
        self.bayes = bayes

    def fit(self, matrix: Any, classes: np.ndarray, folds: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Returns the scores of each fold's rows, from a model that did not see them."""
        held_out = []
        for rows in folds:
            others = np.setdiff1d(np.arange(len(classes)), rows)
            self._fit(matrix[others], classes[others])
            held_out.append(self.scores(matrix[rows]))
        self._fit(matrix, classes)
        return held_out

    def scores(self, matrix: Any) -> np.ndarray:
        return matrix @ self.weights + self.intercept

    def _fit(self, matrix: Any, classes: np.ndarray) -> None:
        scale = np.ones(matrix.shape[1], np.float32)
        if self.bayes:
            counts = matrix.T @ np.eye(classes.max() + 1, dtype=np.float32)[classes] + 1
            scale = 2 * np.log(counts / counts.sum(axis=0)).std(axis=1)
            matrix = csr_array(
                (matrix.data * scale[matrix.indices], matrix.indices, matrix.indptr), matrix.shape
            )
        balance = compute_sample_weight("balanced", classes)
        (weights,), self.intercept = fit_logistic([matrix], classes, balance, self.c, tolerance=1e-3)
        self.weights = weights * scale[:, None]


@dataclass(frozen=True)
class Terms:
    """What the n-grams of some texts add to the scores."""

    counts: ngrams.Counts
    added: np.ndarray
    """Learner × class × cell."""

    def sums(self) -> np.ndarray:
        """Learner × class × text."""
        rows, texts = self.counts.rows, self.counts.shape[0]
        return np.array([[np.bincount(rows, cells, texts) for cells in own] for own in self.added])

    def credit(self, towards: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """What each letter or word adds to its text's class. `weights` are those of the two learners."""
        added = self.added[:, towards[self.counts.rows], np.arange(len(self.counts.rows))]
        return self.counts.spread(weights @ added, np.ones(added.shape[1]))


class Wording:
    """Two learners: one on the TF-IDF of the n-grams, and one on their presence, scaled by Naive Bayes."""

    def __init__(self, texts: Sequence[Text]) -> None:
        self.vocabularies = [ngrams.learn_vocabulary([keys], min_count=2) for keys, _ in _tables(texts)]
        self.idfs = list(map(ngrams.learn_idf, self.count(texts)))
        self.learners = [Regression(_TF_IDF_C), Regression(_BAYES_C, bayes=True)]

    def fit(
        self, texts: Sequence[Text], classes: np.ndarray, folds: Sequence[np.ndarray]
    ) -> list[list[np.ndarray]]:
        found = zip(self.count(texts), self.idfs, strict=True)
        tf_idf = hstack([counts.matrix(ngrams.tf_idf(counts, idf)) for counts, idf in found], format="csr")
        presence = csr_array((np.ones_like(tf_idf.data), tf_idf.indices, tf_idf.indptr), tf_idf.shape)
        pairs = zip(self.learners, (tf_idf, presence), strict=True)
        return [learner.fit(matrix, classes, folds) for learner, matrix in pairs]

    def count(self, texts: Sequence[Text]) -> list[ngrams.Counts]:
        """The n-grams of the readings' letters, and those of their words."""
        pairs = zip(_tables(texts), self.vocabularies, strict=True)
        return [ngrams.count_stacked(keys, sizes, vocabulary) for (keys, sizes), vocabulary in pairs]

    def terms(self, texts: Sequence[Text]) -> list[Terms]:
        terms, start = [], 0
        for counts, idf in zip(self.count(texts), self.idfs, strict=True):
            added = np.array([each.weights.take(start + counts.columns, axis=0).T for each in self.learners])
            added[0] *= ngrams.tf_idf(counts, idf)
            terms.append(Terms(counts, added))
            start += len(idf)
        return terms

    def scores(self, terms: Sequence[Terms]) -> list[np.ndarray]:
        sums = np.sum([each.sums() for each in terms], axis=0)
        return [own.T + learner.intercept for own, learner in zip(sums, self.learners, strict=True)]


def _tables(texts: Sequence[Text]) -> Iterator[tuple[np.ndarray, list[int]]]:
    """The stacked keys of the letters' 1- to 4-grams, then of the words' 1- and 2-grams, with their sizes."""
    letters, words = [text.reading.letters for text in texts], [text.reading.keys for text in texts]
    yield _stack(code_points("".join(letters)), list(map(len, letters)), longest=4)
    yield _stack(np.fromiter(chain.from_iterable(words), np.uint64), list(map(len, words)), longest=2)


def _stack(units: np.ndarray, sizes: list[int], longest: int) -> tuple[np.ndarray, list[int]]:
    keys = ngram_keys(units, longest)
    left_in_text = np.repeat(np.cumsum(sizes), sizes) - np.arange(len(units))
    keys[left_in_text[:, None] <= np.arange(longest)] = 0
    return keys, sizes
