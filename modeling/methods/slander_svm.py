from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.svm import LinearSVC

from modeling.methods.classifier import Reason, weightiest_words
from modeling.methods.cues import CueReader, words_within
from modeling.methods.detectors import Detectors
from modeling.text.analysis import Text


class SlanderSvm(Detectors):
    """The linear SVM of Isono, Matsuyoshi and Fukumoto (2013, section 5).

    Its features are the count of each word, the count of each word of the induced lexicon once more, and the
    numbers of positive and negative expressions in the sentence and in each neighbour. Unlike the paper, it
    weighs both sides equally, and sarcasm gets an SVM of the same design.
    """

    def __init__(self, c: float = 0.1, difference: int = 3, seed: int = 0, rules: str = "") -> None:
        self.c = c
        self.difference = difference
        self.seed = seed
        self.rules = rules

    def prepare(self, texts: Sequence[Text]) -> None:
        CueReader.of(self.rules).polarity(texts)

    def fit(self, texts: Sequence[Text], labels: Any) -> Self:
        words, wanted = self._learn_lists(texts, labels)
        counts, polarity = words.matrix(words.counts.astype(float)), self._polarity(texts)
        self.word_weights_ = np.zeros(self.inside_.shape)
        self.polarity_weights_ = np.zeros((polarity.shape[1], wanted.shape[1]))
        self.intercept_ = np.zeros(wanted.shape[1])
        for detector, listed in enumerate(self._listed().T):
            features = hstack([counts, counts[:, listed], csr_array(polarity)], format="csr")
            svm = LinearSVC(
                C=self.c, loss="hinge", class_weight="balanced", max_iter=20_000, random_state=self.seed
            ).fit(features, wanted[:, detector])
            of_words, of_listed, of_polarity = np.split(svm.coef_[0], [len(listed), -polarity.shape[1]])
            of_words[listed] += of_listed
            self.word_weights_[:, detector], self.polarity_weights_[:, detector] = of_words, of_polarity
            self.intercept_[detector] = svm.intercept_[0]
        return self

    def explain(self, texts: Sequence[Text], labels: Any) -> list[list[Reason]]:
        words, towards = self._count(texts), self._towards(labels)
        by_word = (self.word_weights_[words.columns] * towards[words.rows]).sum(axis=1)
        by_polarity = [
            words_within(text.spans, polarity.positive) * positive
            + words_within(text.spans, polarity.negative) * negative
            for text, polarity, (positive, negative) in zip(
                texts,
                CueReader.of(self.rules).polarity(texts),
                towards @ self.polarity_weights_[:2].T,
                strict=True,
            )
        ]
        return weightiest_words(texts, words.spread(words.counts, by_word) + np.concatenate(by_polarity))

    def _margins(self, texts: Sequence[Text]) -> np.ndarray:
        words = self._count(texts)
        by_word = words.matrix(words.counts) @ self.word_weights_
        return by_word + self._polarity(texts) @ self.polarity_weights_ + self.intercept_

    def _polarity(self, texts: Sequence[Text]) -> np.ndarray:
        return np.array([each.counts for each in CueReader.of(self.rules).polarity(texts)], float)
