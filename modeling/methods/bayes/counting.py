"""Exact counts of one text's combinations of words, from the rows that hold each word.

No combination is stored. They are listed by their last word, then the one before: 01, 02, 12, 03, 13, 23...
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from math import comb

import numpy as np

_BITS = (np.arange(256)[:, None] >> np.arange(8) & 1).astype(np.float32)


def count_combinations(holders: Sequence[np.ndarray], bounds: np.ndarray, size: int) -> np.ndarray:
    """Class × combination of `size` words (1 to 3): how many rows hold all of them.

    `holders` has each word's rows, sorted. Class c owns the rows from `bounds[c]` up to `bounds[c + 1]`.
    A word is compared with the earlier words on its own rows alone, so the commonest should come first.
    """
    # Products of float32 are the fastest, and exact up to 16 million rows.
    counts = np.zeros((len(bounds) - 1, comb(len(holders), size)), np.float32)
    if size == 1:
        if holders:
            counts[:] = np.diff([rows.searchsorted(bounds) for rows in holders]).T
        return counts

    # Bit w of a row says that it holds word w.
    held = np.zeros((len(holders) // 64 + 1, bounds[-1]), "<u8")
    for word, rows in enumerate(holders):
        block, bit = divmod(word, 64)
        earlier = held[: block + 1].take(rows, axis=1)
        held[block][rows] = earlier[block] | (1 << bit)
        if word < size - 1:
            continue
        ending_here = counts[:, comb(word, size) : comb(word + 1, size)]
        for into, (start, end) in zip(ending_here, pairwise(rows.searchsorted(bounds).tolist()), strict=True):
            if start < end:
                into[:] = _count_among(earlier[:, start:end], word, size - 1)
    return counts


def members(numbers: np.ndarray, words: int, size: int) -> np.ndarray:
    """The words of the combinations at these places of the list: one column each, last word first."""
    found = []
    for left in range(size, 0, -1):
        firsts = np.array([comb(word, left) for word in range(words)], np.intp)
        found.append(firsts.searchsorted(numbers, side="right") - 1)
        numbers = numbers - firsts[found[-1]]
    return np.array(found)


def _count_among(blocks: np.ndarray, words: int, size: int) -> np.ndarray:
    """How many of these rows hold each word (`size` 1) or each pair (2)."""
    if blocks.shape[1] > 2**words:
        # The commonest words have the most rows, and so few words before them that the rows repeat.
        repeats = np.bincount(blocks[0].view("<i8")).astype(np.float32)
        table = _unpack(np.arange(len(repeats), dtype="<u8")[None], words)
        return repeats @ table if size == 1 else (table.T * repeats @ table)[_pairs(words)]
    table = _unpack(blocks, words)
    return np.ones(len(table), np.float32) @ table if size == 1 else (table.T @ table)[_pairs(words)]


def _unpack(blocks: np.ndarray, words: int) -> np.ndarray:
    """Row × word, as 0 or 1."""
    octets = np.ascontiguousarray(blocks.T).view(np.uint8)[:, : (words + 7) // 8]
    return _BITS.take(octets, axis=0, mode="clip").reshape(len(octets), -1)[:, :words]


@cache
def _pairs(words: int) -> np.ndarray:
    return np.tri(words, k=-1, dtype=bool)
