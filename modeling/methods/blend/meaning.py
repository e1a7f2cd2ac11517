"""Kernel models on a text's pooled word vectors and tones."""

from collections.abc import Sequence

import numpy as np

from modeling.methods.blend.kernel import Kernel, batches
from modeling.methods.blend.words import POOLS, WIDTH, Words
from modeling.text import tones, vectors
from modeling.text.analysis import Text

_VECTOR_LENGTHS = np.array([[0.8], [0.8], [0.7]], np.float32)
_TONE_SCALES = np.repeat(np.array([0.14, 0.16], np.float32), tones.TONES)
# A tone that few texts have must not be blown up, nor a dimension that hardly varies among a few texts.
_LEAST_SPREAD = np.repeat(np.array([0.01, 0.1], np.float32), [vectors.WIDTH, 2 * tones.TONES])
_SAMPLE = 5000


class Meaning:
    """Two learners. One heeds how a text ends. The other ignores order: an insult counts anywhere."""

    def __init__(self) -> None:
        self.ordered = Kernel(gamma=0.33, most_landmarks=2000)
        self.unordered = Kernel(gamma=0.48, most_landmarks=1000)

    def fit(
        self, texts: Sequence[Text], classes: np.ndarray, folds: Sequence[np.ndarray], seed: int
    ) -> list[list[np.ndarray]]:
        pooled = np.empty((len(texts), POOLS, WIDTH), np.float32)
        for rows in batches(np.arange(len(texts))):
            pooled[rows] = Words([texts[row] for row in rows]).pooled()
        sample = pooled[:: len(texts) // _SAMPLE + 1]
        self.centre = sample.mean(axis=0)
        self.scale = 1 / np.maximum(sample.std(axis=0), _LEAST_SPREAD)
        self.scale[:, vectors.WIDTH :] *= _TONE_SCALES
        places = pooled.reshape(len(texts), -1)
        for rows in batches(np.arange(len(texts))):
            places[rows], _ = self._place(pooled[rows])
        return [
            self.ordered.fit(places, classes, folds, seed),
            self.unordered.fit(places[:, WIDTH:], classes, folds, seed + 1),
        ]

    def scores(self, texts: Sequence[Text]) -> list[np.ndarray]:
        places, _ = self._place(Words(texts).pooled())
        return [self.ordered.scores(places), self.unordered.scores(places[:, WIDTH:])]

    def credit(self, texts: Sequence[Text], towards: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """For each word of the readings, its part of input × gradient. `weights` are the two learners'."""
        words = Words(texts)
        places, scales = self._place(words.pooled())
        slopes = weights[0] * self.ordered.slopes(places, towards)
        slopes[:, WIDTH:] += weights[1] * self.unordered.slopes(places[:, WIDTH:], towards)
        return words.credit(slopes.reshape(scales.shape) * scales, self.centre)

    def _place(self, pooled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Standardises, and gives each pool of vectors a fixed length. Also returns the factors used."""
        centred = pooled - self.centre
        standard = (centred * self.scale)[:, :, : vectors.WIDTH]
        lengths = np.sqrt(np.einsum("tpw,tpw->tp", standard, standard))[:, :, None]
        scales = np.tile(self.scale, (len(pooled), 1, 1))
        scales[:, :, : vectors.WIDTH] *= _VECTOR_LENGTHS / np.maximum(lengths, 1)
        centred *= scales
        return centred.reshape(len(pooled), POOLS * WIDTH), scales
