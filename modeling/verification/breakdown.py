"""A pair run's errors by the questioned text's length, the number of references and the author."""

from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import urlencode

import numpy as np

from modeling.evaluation.case_results import CaseResults
from modeling.evaluation.pair_measures import Flags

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
    errors: Errors
    fewest_references: int
    applies: bool
    """False for a question with fewer references than that, which is harder than any that was tested."""

    @property
    def query(self) -> str:
        return f"length={self.shortest}-{self.longest}"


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


def at_length(results: CaseResults, predicted: Flags, length: int, references: int) -> Measured:
    lengths = results.length[results.tested]
    distance = abs(np.log(np.maximum(lengths, 1) / length))
    near = distance <= max(np.log(NEAR), np.sort(distance)[:NEAREST][-1])
    errors = Errors.of(results.truth[results.tested][near], predicted[results.tested][near])
    rate = (errors.false_alarms + errors.misses) / errors.cases
    fewest = int(results.reference_count[results.tested][near].min())
    ends = int(lengths[near].min()), int(lengths[near].max())
    return Measured(*ends, rate, errors, fewest, references >= fewest)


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
