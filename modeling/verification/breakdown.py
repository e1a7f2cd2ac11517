"""A pair run's errors by the questioned text's length, the number of references and the author."""

from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import urlencode

import numpy as np

from modeling.evaluation.case_results import CaseResults
from modeling.evaluation.fewer import Trials, nearest_counts
from modeling.evaluation.pair_measures import Flags, odds

LENGTH_EDGES = (0, 50, 100, 200, 300, 350, 400, 500, 750, 1000, 1500, 2000, 5000)
REFERENCE_EDGES = (1, 2, 3, 5, 10, 15, 20)
LISTED_AUTHORS = 10
# The error rate at a length rests on the cases within this factor of it, or on this many nearest ones.
NEAR, NEAREST = 1.25, 200


@dataclass(frozen=True)
class Errors:
    same: int
    false_alarms: int
    different: int
    misses: int

    @classmethod
    def of(cls, truth: Flags, predicted: Flags) -> "Errors":
        counted = ~truth, ~truth & predicted, truth, truth & ~predicted
        return cls(*(int(each.sum()) for each in counted))

    @property
    def cases(self) -> int:
        return self.same + self.different


@dataclass(frozen=True)
class Group:
    name: str
    query: str
    errors: Errors


@dataclass(frozen=True)
class Measured:
    """On the tested cases whose questioned text had from `shortest` to `longest` characters."""

    shortest: int
    longest: int
    error_rate: float
    """Where the two answers are as common as among the run's own cases."""
    errors: Errors
    references: int | None
    """How many those cases had, if they were `Trials`."""

    @property
    def query(self) -> str:
        """Trials are counted, but not kept to be opened."""
        return "" if self.references else f"length={self.shortest}-{self.longest}"


def by_length(results: CaseResults) -> list[Group]:
    return _bands(results, "length", results.length, LENGTH_EDGES)


def by_references(results: CaseResults) -> list[Group]:
    return _bands(results, "references", results.reference_count, REFERENCE_EDGES)


def by_author(results: CaseResults) -> list[Group]:
    """The authors of the references with the most errors."""
    wrong = results.tested & (results.truth != results.predicted) & (results.author != "")
    names, counts = np.unique(results.author[wrong], return_counts=True)
    return [
        _group(results, name, {"author": name}, results.author == name)
        for name in names[np.argsort(-counts, kind="stable")[:LISTED_AUTHORS]].tolist()
    ]


def like_question(
    results: CaseResults, trials: Trials, shift: float, length: int, references: int
) -> Measured:
    """On the cases nearest in number of references, then in length. `shift` scales the thresholds' odds."""
    tested = results.tested
    usual = np.quantile(results.reference_count[tested], 0.5, method="higher")
    counts = np.array([usual, *np.unique(trials.references[trials.references < usual])])
    count = int(counts[nearest_counts(np.array([references]), counts)[0]])
    cases, own = (results, tested) if count == usual else (trials, trials.references == count)
    lengths = cases.length[own]
    distance = abs(np.log(np.maximum(lengths, 1) / length))
    near = distance <= max(np.log(NEAR), np.sort(distance)[:NEAREST][-1])
    predicted = odds(cases.score[own]) > odds(cases.threshold[own]) * shift
    errors = Errors.of(cases.truth[own][near], predicted[near])
    share = errors.different / errors.cases if count == usual else float(results.truth[tested].mean())
    missed, suspected = errors.misses / max(errors.different, 1), errors.false_alarms / max(errors.same, 1)
    rate = share * missed + (1 - share) * suspected
    ends = int(lengths[near].min()), int(lengths[near].max())
    return Measured(*ends, rate, errors, None if count == usual else count)


def _bands(results: CaseResults, name: str, values: np.ndarray, edges: tuple[int, ...]) -> list[Group]:
    groups = []
    for low, high in pairwise([*edges, np.inf]):
        if (inside := results.tested & (low <= values) & (values < high)).any():
            first, last = int(values[inside].min()), int(values[inside].max())
            title = f"{first:,}–{last:,}" if first < last else f"{first:,}"
            groups.append(_group(results, title, {name: f"{first}-{last}"}, inside))
    return groups


def _group(results: CaseResults, name: str, query: dict[str, str], inside: Flags) -> Group:
    rows = inside & results.tested
    return Group(name, urlencode(query), Errors.of(results.truth[rows], results.predicted[rows]))
