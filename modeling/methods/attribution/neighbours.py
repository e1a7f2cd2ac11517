"""Turning some texts' similarities into distances that respect their neighbourhoods. No label is used."""

import numpy as np

_TEMPERATURE = 0.5
_REACH = 0.8
_BALANCING_STEPS = 100
_TINY = 1e-12


def neighbour_distances(similarities: np.ndarray) -> np.ndarray:
    """Minus the log of how often a random walk from one text visits the other.

    A bland text is near every other, so each text's similarities become z-scores first, and the steps are
    balanced (Sinkhorn) until every text is visited equally. The walk then finds an author's odd text
    through that author's other ones.
    """
    itself = np.eye(len(similarities), dtype=bool)
    others = np.where(itself, np.nan, similarities.astype(float))
    z = (others - np.nanmean(others, 1, keepdims=True)) / (np.nanstd(others, 1, keepdims=True) + _TINY)
    steps = np.where(itself, 0, np.exp((z + z.T) / 2 / _TEMPERATURE))
    scale = np.ones(len(steps))
    for _ in range(_BALANCING_STEPS):
        scale = np.sqrt(scale / (steps @ scale))
    steps *= np.outer(scale, scale)
    # Balancing never quite ends where a text has no partner, and the walk needs rows that sum to 1.
    steps /= steps.sum(1).max()
    visits = (1 - _REACH) * np.linalg.inv(itself - _REACH * steps)
    return np.where(itself, 0, -np.log(((visits + visits.T) / 2).clip(min=_TINY)))
