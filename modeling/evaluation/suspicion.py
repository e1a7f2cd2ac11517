"""Which labels a model that never saw them believes least."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Doubts:
    """Likeliest wrong first."""

    ids: np.ndarray
    belief: np.ndarray
    """The score of the given class."""
    suggested: np.ndarray
    suggested_belief: np.ndarray


def doubts(ids: np.ndarray, given: np.ndarray, scores: np.ndarray) -> Doubts:
    """The rows where another class outscores the given one, by rising score of the given one.

    Where slips fall evenly on the labels, the chance that one is a slip falls as that score rises. The lead
    of the best other class ranks worse: it favours rows between two classes that people also disagree on.
    """
    own, best = scores[np.arange(len(ids)), given], scores.max(axis=1)
    rows = np.flatnonzero(best > own)
    rows = rows[np.lexsort((ids[rows], own[rows]))]
    return Doubts(ids[rows], own[rows], scores[rows].argmax(axis=1), best[rows])
