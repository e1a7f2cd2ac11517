"""Two models' answers on the same rows: each difference with an interval and a test, by whole threads.

The interval is a paired bootstrap. The test is approximate randomisation: if the models were alike, swapping
their answers in any thread would change nothing, so p is the share of random swaps that differ as much.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modeling.evaluation.bootstrap import LEVEL, Resamples, interval
from modeling.evaluation.metrics import PER_CLASS, Floats, rates

OVERALL = ("macro_f1", "accuracy")
_EQUAL = 1e-12


@dataclass(frozen=True)
class Difference:
    value: float
    other: float
    difference: float
    interval: list[float]
    p: float

    @property
    def verdict(self) -> str:
        """Empty where the difference may be chance."""
        return "" if self.p >= 1 - LEVEL else "better" if self.difference > 0 else "worse"


@dataclass(frozen=True)
class Differences:
    overall: dict[str, Difference]
    classes: dict[int, dict[str, Difference]]
    """Of the classes that have rows. Each measure's p is adjusted for their number, by Holm's method."""
    by_group: bool


def differences(
    truth: NDArray[np.integer],
    predicted: NDArray[np.integer],
    other: NDArray[np.integer],
    groups: NDArray[np.integer],
    classes: int,
    seed: int,
) -> Differences:
    resamples = Resamples.draw(groups, seed)
    weights, support = resamples.weights, resamples.by_block(truth, classes)
    # Hits and flags x blocks x classes.
    ours, theirs = (
        np.array([resamples.by_block(truth, classes, truth == each), resamples.by_block(each, classes)])
        for each in (predicted, other)
    )
    total, drawn_support = support.sum(0), weights @ support
    swapped = np.random.default_rng(seed).integers(2, size=weights.shape, dtype=bool) @ (theirs - ours)

    def both(first: NDArray[Any], second: NDArray[Any], rows: NDArray[Any]) -> list[dict[str, Floats]]:
        return [rates(hits, flagged, rows) for hits, flagged in (first, second)]

    exact = both(ours.sum(1), theirs.sum(1), total)
    drawn = both(weights @ ours, weights @ theirs, drawn_support)
    null = both(ours.sum(1, keepdims=True) + swapped, theirs.sum(1, keepdims=True) - swapped, total)

    def difference(name: str, index: int | None = None) -> Difference:
        (value, rival), resampled, by_chance = (
            [side[name] if index is None else side[name][..., index] for side in pair]
            for pair in (exact, drawn, null)
        )
        gaps = resampled[0] - resampled[1]
        if index is not None:
            gaps = gaps[drawn_support[:, index] > 0]
        as_large = abs(by_chance[0] - by_chance[1]) >= abs(value - rival) - _EQUAL
        p = (1 + as_large.sum()) / (1 + len(as_large))
        return Difference(float(value), float(rival), float(value - rival), interval(gaps) or [], float(p))

    present = np.flatnonzero(total).tolist()
    columns = {name: _holm([difference(name, index) for index in present]) for name in PER_CLASS}
    return Differences(
        overall={name: difference(name) for name in OVERALL},
        classes={index: {name: columns[name][at] for name in PER_CLASS} for at, index in enumerate(present)},
        by_group=resamples.by_group,
    )


def _holm(tests: list[Difference]) -> list[Difference]:
    p = np.array([each.p for each in tests])
    order = np.argsort(p)
    p[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return [replace(each, p=adjusted) for each, adjusted in zip(tests, p.tolist(), strict=True)]
