"""Which of many slices of the tested rows have errors beyond the expected."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import log

import numpy as np
from scipy.sparse import csr_array

from modeling.evaluation.excess import excess

# The chance of finding anything at all where errors fall at random.
FALSE_DISCOVERY = 0.01
MOST_SLICES = 20
_MOST_LABELS = 8
_MOST_EXAMINED = 200
_PARENTS_TRIED = 3


@dataclass(frozen=True)
class Fault:
    """A sort of error: misses of the class `truth`, false alarms of the class `predicted`, or any."""

    truth: int | None = None
    predicted: int | None = None

    def open_to(self, truth: np.ndarray) -> np.ndarray:
        if self.truth is not None:
            return truth == self.truth
        return np.ones(len(truth), bool) if self.predicted is None else truth != self.predicted

    def made(self, truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        wrong = predicted != truth if self.predicted is None else predicted == self.predicted
        return wrong & self.open_to(truth)


@dataclass(frozen=True)
class Weakness:
    slice: int
    fault: Fault
    size: int
    """The slice's rows that could have had this fault."""
    errors: int
    expected: float
    surprise: float
    """-ln p."""
    allowance: float
    """ln of the factor by which p is raised for all that was tried."""
    alike: list[int] = field(default_factory=list)
    """Lesser slices that this one accounts for."""

    @property
    def strength(self) -> float:
        return self.surprise - self.allowance


def weak_slices(
    slices: Sequence[np.ndarray],
    kinds: Sequence[str],
    truth: np.ndarray,
    predicted: np.ndarray,
    clusterings: Sequence[np.ndarray] = (),
    focus: int = 0,
    progress: Callable[[float], None] = lambda done: None,
) -> list[Weakness]:
    """Strongest first. A slice is an array of rows. Of two classes, `focus` is the one that is missed.

    The allowance is Bonferroni's, with an equal share for each kind, so that thousands of words do not drown
    a handful of traits.
    """
    if not len(slices) or (truth == predicted).all():
        return []
    starts = np.cumsum([0, *map(len, slices)])
    sets = csr_array((np.ones(starts[-1]), np.concatenate(slices), starts), (len(slices), len(truth)))
    faults, tried = _faults(truth, predicted, focus), Counter(kinds)

    def test(which: csr_array, fault: Fault, strata: np.ndarray) -> np.ndarray:
        rows = np.flatnonzero(fault.open_to(truth))
        wrong = fault.made(truth, predicted)[rows]
        found = excess(which[:, rows], wrong, strata[rows], [each[rows] for each in clusterings])
        return np.column_stack([found.size, found.errors, found.expected, found.surprise])

    best: dict[int, Weakness] = {}
    for number, fault in enumerate(faults):
        progress(number / (len(faults) + 1))
        for at, (size, errors, expected, surprise) in enumerate(test(sets, fault, truth).tolist()):
            allowance = log(len(faults) * len(tried) * tried[kinds[at]])
            if surprise - allowance > (best[at].strength if at in best else -log(FALSE_DISCOVERY)):
                best[at] = Weakness(at, fault, int(size), int(errors), expected, surprise, allowance)

    kept: list[Weakness] = []
    inside = np.zeros((MOST_SLICES, len(truth)), bool)
    for weak in sorted(best.values(), key=lambda each: (-each.strength, each.slice))[:_MOST_EXAMINED]:
        progress(len(faults) / (len(faults) + 1))
        rows = slices[weak.slice]
        errors = rows[weak.fault.made(truth[rows], predicted[rows])]
        shared = inside[: len(kept), errors].sum(axis=1)
        for parent in np.argsort(-shared, kind="stable")[:_PARENTS_TRIED]:
            # Like is compared with like, inside the stronger slice and outside it.
            left = test(sets[[weak.slice]], weak.fault, 2 * truth + inside[parent])[0, -1]
            if left < weak.surprise / 2:
                kept[parent].alike.append(weak.slice)
                break
        else:
            if len(kept) < MOST_SLICES:
                inside[len(kept), rows] = True
                kept.append(weak)
    return kept


def _faults(truth: np.ndarray, predicted: np.ndarray, focus: int) -> list[Fault]:
    wrong = truth != predicted
    if len(np.union1d(truth, predicted)) == 2:
        missed = flagged = [focus]
    else:
        missed, flagged = (
            [label for label, _ in Counter(side[wrong].tolist()).most_common(_MOST_LABELS)]
            for side in (truth, predicted)
        )
    faults = [*(Fault(truth=each) for each in missed), *(Fault(predicted=each) for each in flagged), Fault()]
    return [fault for fault in faults if fault.made(truth, predicted).any()]
