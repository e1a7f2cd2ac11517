"""The contract of a method that tells whether one person wrote a questioned text and some reference texts."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from modeling.evaluation.case_results import Evidence
from modeling.evaluation.cases import Case, Sample
from modeling.text.analysis import Text

EVIDENCE = 6
"""How many features are shown for each of the two answers."""


@dataclass(frozen=True, eq=False)
class Scores:
    """For each case, the probability of "different", if a share `Verifier.prior_` of all cases are."""

    different: np.ndarray
    by_style: np.ndarray
    """The same with content words masked, so that the topic cannot decide."""


class Verifier(BaseEstimator, ABC):
    """What `fit` learns is kept in arrays and plain values, so a model file outlives a library upgrade."""

    threshold_: float
    """A score above this is answered "different"."""
    style_threshold_: float
    prior_: float
    """The share of "different" that the scores assume. Their odds ÷ its odds is the likelihood ratio."""

    @abstractmethod
    def prepare(self, texts: Sequence[Text]) -> None:
        """Does the slow work that learns nothing, so that a run can show its progress and be cancelled."""

    @abstractmethod
    def fit(self, training: Sample, dev: Sample) -> Self: ...

    @abstractmethod
    def score(self, cases: Sequence[Case]) -> Scores:
        """Give many cases at once, and let them share `Text` objects: each text is then read once."""

    @abstractmethod
    def explain(self, cases: Sequence[Case]) -> list[list[Evidence]]:
        """For each case, the features that speak most for either answer, weightiest first."""

    def predict(self, cases: Sequence[Case]) -> np.ndarray:
        """True for "different"."""
        return self.score(cases).different > self.threshold_


def best_threshold(scores: np.ndarray, different: np.ndarray, weights: np.ndarray | None = None) -> float:
    """Of 0.01, 0.02 … 0.99, the one with the best F for "different"; of several, the middle one."""
    steps = np.arange(1, 100) / 100
    weights = np.ones(len(scores)) if weights is None else weights
    flagged = scores > steps[:, None]
    f = flagged @ (weights * different) / (flagged @ weights + weights @ different)
    best = steps[np.isclose(f, f.max())]
    return float(best[len(best) // 2])
