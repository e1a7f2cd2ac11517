"""The contract of a method: scikit-learn's, over analysed texts, plus `explain`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from modeling.text.analysis import Text

REASONS = 5


@dataclass(frozen=True)
class Reason:
    text: str
    start: int
    end: int
    """With `start`, the place of `text` in the original, in code points."""
    weight: float
    """How far it moves the log-odds towards the label."""


@dataclass(frozen=True)
class PatternReason(Reason):
    """A sarcasm pattern matched at `text`."""

    pattern: str
    kind: str
    negative: tuple[str, ...]
    """The negative expressions that it rests on, which may stand in a neighbouring sentence."""


class Classifier(ClassifierMixin, BaseEstimator, ABC):
    """What `fit` learns is kept in arrays and plain values, so a model file outlives a library upgrade."""

    classes_: np.ndarray
    """The labels seen in training, sorted: the columns of `predict_proba`."""

    @abstractmethod
    def fit(self, texts: Sequence[Text], labels: Any) -> Self:
        """A run also passes any of these that the method names as optional keywords.

        `groups`: each text's thread, as a number. `progress`: to be called with the share done; it cancels by
        raising. `unlabelled`: the project's texts that have no label.
        """

    @abstractmethod
    def predict_proba(self, texts: Sequence[Text]) -> np.ndarray: ...

    @abstractmethod
    def explain(self, texts: Sequence[Text], labels: Any) -> list[list[Reason]]:
        """For each text, what speaks most for its label (one of `classes_`), weightiest first."""

    def prepare(self, texts: Sequence[Text]) -> None:
        """Does the slow work that learns nothing, so that a run can show its progress and be cancelled."""

    def report(self, texts: Sequence[Text]) -> dict[str, Any]:
        """Sections of the run's page, as JSON. It is given the texts that it was fitted on."""
        return {}

    def thresholds(self) -> np.ndarray:
        """One for each of `classes_`. A text gets the label with the largest probability ÷ threshold."""
        return np.ones(len(self.classes_))

    def predict(self, texts: Sequence[Text]) -> np.ndarray:
        return self.classes_[(self.predict_proba(texts) / self.thresholds()).argmax(axis=1)]


def weightiest_words(texts: Sequence[Text], weights: np.ndarray) -> list[list[Reason]]:
    """Turns one weight for each word of each text into reasons. A repeated word is one reason."""
    remaining = iter(weights.tolist())
    explanations = []
    for text in texts:
        totals: dict[str, float] = {}
        first: dict[str, tuple[int, int]] = {}
        for word, span, weight in zip(text.words, text.spans, remaining, strict=False):
            totals[word.surface] = totals.get(word.surface, 0) + weight
            first.setdefault(word.surface, span)
        top = sorted(totals, key=totals.__getitem__, reverse=True)[:REASONS]
        explanations.append([Reason(word, *first[word], totals[word]) for word in top if totals[word] > 0])
    return explanations
