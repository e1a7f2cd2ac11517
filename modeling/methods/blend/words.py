"""The words of a batch of texts, end to end, and what is pooled from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np

from modeling.text import tones, vectors
from modeling.text.analysis import Text

POOLS = 3
"""The mean that favours the end, where Japanese puts its verdict; the plain mean; the maximum.

The maximum is of the content words, if there are any: the particles in every text would hide them.
"""
WIDTH = vectors.WIDTH + 2 * tones.TONES
"""A word's vector, the tones spread to it, and those that the lexicon lists."""
_FADING = 0.6
_FUNCTION_WORD = 0.3


@dataclass(frozen=True)
class _Block:
    """The texts that have one number of words. NumPy takes them in one step, with no padding."""

    texts: np.ndarray
    words: np.ndarray
    """Text × word: the place among the batch's words."""
    features: np.ndarray
    peaks: np.ndarray
    """The features, but −∞ for the words that the maximum passes over."""
    shares: np.ndarray
    """Text × mean × word."""


class Words:
    def __init__(self, texts: Sequence[Text]) -> None:
        readings = [text.reading for text in texts]
        sizes = np.array([len(each.rows) for each in readings])
        ends, owners = sizes.cumsum(), np.repeat(np.arange(len(texts)), sizes)
        rows = np.fromiter(chain.from_iterable(each.rows for each in readings), np.intp)
        listed = np.zeros((len(rows), tones.TONES), np.float32)
        for start, reading in zip((ends - sizes).tolist(), readings, strict=True):
            for word, tone in reading.listed:
                listed[start + word, tone] = 1

        content = np.fromiter(chain.from_iterable(each.content for each in readings), bool)
        passed = content.cumsum()
        late = np.where(content, 1, _FUNCTION_WORD) * _FADING ** (passed[ends[owners] - 1] - passed)
        means = [weights * (rows >= 0) for weights in (late, 1.0)]
        shares = np.array([each / (np.bincount(owners, each)[owners] + 1e-9) for each in means], np.float32)

        telling = content & (rows >= 0)
        passed_over = ~telling & (np.bincount(owners, telling)[owners] > 0)
        floors = np.where(passed_over, -np.inf, 0).astype(np.float32)

        self.count = len(rows)
        self.blocks = []
        self.pooled = np.zeros((len(texts), POOLS, WIDTH), np.float32)
        """Zeros for a text with no words."""
        for size in set(sizes.tolist()) - {0}:
            own = np.flatnonzero(sizes == size)
            words = ends[own, None] + np.arange(-size, 0)
            features = _table().take(rows[words], axis=0)
            peaks = features + floors[words, None]
            # A listed word always counts, though it may have no vector.
            features[:, :, -tones.TONES :] = peaks[:, :, -tones.TONES :] = listed[words]
            block = _Block(own, words, features, peaks, shares.take(words, 1).swapaxes(0, 1))
            self.pooled[own, :-1] = block.shares @ block.features
            self.pooled[own, -1] = block.peaks.max(axis=1)
            self.blocks.append(block)

    def credit(self, slopes: np.ndarray, centre: np.ndarray) -> np.ndarray:
        """Each word's part of slopes × (pooled − centre). A maximum goes to the words that hold it."""
        credit = np.zeros(self.count)
        at_centre = np.einsum("tpw,pw->tp", slopes[:, :-1], centre[:-1])[:, :, None]
        of_maxima = (self.pooled[:, -1] - centre[-1]) * slopes[:, -1]
        for block in self.blocks:
            own = block.texts
            of_means = (slopes[own, :-1] @ block.features.swapaxes(1, 2) - at_centre[own]) * block.shares
            holds = (block.peaks == self.pooled[own, -1:]).astype(np.float32)
            held = holds @ (of_maxima[own] / holds.sum(axis=1))[:, :, None]
            credit[block.words] = of_means.sum(axis=1) + held[:, :, 0]
        return credit


@cache
def _table() -> np.ndarray:
    """The last row, of zeros, is for words with no vector."""
    return np.pad(np.hstack([vectors.table(), tones.spread()]), ((0, 1), (0, tones.TONES)))
