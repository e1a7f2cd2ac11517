"""Kernel ridge regression on pooled word vectors and tones, by the Nyström method."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky
from scipy.linalg.blas import strmm
from scipy.linalg.lapack import strtri

from modeling.methods.blend.words import POOLS, WIDTH, Words
from modeling.text import tones, vectors
from modeling.text.analysis import Text

LANDMARKS = 2500
_GAMMA = 0.33
_RIDGE = 0.7
_JITTER = 0.002
_VECTOR_LENGTHS = np.array([[0.8], [0.8], [0.7]], np.float32)
_TONE_SCALES = np.repeat(np.array([0.14, 0.16], np.float32), tones.TONES)
# A tone that few texts have must not be blown up, nor a dimension that hardly varies among a few texts.
_LEAST_SPREAD = np.repeat(np.array([0.01, 0.1], np.float32), [vectors.WIDTH, 2 * tones.TONES])
_BATCH = 1000


class Kernel:
    """A text is scored by its likeness to some of the training texts, the landmarks."""

    def fit(
        self, texts: Sequence[Text], classes: np.ndarray, folds: Sequence[np.ndarray], seed: int
    ) -> list[np.ndarray]:
        """Returns the scores of each fold's rows, from a model that did not see their labels."""
        pooled = np.empty((len(texts), POOLS, WIDTH), np.float32)
        for rows in _batches(np.arange(len(texts))):
            pooled[rows] = Words([texts[row] for row in rows]).pooled()
        chosen = np.random.default_rng(seed).permutation(len(texts))[:LANDMARKS]
        self.centre = pooled[chosen].mean(axis=0)
        self.scale = 1 / np.maximum(pooled[chosen].std(axis=0), _LEAST_SPREAD)
        self.scale[:, vectors.WIDTH :] *= _TONE_SCALES
        self.landmarks, _ = self._place(pooled[chosen])
        self.offsets = np.square(self.landmarks).sum(axis=1) / 2

        ridge = np.eye(len(chosen), dtype=np.float32)
        root = cholesky(self._likeness(self.landmarks) + _JITTER * ridge, lower=True, check_finite=False)
        whitening, _ = strtri(root, lower=True)
        ridge *= _RIDGE
        truth = np.eye(classes.max() + 1, dtype=np.float32)[classes]
        # Standardised, so that a rare label's scores are as large as a common one's.
        targets = (truth - truth.mean(axis=0)) / truth.std(axis=0)

        def likeness(rows: np.ndarray) -> np.ndarray:
            return self._likeness(self._place(pooled[rows])[0])

        def sums(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            gram, moments = np.zeros_like(ridge), np.zeros((len(ridge), targets.shape[1]), np.float32)
            for batch in _batches(rows):
                features = strmm(1, whitening, likeness(batch).T, lower=True, overwrite_b=True)
                gram += features @ features.T
                moments += features @ targets[batch]
            return gram, moments

        def solve(gram: np.ndarray, moments: np.ndarray) -> np.ndarray:
            factor = cho_factor((gram + ridge).T, overwrite_a=True, check_finite=False)
            return whitening.T @ cho_solve(factor, moments, check_finite=False)

        # The sums add up, so leaving a fold out takes a subtraction and no second pass.
        of_folds = list(map(sums, folds))
        rest = np.setdiff1d(np.arange(len(texts)), np.concatenate([np.zeros(0, int), *folds]))
        gram, moments = map(sum, zip(sums(rest), *of_folds, strict=True))
        self.weights = solve(gram, moments)
        held_out = []
        for rows, (own_gram, own_moments) in zip(folds, of_folds, strict=True):
            weights = solve(gram - own_gram, moments - own_moments)
            held_out.append(np.concatenate([likeness(batch) @ weights for batch in _batches(rows)]))
        return held_out

    def scores(self, texts: Sequence[Text]) -> np.ndarray:
        return self._likeness(self._place(Words(texts).pooled())[0]) @ self.weights

    def credit(self, texts: Sequence[Text], towards: np.ndarray) -> np.ndarray:
        """For each word of the readings, its part of input × gradient."""
        words = Words(texts)
        places, scales = self._place(words.pooled())
        leads = self.weights - self.weights.mean(axis=1, keepdims=True)
        slopes = 2 * _GAMMA * ((self._likeness(places) * leads.T[towards]) @ self.landmarks)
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

    def _likeness(self, places: np.ndarray) -> np.ndarray:
        """exp(−γ × the squared distance) to each landmark."""
        found = places @ self.landmarks.T
        found -= self.offsets
        found -= np.einsum("tw,tw->t", places, places)[:, None] / 2
        found *= 2 * _GAMMA
        return np.exp(found, out=found)


def _batches(rows: np.ndarray) -> Iterator[np.ndarray]:
    return (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))
