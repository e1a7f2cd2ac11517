"""A kernel model on a text's pooled word vectors and tones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modeling.methods.blend.kernel import Kernel, batches
from modeling.methods.blend.words import POOLS, TONE, VECTOR, WIDTH, Words
from modeling.text import tones, vectors
from modeling.text.analysis import Text

_VECTOR_LENGTHS = np.array([0.8, 0.8, 0.7], np.float32)
_TONE_SCALES = np.repeat(np.array([0.14, 0.16], np.float32), tones.TONES)
# A tone that few texts have must not be blown up, nor a dimension that hardly varies among a few texts.
_LEAST_SPREAD = np.repeat(np.array([0.01, 0.1], np.float32), [vectors.WIDTH, 2 * tones.TONES])
_SAMPLE = 5000
_LANDMARKS = 1000
# A tone is worth following in a straight line, beyond the texts that training had.
_LINEAR = np.tile(np.repeat(np.array([0.2, 0.7], np.float32), [vectors.WIDTH, 2 * tones.TONES]), POOLS)


@dataclass(frozen=True)
class Placed:
    """Some texts, where they stand for the kernel, and the factors that brought them there."""

    words: Words
    places: np.ndarray
    factors: np.ndarray


class Meaning:
    def fit(
        self, texts: Sequence[Text], classes: np.ndarray, folds: Sequence[np.ndarray], seed: int
    ) -> list[np.ndarray]:
        pooled = np.empty((len(texts), POOLS, WIDTH), np.float32)
        for rows in batches(np.arange(len(texts))):
            pooled[rows] = Words([texts[row] for row in rows]).pooled
        sample = pooled[:: len(texts) // _SAMPLE + 1]
        self.centre = sample.mean(axis=0)
        self.scale = 1 / np.maximum(sample.std(axis=0), _LEAST_SPREAD)
        self.scale[:, TONE] *= _TONE_SCALES
        places = pooled.reshape(len(texts), -1)
        for rows in batches(np.arange(len(texts))):
            places[rows], _ = self._place(pooled[rows])
        self.kernel = Kernel(places[np.random.default_rng(seed).permutation(len(places))[:_LANDMARKS]])
        held_out = self.kernel.fit(places, _LINEAR, classes, folds)
        # Each text's own gradient would cost as much as its score, and finds hardly better reasons.
        self.slopes = self.kernel.slopes().reshape(-1, POOLS, WIDTH)
        return held_out

    def place(self, texts: Sequence[Text]) -> Placed:
        words = Words(texts)
        return Placed(words, *self._place(words.pooled))

    def scores(self, placed: Placed) -> np.ndarray:
        return self.kernel.scores(placed.places)

    def credit(self, placed: Placed, towards: np.ndarray) -> np.ndarray:
        """For each word of the readings, its part of input × gradient."""
        return placed.words.credit(self.slopes * self.scale, towards, placed.factors, self.centre)

    def _place(self, pooled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Standardises, and gives each pool of vectors a fixed length. Also returns the factors used."""
        standard = pooled - self.centre
        standard *= self.scale
        lengths = np.sqrt(np.einsum("tpw,tpw->tp", standard[:, :, VECTOR], standard[:, :, VECTOR]))
        factors = _VECTOR_LENGTHS / np.maximum(lengths, 1)
        standard[:, :, VECTOR] *= factors[:, :, None]
        return standard.reshape(len(pooled), POOLS * WIDTH), factors
