from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from modeling.evaluation.case_results import Evidence
from modeling.evaluation.cases import SAME_PER_DIFFERENT, Author, Case, Sample
from modeling.methods.verification import views
from modeling.methods.verification.evidence import find_evidence
from modeling.methods.verification.likeness import BLOCK, blocks, likeness
from modeling.methods.verification.space import Space
from modeling.methods.verification.verifier import Scores, Verifier, best_threshold
from modeling.text.analysis import Text

# One fusion for each: a case takes the first that allows as many references as it has.
_MOST_REFERENCES = (1, 3, 7)
TUNING_AUTHORS = 32
_RIVALS = 10


@dataclass(eq=False, repr=False, kw_only=True)
class Cohort(Verifier):
    """Cohort scoring: measures of `likeness` in two views, fused by logistic regression.

    The training authors give the vectors and the cohort. The fusion and the threshold come from the dev
    authors, whom those have not seen, so the scores are calibrated for strangers. Where the authors are
    unknown, each list of references stands for one, and all the labelled cases fit the fusion.
    """

    style_only: bool = False

    def prepare(self, texts: Sequence[Text]) -> None:
        for text in texts:
            for view in self._views:
                views.counted(text, view)

    def fit(self, training: Sample, dev: Sample) -> Self:
        if training.authors:
            # A tenth of a small corpus is too few authors to fit a fusion on, so training lends some.
            lent = min(max(0, TUNING_AUTHORS - len(dev.authors)), len(training.authors) // 3)
            background = training.authors[lent:]
            tuning = _pair_up([*dev.authors, *training.authors[:lent]], np.random.default_rng(self.seed))
            self.prior_ = 1 / (1 + SAME_PER_DIFFERENT)
        else:
            background = list(dict.fromkeys(case.references for case in training.cases))
            tuning = Sample(
                [*training.cases, *dev.cases], np.concatenate([training.different, dev.different])
            )
            self.prior_ = float(tuning.different.mean())
        self.spaces_ = [vars(Space.learn(view, background, self.seed)) for view in self._views]

        measures, tiers = self._measure(tuning.cases), _tiers(tuning.cases)
        everything = np.ones(len(tiers), bool)
        rows = [tiers == tier if training.authors else everything for tier in range(tiers.max() + 1)]
        style_width = measures.shape[1] // len(self._views)
        self.fusion_, self.threshold_ = self._fuse(measures, tuning.different, rows)
        self.style_fusion_, self.style_threshold_ = self._fuse(
            measures[:, :style_width], tuning.different, rows
        )
        self.slopes_ = _slopes(measures[rows[-1]], self.fusion_[-1, 1:], len(self._views))
        return self

    def score(self, cases: Sequence[Case]) -> Scores:
        measures, tiers = self._measure(cases), _tiers(cases)
        return Scores(
            *(expit(_log_odds(each, measures, tiers)) for each in (self.fusion_, self.style_fusion_))
        )

    def explain(self, cases: Sequence[Case]) -> list[list[Evidence]]:
        """A feature's weight is its term in the cosine, in log-odds at the tuning cases' mean slope."""
        spaces = [Space(**each) for each in self.spaces_]
        return [find_evidence(case, spaces, self.slopes_) for case in cases]

    @property
    def _views(self) -> tuple[str, ...]:
        return (views.STYLE,) if self.style_only else (views.STYLE, views.CHARACTERS)

    def _measure(self, cases: Sequence[Case]) -> np.ndarray:
        spaces = [Space(**each) for each in self.spaces_]
        return np.vstack([np.hstack([likeness(space, block) for space in spaces]) for block in blocks(cases)])

    def _fuse(
        self, measures: np.ndarray, different: np.ndarray, tiers: list[np.ndarray]
    ) -> tuple[np.ndarray, float]:
        """Tiers × (the intercept, then the weights), and the threshold for the most references."""
        fusion = np.array([_regress(measures[rows], different[rows]) for rows in tiers])
        fusion[:, 0] += logit(self.prior_)
        measures, different = measures[tiers[-1]], different[tiers[-1]]
        scores = expit(fusion[-1, 0] + measures @ fusion[-1, 1:])
        shares = np.where(different, self.prior_ / different.sum(), (1 - self.prior_) / (~different).sum())
        return fusion, best_threshold(scores, different, shares)


def _tiers(cases: Sequence[Case]) -> np.ndarray:
    return np.searchsorted(_MOST_REFERENCES, [len(case.references) for case in cases])


def _log_odds(fusion: np.ndarray, measures: np.ndarray, tiers: np.ndarray) -> np.ndarray:
    own = fusion[tiers.clip(max=len(fusion) - 1)]
    return own[:, 0] + (own[:, 1:] * measures[:, : own.shape[1] - 1]).sum(axis=1)


def _slopes(measures: np.ndarray, weights: np.ndarray, parts: int) -> list[float]:
    """For each view, how its part of the log-odds moves with its cosine."""
    slopes = []
    for own, own_weights in zip(np.hsplit(measures, parts), np.split(weights, parts), strict=True):
        covariance = np.cov(own[:, 0], own @ own_weights)
        slopes.append(float(covariance[0, 1] / max(covariance[0, 0], 1e-12)))
    return slopes


def _regress(measures: np.ndarray, different: np.ndarray) -> np.ndarray:
    """The intercept and weights of the log likelihood ratio."""
    centre, scale = measures.mean(axis=0), measures.std(axis=0).clip(1e-3)
    rarer = min(different.sum(), (~different).sum())
    weights = np.where(different, rarer / different.sum(), rarer / (~different).sum())
    fitted = LogisticRegression(solver="newton-cholesky").fit((measures - centre) / scale, different, weights)
    slopes = fitted.coef_[0] / scale
    return np.array([fitted.intercept_[0] - centre @ slopes, *slopes])


def _pair_up(authors: Sequence[Author], random: np.random.Generator) -> Sample:
    """Far more cases than the protocol draws from the same texts, and with few references as well as all."""
    authors = [own[: BLOCK // TUNING_AUTHORS] for own in authors]
    authors = authors[: np.searchsorted(np.cumsum([len(own) for own in authors]), BLOCK, side="right")]
    cases, different = [], []
    for at, own in enumerate(authors):
        strangers = [text for other in (*authors[:at], *authors[at + 1 :]) for text in other]
        for text in own:
            rest = [own[index] for index in random.permutation(len(own)) if own[index] is not text]
            for size in sorted({min(size, len(rest)) for size in (1, 2, 5, len(rest))}):
                rivals = random.integers(len(strangers), size=_RIVALS if size == len(rest) else 3)
                references = tuple(rest[:size])
                cases += [Case(references, each) for each in (text, *(strangers[index] for index in rivals))]
                different += [False, *[True] * len(rivals)]
    return Sample(cases, np.array(different))
