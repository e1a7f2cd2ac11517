from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.utils.class_weight import compute_sample_weight

from modeling.methods import ngrams
from modeling.methods.classifier import Classifier, Reason, weightiest_words
from modeling.methods.regression import fit_logistic
from modeling.text import vectors
from modeling.text.analysis import Text


class Linear(Classifier):
    """Logistic regression on three views of a text.

    They are the TF-IDF of its character 1- to 4-grams and of its word 1- and 2-grams, each of length 1,
    and the mean, maximum and minimum of its word vectors, standardised to a typical length of `vectors`.
    """

    def __init__(self, c: float = 0.5, vectors: float = 1.5, balanced: bool = True, seed: int = 0) -> None:
        self.c = c
        self.vectors = vectors
        self.balanced = balanced
        self.seed = seed

    def fit(self, texts: Sequence[Text], labels: Any) -> Self:
        self._fit_with(texts, labels, [])
        return self

    def predict_proba(self, texts: Sequence[Text]) -> np.ndarray:
        return softmax(self._logits(texts), axis=1)

    def explain(self, texts: Sequence[Text], labels: Any) -> list[list[Reason]]:
        return weightiest_words(texts, self._word_shares(texts, labels))

    def _fit_with(self, texts: Sequence[Text], labels: Any, more: Sequence[Any]) -> list[np.ndarray]:
        """Fits its own views together with `more`, and returns the weights of those."""
        self.vocabularies_, self.idfs_, views = [], [], []
        for tables in _ngram_tables(texts):
            self.vocabularies_.append(ngrams.learn_vocabulary(tables, min_count=2))
            counts = ngrams.count(tables, self.vocabularies_[-1])
            self.idfs_.append(ngrams.learn_idf(counts))
            views.append(counts.matrix(ngrams.tf_idf(counts, self.idfs_[-1])))
        pooled = _pooled(texts)
        self.centre_ = pooled.mean(axis=0)
        # The floor keeps a dimension that hardly varies among a few texts from being blown up.
        scale = self.vectors / np.maximum(pooled.std(axis=0), 0.01) / pooled.shape[1] ** 0.5
        pooled = self._centre(pooled)
        pooled *= scale

        self.classes_, classes = np.unique(labels, return_inverse=True)
        row_weights = compute_sample_weight("balanced" if self.balanced else None, classes)
        weights, self.intercept_ = fit_logistic([*views, pooled, *more], classes, row_weights, self.c)
        *self.ngram_weights_, vector_weights = weights[: len(views) + 1]
        self.vector_weights_ = vector_weights * scale[:, None]
        return weights[len(views) + 1 :]

    def _logits(self, texts: Sequence[Text]) -> np.ndarray:
        logits = self._centre(_pooled(texts)) @ self.vector_weights_ + self.intercept_
        for counts, values, weights in self._weigh(texts):
            logits += counts.matrix(values) @ weights
        return logits.astype(np.float64)

    def _word_shares(self, texts: Sequence[Text], labels: Any) -> np.ndarray:
        towards = self.classes_.searchsorted(labels)
        by_letter, by_word = (
            counts.spread(values, weights[counts.columns, towards[counts.rows]])
            for counts, values, weights in self._weigh(texts)
        )
        by_letter += np.concatenate(list(map(self._vector_shares, texts, self.vector_weights_.T[towards])))
        lengths = [len(word.normal) for text in texts for word in text.words]
        owners = np.repeat(np.arange(len(lengths)), lengths)
        return by_word + np.bincount(owners, by_letter, len(lengths))

    def _centre(self, pooled: np.ndarray) -> np.ndarray:
        """Works in place. A text with no vector stays at zero, where it speaks for no label."""
        return np.subtract(pooled, self.centre_, out=pooled, where=pooled.any(axis=1, keepdims=True))

    def _weigh(self, texts: Sequence[Text]) -> list[tuple[ngrams.Counts, np.ndarray, np.ndarray]]:
        """For characters, then words: the n-grams found, their TF-IDF, and the model's weights."""
        found = map(ngrams.count, _ngram_tables(texts), self.vocabularies_)
        return [
            (counts, ngrams.tf_idf(counts, idf), weights)
            for counts, idf, weights in zip(found, self.idfs_, self.ngram_weights_, strict=True)
        ]

    def _vector_shares(self, text: Text, weights: np.ndarray) -> np.ndarray:
        """By letter: a word gets its part of the mean, and each dimension where it is the extreme."""
        steps = np.zeros(len(text.letters) + 1)
        starts, ends, rows = text.vector_words.T
        if len(rows):
            found, width = vectors.table()[rows], vectors.WIDTH
            of_mean = (found - self.centre_[:width]) @ weights[:width] / len(rows)
            holders = np.concatenate([found.argmax(axis=0), found.argmin(axis=0)])
            of_extremes = np.bincount(
                holders, ((text.pooled_vectors - self.centre_) * weights)[width:], len(rows)
            )
            shares = (of_mean + of_extremes) / np.maximum(ends - starts, 1)
            steps += np.bincount(starts, shares, len(steps)) - np.bincount(ends, shares, len(steps))
        return steps.cumsum()[:-1]


def _ngram_tables(texts: Sequence[Text]) -> list[list[np.ndarray]]:
    return [[text.character_ngrams for text in texts], [text.word_ngrams for text in texts]]


def _pooled(texts: Sequence[Text]) -> np.ndarray:
    return np.array([text.pooled_vectors for text in texts])
