from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from modeling.evaluation import fewer
from modeling.evaluation.case_results import Evidence
from modeling.evaluation.cases import SAME_PER_DIFFERENT, Author, Case, Sample
from modeling.methods.verification import views
from modeling.methods.verification.comparing import STYLE_MEASURES, Comparer
from modeling.methods.verification.evidence import find_evidence
from modeling.methods.verification.fusion import Fusion, amounts_of
from modeling.methods.verification.indexed import Indexed
from modeling.methods.verification.verifier import Scores, Verifier
from modeling.text.analysis import Text

_RIVALS = 10


@dataclass(eq=False, repr=False, kw_only=True)
class Cohort(Verifier):
    """Cohort scoring: the measures of a `Comparer`, fused by logistic regression.

    The training authors give the vectors and the cohort. The fusion and the thresholds come from the dev
    authors, whom those have not seen, so the scores are calibrated for strangers. Where the authors are
    unknown, each list of references stands for one, and all the labelled cases fit the fusion.
    """

    style_only: bool = False

    def prepare(self, texts: Sequence[Text]) -> None:
        for text in texts:
            views.counted(text, views.STYLE)

    def fit(self, training: Sample, dev: Sample) -> Self:
        if training.authors:
            # A tenth of a small corpus is too few authors to fit a fusion on, so training lends some.
            lent = min(max(0, fewer.AUTHORS - len(dev.authors)), len(training.authors) // 3)
            background = training.authors[lent:]
            tuning = _pair_up([*dev.authors, *training.authors[:lent]], np.random.default_rng(self.seed))
            self.prior_ = 1 / (1 + SAME_PER_DIFFERENT)
        else:
            background = list(dict.fromkeys(case.references for case in training.cases))
            tuning = _together(training, dev)
            self.prior_ = float(tuning.different.mean())
        comparer = Comparer.learn(views.VIEWS[:1] if self.style_only else views.VIEWS, background)
        self.comparer_ = comparer.to_plain()

        counts = fewer.counts_for(tuning.cases)
        usual = slice(len(tuning.cases))
        tuning = _together(tuning, fewer.with_fewer(tuning, counts[:-1], self.seed))
        measures, amounts = comparer.measure(tuning.cases), amounts_of(tuning.cases)
        fusion, by_style = (
            Fusion.learn(own, amounts, tuning.different, counts, self.prior_)
            for own in (measures, measures[:, :STYLE_MEASURES])
        )
        self.fusion_, self.style_fusion_ = vars(fusion), vars(by_style)
        self.threshold_ = float(fusion.steps[-1])
        spread = np.cov(measures[usual, -STYLE_MEASURES], fusion.log_odds(measures, amounts)[usual])
        self.slope_ = float(spread[0, 1] / max(spread[0, 0], 1e-12))
        return self

    def score(self, cases: Sequence[Case]) -> Scores:
        return self._fused(Comparer.from_plain(self.comparer_).measure(cases), amounts_of(cases))

    def explain(self, cases: Sequence[Case]) -> list[list[Evidence]]:
        """A feature's weight is its term in the cosine, in log-odds at the tuning cases' mean slope."""
        comparer = Comparer.from_plain(self.comparer_)
        return [find_evidence(comparer.compare(Indexed.of([case])), self.slope_) for case in cases]

    def examine(self, case: Case) -> tuple[Scores, list[Evidence]]:
        compared = Comparer.from_plain(self.comparer_).compare(Indexed.of([case]))
        return self._fused(compared.measures(), amounts_of([case])), find_evidence(compared, self.slope_)

    def _fused(self, measures: np.ndarray, amounts: np.ndarray) -> Scores:
        fusion, by_style = Fusion(**self.fusion_), Fusion(**self.style_fusion_)
        return Scores(
            fusion.scores(measures, amounts),
            by_style.scores(measures[:, :STYLE_MEASURES], amounts),
            fusion.thresholds(amounts),
            by_style.thresholds(amounts),
        )


def _together(one: Sample, other: Sample) -> Sample:
    return Sample([*one.cases, *other.cases], np.concatenate([one.different, other.different]))


def _pair_up(authors: Sequence[Author], random: np.random.Generator) -> Sample:
    """Far more cases than the protocol draws from the same texts."""
    authors = [own[: fewer.TEXTS] for own in authors[: fewer.AUTHORS]]
    cases = []
    for at, own in enumerate(authors):
        strangers = [text for other in (*authors[:at], *authors[at + 1 :]) for text in other]
        for place, text in enumerate(own):
            rivals = (strangers[index] for index in random.integers(len(strangers), size=_RIVALS))
            references = own[:place] + own[place + 1 :]
            cases += [Case(references, each) for each in (text, *rivals)]
    return Sample(cases, np.arange(len(cases)) % (1 + _RIVALS) > 0, authors)
