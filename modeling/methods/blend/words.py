"""The words of a batch of texts, end to end, and what is pooled from them."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from modeling.text import tones, vectors
from modeling.text.analysis import Text

POOLS = 3
"""The mean that favours the end, where Japanese puts its verdict; the plain mean; the maximum.

The maximum is of the content words, if there are any: the particles in every text would hide them.
"""
WIDTH = vectors.WIDTH + 2 * tones.TONES
"""A word's vector, the tones spread to it, and those that the lexicon lists."""
VECTOR, TONE = slice(vectors.WIDTH), slice(vectors.WIDTH, WIDTH)
_FADING = 0.6
_FUNCTION_WORD = 0.3


class Words:
    def __init__(self, texts: Sequence[Text]) -> None:
        readings = [text.reading for text in texts]
        sizes = np.array([len(each.rows) for each in readings])
        self.bounds = np.concatenate([[0], sizes.cumsum()])
        self.owners = owners = np.repeat(np.arange(len(texts)), sizes)
        rows = np.fromiter(chain.from_iterable(each.rows for each in readings), np.intp)
        content = np.fromiter(chain.from_iterable(each.content for each in readings), bool)
        known = rows >= 0

        # The batch's distinct vectors fit in the processor's cache, as the whole table does not.
        used, self.rows = np.unique(rows, return_inverse=True)
        self.table = vectors.table().take(used, axis=0)
        self.table[used < 0] = 0
        self.tones = np.zeros((len(rows), 2 * tones.TONES), np.float32)
        self.tones[known, : tones.TONES] = tones.spread()[rows[known]]
        for start, reading in zip(self.bounds.tolist(), readings, strict=False):
            for word, tone in reading.listed:
                self.tones[start + word, tones.TONES + tone] = 1

        passed = content.cumsum()
        late = np.where(content, 1, _FUNCTION_WORD) * _FADING ** (
            passed[self.bounds[owners + 1] - 1] - passed
        )
        means = [weights * known for weights in (late, 1.0)]
        self.shares = np.array(
            [each / (np.bincount(owners, each)[owners] + 1e-9) for each in means], np.float32
        )
        self.pooled = np.zeros((len(texts), POOLS, WIDTH), np.float32)
        """Zeros for a text with no words."""
        for pool, shares in enumerate(self.shares):
            mixing = csr_array((shares, self.rows, self.bounds), (len(texts), len(used)))
            self.pooled[:, pool, VECTOR] = mixing @ self.table
            self.pooled[sizes > 0, pool, TONE] = self._by_text(np.add, shares[:, None] * self.tones)

        telling = content & known
        counted = telling | (np.bincount(owners, telling)[owners] == 0)
        self.peaks = self.tones.copy()
        # A listed word always counts, though it may have no vector.
        self.peaks[~counted, : tones.TONES] = -np.inf
        self.pooled[sizes > 0, -1, TONE] = self._by_text(np.maximum, self.peaks)
        self.blocks = self._blocks(np.flatnonzero(counted))
        for own, _, found in self.blocks:
            self.pooled[own, -1, VECTOR] = found.max(axis=0)

    def credit(
        self, slopes: np.ndarray, towards: np.ndarray, factors: np.ndarray, centre: np.ndarray
    ) -> np.ndarray:
        """Each word's part of slopes × (pooled − centre). A maximum goes to the words that hold it.

        `slopes` is class × pool × dimension. Those of a pool's vector are multiplied by the text's factor.
        """
        owners, classes = self.owners, towards[self.owners]
        credit = np.zeros(len(owners))
        for pool, shares in enumerate(self.shares):
            of_vectors = slopes[:, pool, VECTOR].T
            along = self.table @ of_vectors - centre[pool, VECTOR] @ of_vectors
            of_tones = np.einsum("wt,wt->w", self.tones - centre[pool, TONE], slopes[classes, pool, TONE])
            credit += shares * (along[self.rows, classes] * factors[owners, pool] + of_tones)

        of_maxima = (self.pooled[:, -1] - centre[-1]) * slopes[towards, -1]
        holds = (self.peaks == self.pooled[owners, -1, TONE]).astype(np.float32)
        of_maxima[np.unique(owners), TONE] /= self._by_text(np.add, holds)
        credit += np.einsum("wt,wt->w", holds, of_maxima[owners, TONE])
        for own, words, found in self.blocks:
            holds = (found == self.pooled[own, -1, VECTOR]).astype(np.float32)
            held = np.einsum("wtd,td->wt", holds, of_maxima[own, VECTOR] / holds.sum(axis=0))
            credit[words] += held * factors[own, -1]
        return credit

    def _by_text(self, joining: np.ufunc, values: np.ndarray) -> np.ndarray:
        """One row for each text that has words."""
        return joining.reduceat(values, np.unique(self.bounds)[:-1])

    def _blocks(self, words: np.ndarray) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """The texts that have one number of these words, so that NumPy takes them with no padding.

        With them, word × text, come the words' places in the batch and their vectors.
        """
        sizes = np.bincount(self.owners[words])
        ends, blocks = sizes.cumsum(), []
        for size in set(sizes.tolist()) - {0}:
            own = np.flatnonzero(sizes == size)
            places = words[ends[own] + np.arange(-size, 0)[:, None]]
            blocks.append((own, places, self.table.take(self.rows[places], axis=0)))
        return blocks
