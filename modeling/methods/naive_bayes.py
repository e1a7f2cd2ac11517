from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.naive_bayes import MultinomialNB

from modeling.methods import ngrams
from modeling.methods.classifier import Classifier, Reason, weightiest_words
from modeling.text.analysis import Text


class NaiveBayes(Classifier):
    """Multinomial Naive Bayes: P(label | text) ∝ P(label) ∏ P(word | label), over the known words."""

    def __init__(self, alpha: float = 1.0, seed: int = 0) -> None:
        self.alpha = alpha
        self.seed = seed

    def fit(self, texts: Sequence[Text], labels: Any) -> Self:
        self.vocabulary_ = ngrams.learn_vocabulary(_words(texts))
        words = ngrams.count(_words(texts), self.vocabulary_)
        bayes = MultinomialNB(alpha=self.alpha).fit(words.matrix(words.counts), labels)
        self.classes_ = bayes.classes_
        # Centring changes no probability, and makes a weight say how a word sets its label apart.
        self.weights_ = np.ascontiguousarray(
            (bayes.feature_log_prob_ - bayes.feature_log_prob_.mean(axis=0)).T
        )
        self.prior_ = bayes.class_log_prior_
        return self

    def predict_proba(self, texts: Sequence[Text]) -> np.ndarray:
        words = ngrams.count(_words(texts), self.vocabulary_)
        return softmax(words.matrix(words.counts) @ self.weights_ + self.prior_, axis=1)

    def explain(self, texts: Sequence[Text], labels: Any) -> list[list[Reason]]:
        words = ngrams.count(_words(texts), self.vocabulary_)
        towards = self.classes_.searchsorted(labels)[words.rows]
        return weightiest_words(texts, words.spread(words.counts, self.weights_[words.columns, towards]))


def _words(texts: Sequence[Text]) -> list[np.ndarray]:
    return [text.word_ngrams[:, :1] for text in texts]
