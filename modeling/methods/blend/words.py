"""The words of a batch of texts, end to end, and what is pooled from them."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from modeling.text import tones, vectors
from modeling.text.analysis import Text

POOLS = 3
"""The mean that favours the end, where Japanese puts its verdict; the plain mean; the maximum."""
WIDTH = vectors.WIDTH + 2 * tones.TONES
"""A word's vector, the tones spread to it, and those that the lexicon lists."""
_FADING = 0.6
_FUNCTION_WORD = 0.3


class Words:
    def __init__(self, texts: Sequence[Text]) -> None:
        readings = [text.reading for text in texts]
        sizes = [len(each.rows) for each in readings]
        self.bounds = np.cumsum([0, *sizes])
        self.owners = np.repeat(np.arange(len(texts)), sizes)
        rows = np.fromiter(chain.from_iterable(each.rows for each in readings), np.intp)
        self.features = _table()[rows]
        for start, reading in zip(self.bounds.tolist(), readings, strict=False):
            for word, tone in reading.listed:
                self.features[start + word, tone - tones.TONES] = 1

        content = np.fromiter(chain.from_iterable(each.content for each in readings), bool)
        passed = content.cumsum()
        to_come = passed[self.bounds[1:][self.owners] - 1] - passed
        late = np.where(content, 1, _FUNCTION_WORD) * _FADING**to_come
        self.means = [self._shares(weights * (rows >= 0)) for weights in (late, 1.0)]

    def pooled(self) -> np.ndarray:
        """Texts × pools × width; zeros for a text with no words."""
        pooled = np.zeros((len(self.bounds) - 1, POOLS, WIDTH), np.float32)
        words = np.arange(len(self.owners))
        for pool, shares in enumerate(self.means):
            pooled[:, pool] = (
                csr_array((shares, words, self.bounds), (len(pooled), len(words))) @ self.features
            )
        for row, own in self._slices():
            self.features[own].max(axis=0, out=pooled[row, -1])
        return pooled

    def credit(self, slopes: np.ndarray, centre: np.ndarray) -> np.ndarray:
        """Each word's part of slopes × (pooled − centre). A maximum goes to the word that holds it."""
        credit = np.zeros(len(self.owners))
        at_centre = np.einsum("tpw,pw->tp", slopes, centre)
        for row, own in self._slices():
            features = self.features[own]
            late, even = slopes[row, :-1] @ features.T - at_centre[row, :-1, None]
            of_maxima = (features.max(axis=0) - centre[-1]) * slopes[row, -1]
            credit[own] = np.bincount(features.argmax(axis=0), of_maxima, len(features))
            credit[own] += late * self.means[0][own] + even * self.means[1][own]
        return credit

    def _slices(self) -> list[tuple[int, slice]]:
        bounds = self.bounds.tolist()
        every = enumerate(map(slice, bounds, bounds[1:]))
        return [(row, own) for row, own in every if own.stop > own.start]

    def _shares(self, weights: np.ndarray) -> np.ndarray:
        return (weights / (np.bincount(self.owners, weights)[self.owners] + 1e-9)).astype(np.float32)


@cache
def _table() -> np.ndarray:
    """The last row, of zeros, is for words with no vector."""
    return np.pad(np.hstack([vectors.table(), tones.spread()]), ((0, 1), (0, tones.TONES)))
