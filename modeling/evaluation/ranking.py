"""The attribution paper's three measures. Each text ranks all the others, nearest first.

Complete: all of its author's other texts come first. Partial: one of them does. Distance: the sum of their
places, the first place being 1. A tie counts against the author. A lone text is ranked, but ranks nothing.
"""

from dataclasses import dataclass
from math import comb

import numpy as np


@dataclass(frozen=True, eq=False)
class Ranks:
    """The last axis is the texts that have a sibling; any axes before it are those of the distances."""

    texts: np.ndarray
    siblings: np.ndarray
    complete: np.ndarray
    partial: np.ndarray
    distance: np.ndarray


class Siblings:
    """Which texts share an author, worked out once for many rankings."""

    def __init__(self, authors: np.ndarray) -> None:
        same = authors[:, None] == authors
        self._from, self._to = np.nonzero(same & ~np.eye(len(authors), dtype=bool))
        self._strangers = ~same[self._from]
        self.texts, self._starts, self.counts = np.unique(self._from, return_index=True, return_counts=True)

    def rank(self, distances: np.ndarray) -> Ranks:
        own = distances[..., self._from, self._to, None]
        ahead = np.count_nonzero(~(distances[..., self._from, :] > own) & self._strangers, axis=-1)
        passed = np.add.reduceat(ahead, self._starts, axis=-1)
        first = np.minimum.reduceat(ahead, self._starts, axis=-1) == 0
        return Ranks(self.texts, self.counts, passed == 0, first, passed + least_distance(self.counts))


def least_distance(siblings: np.ndarray) -> np.ndarray:
    return siblings * (siblings + 1) // 2


def by_chance(siblings: np.ndarray, texts: int) -> dict[str, np.ndarray]:
    """What each text would score, on average, if it put the others in a random order."""
    return {
        "complete": np.array([1 / comb(texts - 1, count) for count in siblings.tolist()]),
        "partial": siblings / (texts - 1),
        "distance": siblings * texts / 2,
    }
