"""Kernel models on a text's pooled word vectors and tones."""

from collections.abc import Sequence
from dataclasses import dataclass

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
_LANDMARKS = 2000
_UNORDERED_LANDMARKS = 1000


@dataclass(frozen=True)
class Placed:
    """Some texts, and their likeness to the landmarks by each kernel."""

    words: Words
    scales: np.ndarray
    ordered: np.ndarray
    unordered: np.ndarray


class Meaning:
    """Two learners. One heeds how a text ends. The other ignores order: an insult counts anywhere."""

    def __init__(self) -> None:
        self.ordered = Kernel(gamma=0.33)
        self.unordered = Kernel(gamma=0.48)

    def fit(
        self, texts: Sequence[Text], classes: np.ndarray, folds: Sequence[np.ndarray], seed: int
    ) -> list[list[np.ndarray]]:
        pooled = np.empty((len(texts), POOLS, WIDTH), np.float32)
        for rows in batches(np.arange(len(texts))):
            pooled[rows] = Words([texts[row] for row in rows]).pooled
        sample = pooled[:: len(texts) // _SAMPLE + 1]
        self.centre = sample.mean(axis=0)
        self.scale = 1 / np.maximum(sample.std(axis=0), _LEAST_SPREAD)
        self.scale[:, vectors.WIDTH :] *= _TONE_SCALES
        places = pooled.reshape(len(texts), -1)
        for rows in batches(np.arange(len(texts))):
            places[rows], _ = self._place(pooled[rows])
        landmarks = places[np.random.default_rng(seed).permutation(len(places))[:_LANDMARKS]]
        self.endings, self.bodies = landmarks[:, :WIDTH].copy(), landmarks[:, WIDTH:].copy()
        fewer = self.bodies[:_UNORDERED_LANDMARKS]
        held_out = [
            self.ordered.fit(places, landmarks, classes, folds),
            self.unordered.fit(places[:, WIDTH:], fewer, classes, folds),
        ]
        # Each text's own gradient would cost as much as its score, and finds hardly better reasons.
        slopes = [self.ordered.slopes(landmarks), np.pad(self.unordered.slopes(fewer), ((0, 0), (WIDTH, 0)))]
        self.slopes = np.stack(slopes, axis=-1).reshape(-1, POOLS, WIDTH, len(slopes))
        return held_out

    def place(self, texts: Sequence[Text]) -> Placed:
        words = Words(texts)
        places, scales = self._place(words.pooled)
        products = places[:, WIDTH:] @ self.bodies.T
        unordered = self.unordered.likeness(places[:, WIDTH:], products[:, :_UNORDERED_LANDMARKS])
        products += places[:, :WIDTH] @ self.endings.T
        return Placed(words, scales, self.ordered.likeness(places, products), unordered)

    def scores(self, placed: Placed) -> list[np.ndarray]:
        return [placed.ordered @ self.ordered.weights, placed.unordered @ self.unordered.weights]

    def credit(self, placed: Placed, towards: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """For each word of the readings, its part of input × gradient. `weights` are the two learners'."""
        slopes = (self.slopes @ weights[:2].astype(np.float32))[towards]
        return placed.words.credit(slopes * placed.scales, self.centre)

    def _place(self, pooled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Standardises, and gives each pool of vectors a fixed length. Also returns the factors used."""
        centred = pooled - self.centre
        standard = (centred * self.scale)[:, :, : vectors.WIDTH]
        lengths = np.sqrt(np.einsum("tpw,tpw->tp", standard, standard))[:, :, None]
        scales = np.tile(self.scale, (len(pooled), 1, 1))
        scales[:, :, : vectors.WIDTH] *= _VECTOR_LENGTHS / np.maximum(lengths, 1)
        centred *= scales
        return centred.reshape(len(pooled), POOLS * WIDTH), scales
