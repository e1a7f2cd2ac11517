"""What the keyword baseline and the slander SVM share: one yes-or-no detector a label, and word lists."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import softmax

from modeling.methods import ngrams
from modeling.methods.classifier import Classifier
from modeling.text.analysis import Text

# Labels that a project has added rank between slander and none.
_RANKS = {"sarcasm": 0, "slander": 1, "none": 3}


class Detectors(Classifier):
    """A text gets the highest-ranking label whose detector fires, and the lowest label if none does.

    Isono, Matsuyoshi and Fukumoto (2013) keep their detectors apart, and label a sentence that is both as
    sarcasm. The same ranking joins them here.
    """

    difference: int
    """A word is on a label's list when it is in at least this many more texts with the label than without."""

    @abstractmethod
    def _margins(self, texts: Sequence[Text]) -> np.ndarray:
        """Texts × detectors: above 0 where one fires."""

    def predict_proba(self, texts: Sequence[Text]) -> np.ndarray:
        margins = self._margins(texts)
        logits = np.zeros((len(texts), len(self.classes_)))
        # Each label starts from the best of those below it, so it wins just when its own margin is positive.
        for detector in reversed(range(len(self.detected_))):
            logits[:, self.detected_[detector]] = logits.max(axis=1) + margins[:, detector]
        return softmax(logits, axis=1)

    def report(self, texts: Sequence[Text]) -> dict[str, Any]:
        lemmas = {
            key: word.lemma
            for text in texts
            for key, word in zip(text.lemma_keys[:, 0].tolist(), text.words, strict=True)
        }
        lists = []
        for label, listed, inside in zip(self.detected_, self._listed().T, self.inside_.T, strict=True):
            keys, outside = self.vocabulary_[listed], (self.texts_with_ - inside)[listed]
            words = zip(
                map(lemmas.get, keys.tolist()), inside[listed].tolist(), outside.tolist(), strict=True
            )
            ranked = sorted(words, key=lambda word: (word[2] - word[1], word[0]))
            lists.append({"label": str(self.classes_[label]), "words": ranked})
        return {"word_lists": {"difference": self.difference, "lists": lists}}

    def _learn_lists(self, texts: Sequence[Text], labels: Any) -> tuple[ngrams.Counts, np.ndarray]:
        """Returns the texts' words, and texts × detectors: whether each should fire."""
        self.classes_, classes = np.unique(labels, return_inverse=True)
        self.detected_ = np.argsort([_RANKS.get(label, 2) for label in self.classes_], kind="stable")[:-1]
        self.vocabulary_ = ngrams.learn_vocabulary([text.lemma_keys for text in texts])
        words, wanted = self._count(texts), classes[:, None] == self.detected_
        self.texts_with_ = np.bincount(words.columns, minlength=len(self.vocabulary_))
        self.inside_ = words.matrix(np.ones(len(words.columns), np.int32)).T @ wanted.astype(np.int32)
        return words, wanted

    def _count(self, texts: Sequence[Text]) -> ngrams.Counts:
        return ngrams.count([text.lemma_keys for text in texts], self.vocabulary_)

    def _listed(self) -> np.ndarray:
        """Words × detectors."""
        return 2 * self.inside_ - self.texts_with_[:, None] >= self.difference

    def _towards(self, labels: Any) -> np.ndarray:
        """Texts × detectors: 1 at the detector of a text's label. The lowest label has -1 at every one."""
        own = self.classes_.searchsorted(labels)[:, None] == self.detected_
        return np.where(own.any(axis=1, keepdims=True), own, -1.0)
