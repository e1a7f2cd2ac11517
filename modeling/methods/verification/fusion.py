"""From a case's measures to a probability and a threshold that suit how much text it has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from modeling.evaluation.cases import Case
from modeling.evaluation.fewer import nearest_counts
from modeling.methods.verification.verifier import f_by_threshold

C = 2.0


@dataclass(frozen=True, eq=False)
class Fusion:
    """Logistic regression, in which each measure's weight moves with the number of references."""

    bounds: np.ndarray
    """The least and the most of `amounts` that it was fitted on. It does not reach beyond them."""
    weights: np.ndarray
    counts: np.ndarray
    steps: np.ndarray
    """The threshold for each of those numbers of references."""

    @classmethod
    def learn(
        cls,
        measures: np.ndarray,
        amounts: np.ndarray,
        different: np.ndarray,
        counts: np.ndarray,
        prior: float,
    ) -> Self:
        groups = nearest_counts(amounts[:, 0], counts)
        weights = _regress(_terms(measures, amounts), different, groups)
        weights[0] += logit(prior)
        fusion = cls(np.array([amounts.min(axis=0), amounts.max(axis=0)]), weights, counts, np.empty(0))
        return replace(fusion, steps=_steps(fusion.scores(measures, amounts), different, groups, prior))

    def log_odds(self, measures: np.ndarray, amounts: np.ndarray) -> np.ndarray:
        return self.weights[0] + _terms(measures, amounts.clip(*self.bounds)) @ self.weights[1:]

    def scores(self, measures: np.ndarray, amounts: np.ndarray) -> np.ndarray:
        return expit(self.log_odds(measures, amounts))

    def thresholds(self, amounts: np.ndarray) -> np.ndarray:
        return self.steps[nearest_counts(amounts[:, 0], self.counts)]


def amounts_of(cases: Sequence[Case]) -> np.ndarray:
    """For each case, the number of references, their mean length, and the questioned text's."""
    rows = [
        (len(own), sum(len(text.original) for text in own) / len(own), len(case.questioned.original))
        for case in cases
        for own in [case.references]
    ]
    return np.array(rows).clip(1)


def _terms(measures: np.ndarray, amounts: np.ndarray) -> np.ndarray:
    fewness, lengths = amounts[:, :1] ** -0.5, np.log(amounts[:, 1:])
    own = np.hstack([measures, lengths, fewness])
    return np.hstack([own, own * fewness, amounts[:, :1] == 1])


def _regress(terms: np.ndarray, different: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The intercept and weights of the log likelihood ratio: in each group the two answers weigh the same."""
    centre, scale = terms.mean(axis=0), terms.std(axis=0).clip(1e-3)
    sizes = np.bincount(2 * groups + different, minlength=2 * groups.max() + 2).reshape(-1, 2)
    weights = sizes.min(axis=1).clip(1)[groups] / sizes[groups, different.astype(int)]
    # Through the weights, because scikit-learn's versions name that parameter differently.
    fitted = LogisticRegression(solver="newton-cholesky").fit(
        (terms - centre) / scale, different, C * weights
    )
    slopes = fitted.coef_[0] / scale
    return np.array([fitted.intercept_[0] - centre @ slopes, *slopes])


def _steps(scores: np.ndarray, different: np.ndarray, groups: np.ndarray, prior: float) -> np.ndarray:
    """With the usual number of references, half the best F: for calibrated scores that is where F peaks
    (Lipton et al. 2014), and it is steadier than the peak of a few authors' cases.

    With fewer, that would miss most impostors. So the threshold falls until as many are found, but never
    below the prior, where the evidence turns to speak for "same".
    """
    usual = groups == groups.max()
    truth = different[usual]
    shares = np.where(truth, prior / max(truth.sum(), 1), (1 - prior) / max((~truth).sum(), 1))
    top = max(f_by_threshold(scores[usual], truth, shares).max() / 2, min(prior, 0.5))
    missed = (scores[usual] <= top)[truth].sum() / max(truth.sum(), 1)
    impostors = [scores[different & (groups == group)] for group in range(groups.max())]
    lower = [np.quantile(own, missed) if len(own) else top for own in impostors]
    return np.array([*np.clip(lower, min(prior, top), top), top])
