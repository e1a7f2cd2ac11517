"""The contract of a method: scikit-learn's, over analysed texts, plus `explain`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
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
    reading_share = 0.1
    """Roughly how much of a run's time goes on `prepare`, for telling the time left."""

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

    def judge(
        self, texts: Sequence[Text], choose: Callable[[np.ndarray], Any]
    ) -> tuple[np.ndarray, list[list[Reason]]]:
        """`predict_proba` and `explain` at once, so that a method can share their work.

        `choose` turns any rows of the probabilities into the labels to explain.
        """
        probabilities = self.predict_proba(texts)
        return probabilities, self.explain(texts, choose(probabilities))

    def prepare(self, texts: Sequence[Text]) -> None:
        """Does the slow work that learns nothing, so that a run can show its progress and be cancelled."""

    def report(self, texts: Sequence[Text]) -> dict[str, Any]:
        """Sections of the run's page, as JSON. It is given the texts that it was fitted on."""
        return {}

    def vet(self) -> None:
        """Called on a model from elsewhere, before its first use.

        It must raise on, or drop, whatever is stored that could crash native code, fill the memory, or name a
        file or a download. NumPy checks its own shapes and indices; SciPy's sparse matrices do not.
        """

    def thresholds(self) -> np.ndarray:
        """One for each of `classes_`. A text gets the label with the largest probability ÷ threshold."""
        return np.ones(len(self.classes_))

    def predict(self, texts: Sequence[Text]) -> np.ndarray:
        return self.classes_[(self.predict_proba(texts) / self.thresholds()).argmax(axis=1)]


def weightiest_words(texts: Sequence[Text], weights: np.ndarray) -> list[list[Reason]]:
    """Turns one weight for each word of each text into reasons."""
    remaining = iter(weights.tolist())
    return [weightiest(text.original, text.spans, remaining) for text in texts]


def weightiest(original: str, spans: Sequence[tuple[int, int]], weights: Iterable[float]) -> list[Reason]:
    """Takes as many weights as there are spans. A repeated word is one reason."""
    totals: dict[str, float] = {}
    first: dict[str, tuple[int, int]] = {}
    for span, weight in zip(spans, weights, strict=False):
        if (word := original[span[0] : span[1]]) in totals:
            totals[word] += weight
        elif word:
            totals[word], first[word] = weight, span
    top = sorted(totals, key=totals.__getitem__, reverse=True)[:REASONS]
    return [Reason(word, *first[word], totals[word]) for word in top if totals[word] > 0]
