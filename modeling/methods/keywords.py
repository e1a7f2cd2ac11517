from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from modeling.methods.classifier import Reason, weightiest_words
from modeling.methods.detectors import Detectors
from modeling.text.analysis import Text


class Keywords(Detectors):
    """The baseline of Isono, Matsuyoshi and Fukumoto (2013, section 6.1): one listed word flags a sentence.

    The paper gives only yes or no. So that a threshold can ask for more, the odds here are 2n to 1 with n
    listed words, and 1 to 4 with none.
    """

    def __init__(self, difference: int = 2, seed: int = 0) -> None:
        self.difference = difference
        self.seed = seed

    def fit(self, texts: Sequence[Text], labels: Any) -> Self:
        self._learn_lists(texts, labels)
        return self

    def explain(self, texts: Sequence[Text], labels: Any) -> list[list[Reason]]:
        words, listed = self._count(texts), self._listed()
        found = words.matrix(words.counts) @ listed.astype(float)
        each = (_log_odds(found) - _log_odds(np.zeros(1))) / np.maximum(found, 1) * self._towards(labels)
        weights = (listed[words.columns] * each[words.rows]).sum(axis=1)
        return weightiest_words(texts, words.spread(words.counts, weights))

    def _margins(self, texts: Sequence[Text]) -> np.ndarray:
        words = self._count(texts)
        return _log_odds(words.matrix(words.counts) @ self._listed().astype(float))


def _log_odds(found: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(2 * found, 0.25))
