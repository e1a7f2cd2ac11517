"""Logistic regressions on the n-grams of a text's characters and words."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.utils.class_weight import compute_sample_weight

from modeling.methods import ngrams
from modeling.methods.regression import fit_logistic
from modeling.text.analysis import Text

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


class Wording:
    """Two learners: one on the TF-IDF of the n-grams, and one on their presence, scaled by Naive Bayes."""

    def __init__(self, texts: Sequence[Text]) -> None:
        self.vocabularies = [ngrams.learn_vocabulary(tables, min_count=2) for tables in _tables(texts)]
        self.idfs = list(map(ngrams.learn_idf, self._count(texts)))
        self.learners = [Regression(_TF_IDF_C), Regression(_BAYES_C, bayes=True)]

    def fit(
        self, texts: Sequence[Text], classes: np.ndarray, folds: Sequence[np.ndarray]
    ) -> list[list[np.ndarray]]:
        pairs = zip(self.learners, self._matrices(texts), strict=True)
        return [learner.fit(matrix, classes, folds) for learner, matrix in pairs]

    def scores(self, texts: Sequence[Text]) -> list[np.ndarray]:
        return list(map(Regression.scores, self.learners, self._matrices(texts)))

    def credit(self, texts: Sequence[Text], towards: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
        """What each letter of the readings adds, and each word. `weights` are those of the two learners."""
        credit, start = [], 0
        for counts, idf in zip(self._count(texts), self.idfs, strict=True):
            cells = start + counts.columns, towards[counts.rows]
            of_tf_idf, of_presence = (learner.weights[cells] for learner in self.learners)
            added = weights[0] * ngrams.tf_idf(counts, idf) * of_tf_idf + weights[1] * of_presence
            credit.append(counts.spread(added, np.ones(len(added))))
            start += len(idf)
        return credit

    def _count(self, texts: Sequence[Text]) -> list[ngrams.Counts]:
        return list(map(ngrams.count, _tables(texts), self.vocabularies))

    def _matrices(self, texts: Sequence[Text]) -> list[csr_array]:
        found = zip(self._count(texts), self.idfs, strict=True)
        tf_idf = hstack([counts.matrix(ngrams.tf_idf(counts, idf)) for counts, idf in found], format="csr")
        return [tf_idf, csr_array((np.ones_like(tf_idf.data), tf_idf.indices, tf_idf.indptr), tf_idf.shape)]


def _tables(texts: Sequence[Text]) -> list[list[np.ndarray]]:
    return [[text.reading_ngrams[view] for text in texts] for view in (0, 1)]
