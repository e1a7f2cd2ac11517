"""Whether a score of 0.8 means a label in eight cases out of ten."""

from dataclasses import dataclass

import numpy as np

from modeling.evaluation.bootstrap import Resamples, interval
from modeling.evaluation.predictions import Predictions

BINS = 10


@dataclass(frozen=True)
class Bin:
    count: int
    score: float
    """The mean."""
    share: float
    """Of its rows, those that have the label."""
    interval: list[float]


@dataclass(frozen=True)
class Calibration:
    bins: list[Bin]
    """Of equal width; empty ones are left out."""
    error: float
    """The expected calibration error: the mean gap between score and share, weighted by rows."""


def calibration(rows: Predictions, index: int, seed: int) -> Calibration:
    scores, positive = rows.scores[:, index], rows.truth == index
    place = np.minimum((scores * BINS).astype(np.intp), BINS - 1)
    counts, sums, hits = (np.bincount(place, weights, BINS) for weights in (None, scores, positive))
    drawn = Resamples.draw(rows.groups, seed).count(2 * place + positive, 2 * BINS)
    # Jeffreys's prior, so that a bin of two rows does not look certain.
    drawn += np.random.default_rng(seed).gamma(0.5, size=drawn.shape)
    shares = drawn[:, 1::2] / (drawn[:, ::2] + drawn[:, 1::2])
    bins = []
    for at in np.flatnonzero(counts):
        ends = [float(hits[at] / counts[at]), *(interval(shares[:, at]) or [])]
        bins.append(Bin(int(counts[at]), float(sums[at] / counts[at]), ends[0], [min(ends), max(ends)]))
    return Calibration(bins, float(abs(sums - hits).sum() / len(rows)))
