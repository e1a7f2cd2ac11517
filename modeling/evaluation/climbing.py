"""The hill climbing that weighs the features (sections 3.1, 3.2 and 4.3 of the attribution paper)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modeling.evaluation.ranking import Siblings

FIRST_STEPS = np.arange(1, 21) / 100
SHRINK, SHRINKS = 0.9, 10
# A climb ranks every text thousands of times. The paper's sets have 36 texts.
MOST_TEXTS = 60

Merit = tuple[int, int, int]
"""Complete hits, partial hits and minus the distance: the paper's order of priority."""


@dataclass(frozen=True, eq=False)
class Weights:
    mean: np.ndarray
    retention: np.ndarray
    """The share of the climbs that left each feature a weight."""


def best_climbs(features: np.ndarray, authors: np.ndarray) -> np.ndarray:
    """The weights of the climbs that reach one of the two best complete accuracies on this set of texts."""
    siblings = Siblings(authors)
    ends = [climb(features, siblings, step) for step in FIRST_STEPS]
    best = sorted({merit[0] for _, merit in ends})[-2:]
    return np.array([weights for weights, merit in ends if merit[0] in best])


def pool(climbs: Sequence[np.ndarray]) -> Weights:
    every = np.concatenate(climbs)
    return Weights(every.mean(axis=0), (every > 0).mean(axis=0))


def climb(features: np.ndarray, siblings: Siblings, step: float) -> tuple[np.ndarray, Merit]:
    """From equal weights, takes the best move until none helps, then tries a shorter step."""
    weights = np.full(len(features), 1 / len(features))
    merit = _merits(features, siblings, weights[None])[0]
    for _ in range(SHRINKS + 1):
        while np.count_nonzero(weights) > 1:
            options = moves(weights, step)
            merits = _merits(features, siblings, options)
            if max(merits) <= merit:
                break
            merit = max(merits)
            weights = options[merits.index(merit)]
        step *= SHRINK
    return weights, merit


def moves(weights: np.ndarray, step: float) -> np.ndarray:
    """Equations 4 and 5: one weight gains or loses `step`, and the others make up for it evenly.

    A weight that falls to 0 is out for good.
    """
    kept = weights > 0
    shifts = np.where(np.eye(len(weights), dtype=bool), step, -step / (kept.sum() - 1))[kept] * kept
    moved = weights + np.concatenate([shifts, -shifts])
    moved[moved < 1e-9] = 0
    return moved / moved.sum(axis=1, keepdims=True)


def _merits(features: np.ndarray, siblings: Siblings, options: np.ndarray) -> list[Merit]:
    ranks = siblings.rank(np.tensordot(options.astype(features.dtype), features, 1))
    totals = (ranks.complete.sum(-1), ranks.partial.sum(-1), -ranks.distance.sum(-1))
    return list(zip(*(total.tolist() for total in totals), strict=True))
