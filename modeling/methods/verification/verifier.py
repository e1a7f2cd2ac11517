"""The contract of a method that tells whether one person wrote a questioned text and some reference texts."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from modeling.evaluation.authors import Limits
from modeling.evaluation.case_results import Evidence
from modeling.evaluation.cases import Case, Sample
from modeling.text.analysis import Text

EVIDENCE = 6
"""How many features are shown for each of the two answers."""
_STEPS = np.arange(1, 100) / 100


@dataclass(frozen=True, eq=False)
class Scores:
    """For each case, the probability of "different", if a share `Verifier.prior_` of all cases are."""

    different: np.ndarray
    by_style: np.ndarray
    """The same with content words masked, so that the topic cannot decide."""
    threshold: np.ndarray
    """A score above this is answered "different". It may depend on the number of references."""
    style_threshold: np.ndarray


@dataclass(eq=False, repr=False, kw_only=True)
class Verifier(BaseEstimator, ABC):
    """What `fit` learns is kept in arrays and plain values, so a model file outlives a library upgrade."""

    min_length: int = Limits.min_length
    min_texts: int = Limits.min_texts
    max_texts: int = Limits.max_texts
    join: bool = Limits.join
    seed: int = 0

    threshold_: float = field(init=False)
    """That of a case with the usual number of references."""
    prior_: float = field(init=False)
    """The share of "different" that the scores assume. Their odds ÷ its odds is the likelihood ratio."""
    trials_: dict[str, np.ndarray] = field(init=False)
    """The fields of the run's `Trials`, which the run gives to the model that it serves."""

    @property
    def limits(self) -> Limits:
        """How its texts were made of posts."""
        return Limits(self.min_length, self.min_texts, self.max_texts, self.join)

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

    def examine(self, case: Case) -> tuple[Scores, list[Evidence]]:
        """Both for one case, which a method may do in less time than the two."""
        return self.score([case]), self.explain([case])[0]

    def predict(self, cases: Sequence[Case]) -> np.ndarray:
        """True for "different"."""
        scores = self.score(cases)
        return scores.different > scores.threshold


def f_by_threshold(scores: np.ndarray, different: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """F for "different" at each of 0.01, 0.02 … 0.99."""
    flagged = scores > _STEPS[:, None]
    return 2 * (flagged @ (weights * different)) / (flagged @ weights + weights @ different).clip(1e-12)


def best_threshold(scores: np.ndarray, different: np.ndarray) -> float:
    """The one with the best F; of several, the middle one."""
    if not different.any():
        return 0.5
    f = f_by_threshold(scores, different, np.ones(len(scores)))
    best = _STEPS[np.isclose(f, f.max())]
    return float(best[len(best) // 2])


def weightiest(weights: np.ndarray, each: int = EVIDENCE) -> np.ndarray:
    """The positions of the largest weights of either sign, weightiest first."""
    order = np.argsort(-np.abs(weights), kind="stable")
    signs = np.sign(weights[order])
    return order[np.sort(np.concatenate([np.flatnonzero(signs == sign)[:each] for sign in (-1, 1)]))]
