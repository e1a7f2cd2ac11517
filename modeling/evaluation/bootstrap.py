"""The percentile bootstrap, over whole threads: posts of one thread tend to be right or wrong together."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

LEVEL = 0.95
RESAMPLES = 1000
MIN_GROUPS = 20
# More groups than this are dealt at random into this many blocks. Blocks of independent groups are
# independent too, so the intervals keep their width, and a resample costs the same at any number of rows.
MAX_BLOCKS = 1000


@dataclass(frozen=True, eq=False)
class Resamples:
    blocks: NDArray[np.intp]  # of each row
    weights: NDArray[np.float64]  # resamples x blocks: how often each block was drawn
    by_group: bool  # False when there were too few groups, and rows were drawn singly

    @classmethod
    def draw(cls, groups: NDArray[np.integer], seed: int) -> Self:
        random = np.random.default_rng(seed)
        distinct, units = np.unique(groups, return_inverse=True)
        by_group = MIN_GROUPS <= len(distinct) < len(groups)
        if not by_group:
            units = np.arange(len(groups))
        count = int(units.max(initial=0)) + 1
        size = min(count, MAX_BLOCKS)
        return cls(random.permutation(count)[units] % size, _weights(size, seed), by_group)

    def count(
        self, values: NDArray[np.integer], size: int, where: NDArray[np.bool_] | None = None
    ) -> NDArray[np.float64]:
        """Resamples x size: how many of the rows drawn have each value."""
        return self.weights @ self.by_block(values, size, where)

    def by_block(
        self, values: NDArray[np.integer], size: int, where: NDArray[np.bool_] | None = None
    ) -> NDArray[np.float64]:
        """Blocks x size: how many of its rows have each value."""
        blocks = self.weights.shape[1]
        counts = np.bincount(self.blocks * size + values, where, minlength=blocks * size)
        return counts.reshape(blocks, size).astype(float)


@lru_cache(maxsize=4)
def _weights(size: int, seed: int) -> NDArray[np.float64]:
    """Pages wait for this, and counting uniform draws is several times faster than `multinomial`."""
    drawn = np.random.default_rng([seed, size]).integers(size, size=(RESAMPLES, size))
    weights = np.array([np.bincount(row, minlength=size) for row in drawn], float)
    weights.flags.writeable = False
    return weights


def interval(drawn: NDArray[Any]) -> list[float] | None:
    """[low, high] over the resamples in which the figure exists."""
    drawn = drawn[~np.isnan(drawn)]
    return np.quantile(drawn, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]).tolist() if len(drawn) else None
