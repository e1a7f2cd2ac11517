"""Counting and weighing n-grams, for whole batches of texts at once.

A text comes as a table of n-gram keys (`Text.character_ngrams`), so a fold sorts numbers and never
cuts a string.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array


@dataclass(frozen=True)
class Counts:
    """The known n-grams of some texts. A cell is one n-gram in one text."""

    shape: tuple[int, int]
    rows: np.ndarray
    columns: np.ndarray
    counts: np.ndarray
    known: np.ndarray
    """Which places of the texts' stacked tables hold a known n-gram."""
    cells: np.ndarray
    """The cell of each of those."""

    def matrix(self, values: np.ndarray) -> csr_array:
        starts = self.rows.searchsorted(np.arange(self.shape[0] + 1))
        return csr_array((values, self.columns.astype(np.int32), starts.astype(np.int32)), self.shape)

    def spread(self, values: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        """Shares each cell's value × coefficient evenly among the characters or words that make it up."""
        shares = np.zeros(self.known.shape)
        shares[self.known] = (values * coefficients / self.counts)[self.cells]
        units = np.zeros(len(shares))
        for n in range(1, self.known.shape[1] + 1):
            for offset in range(min(n, len(units))):
                units[offset:] += shares[: len(units) - offset, n - 1] / n
        return units


def learn_vocabulary(tables: Sequence[np.ndarray], min_count: int = 1, limit: int = 500_000) -> np.ndarray:
    """The sorted keys, after 0, which stands for no n-gram. Past the limit, the rarest are left out."""
    keys, counts = np.unique(np.concatenate(tables), return_counts=True)
    kept = (keys != 0) & (counts >= min_count)
    keys, counts = keys[kept], counts[kept]
    commonest = np.sort(np.argsort(-counts, kind="stable")[:limit])
    return np.concatenate([np.zeros(1, np.uint64), keys[commonest]])


def count(tables: Sequence[np.ndarray], vocabulary: np.ndarray) -> Counts:
    return count_stacked(np.concatenate(tables), [len(table) for table in tables], vocabulary)


def count_stacked(keys: np.ndarray, sizes: Sequence[int], vocabulary: np.ndarray) -> Counts:
    """Takes the tables one under another, and the length of each."""
    # Searching in order is so much faster that it pays for the sorting.
    order, columns = keys.argsort(axis=None), np.empty(keys.shape, np.intp)
    ordered = keys.ravel()[order]
    found = vocabulary.searchsorted(ordered, side="right") - 1
    columns.ravel()[order] = found * (vocabulary[found] == ordered)
    known = columns > 0
    columns += np.repeat(np.arange(len(sizes)) * len(vocabulary), sizes)[:, None]
    places, cells, counts = np.unique(columns[known], return_inverse=True, return_counts=True)
    return Counts((len(sizes), len(vocabulary)), *np.divmod(places, len(vocabulary)), counts, known, cells)


def learn_idf(counts: Counts) -> np.ndarray:
    texts, width = counts.shape
    return (np.log((1 + texts) / (1 + np.bincount(counts.columns, minlength=width))) + 1).astype(np.float32)


def tf_idf(counts: Counts, idf: np.ndarray) -> np.ndarray:
    """Each cell's (1 + log count) × IDF, scaled so that every text has length 1."""
    values = (1 + np.log(counts.counts)) * idf[counts.columns]
    return (values / np.sqrt(np.bincount(counts.rows, values**2))[counts.rows]).astype(np.float32)
