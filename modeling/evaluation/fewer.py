"""Cases with fewer references than the protocol's, as pasted questions and drawn pairs have."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from modeling.evaluation.cases import Author, Case, Sample

COUNTS = (1, 2, 3, 5, 9)
AUTHORS, TEXTS = 32, 30
_DRAWS, _QUESTIONS = 6, 4

Trial = tuple[int, int, bool, float, float]


@dataclass(frozen=True, eq=False)
class Trials:
    """How a run's models answered their test side with fewer references. They are in none of its figures."""

    references: np.ndarray
    length: np.ndarray
    truth: np.ndarray
    score: np.ndarray
    threshold: np.ndarray

    @classmethod
    def of(cls, rows: Sequence[Trial]) -> Self:
        references, length, truth, score, threshold = np.array(rows, float).reshape(-1, 5).T.copy()
        return cls(references.astype(int), length.astype(int), truth.astype(bool), score, threshold)


def counts_for(cases: Sequence[Case]) -> np.ndarray:
    """Some small numbers of references, and last the number that these cases usually have."""
    usual = sorted(len(case.references) for case in cases)[len(cases) // 2]
    return np.array([*(count for count in COUNTS if count < usual), usual])


def nearest_counts(references: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Positions in `counts`, by ratio."""
    return abs(np.log(references[:, None] / counts)).argmin(axis=1)


def with_fewer(sample: Sample, counts: Sequence[int] | np.ndarray, seed: int) -> Sample:
    """New cases from the sample's own texts, with each of those numbers of references."""
    if sample.authors:
        cases = _drawn([own[:TEXTS] for own in sample.authors[:AUTHORS]], counts, np.random.default_rng(seed))
    else:
        cases = [
            (Case(case.references[:count], case.questioned), different)
            for case, different in zip(sample.cases, sample.different, strict=True)
            for count in counts
            if count < len(case.references)
        ]
    return Sample([case for case, _ in cases], np.array([different for _, different in cases], bool))


def _drawn(
    authors: Sequence[Author], counts: Sequence[int] | np.ndarray, random: np.random.Generator
) -> list[tuple[Case, bool]]:
    cases = []
    for at, own in enumerate(authors):
        strangers = [text for other in (*authors[:at], *authors[at + 1 :]) for text in other]
        for count in [count for count in counts if count < len(own)] * _DRAWS:
            shuffled = tuple(own[index] for index in random.permutation(len(own)))
            for text in shuffled[count : count + _QUESTIONS]:
                stranger = strangers[random.integers(len(strangers))]
                cases += [(Case(shuffled[:count], text), False), (Case(shuffled[:count], stranger), True)]
    return cases
