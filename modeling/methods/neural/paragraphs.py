"""Paragraph vectors (PV-DM: Le and Mikolov, 2014), with gensim's step for one text.

gensim's own loops start a vector from Python's `hash`, which differs between processes, and draw on one
generator for all texts. Here a vector starts at zero, and depends on the text and the seed alone.
"""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from gensim.models.doc2vec import Doc2Vec
from gensim.models.doc2vec_inner import train_document_dm
from sklearn.preprocessing import normalize

from modeling.methods.neural.neural import Progress
from modeling.text import vectors
from modeling.text.analysis import Text

_VOCABULARY = 30_000
_WINDOW = 5
_TRAINING_RATE = 0.025
_INFERENCE_RATES = np.linspace(0.05, 0.001, 20)
_OUTPUT_LENGTH = 3
_UNLOCKED = np.ones(1, np.float32)
_REPORT_EVERY = 200


def vocabulary(texts: Sequence[Text]) -> tuple[dict[str, int], np.ndarray]:
    """The commonest dictionary forms with their counts, and GiNZA's vectors for them, or zeros."""
    counts = dict(Counter(word.lemma for text in texts for word in text.words).most_common(_VOCABULARY))
    known = np.zeros((len(counts), vectors.WIDTH), np.float32)
    for row, word in enumerate(counts):
        if len(parts := vectors.find(word)[:, 2]):
            known[row] = vectors.table()[parts].mean(axis=0)
    found = known.any(axis=1)
    if found.any():
        known[found] = normalize(known[found] - known[found].mean(axis=0))
    return counts, known


class Paragraphs:
    def __init__(self, stored: dict[str, Any]) -> None:
        # gensim's C code takes these sizes on trust.
        words, (rows, width) = stored["words"].split("\n"), stored["inputs"].shape
        counts = stored["counts"]
        if not (stored["outputs"].shape == (rows, width) and counts.shape == (rows,) == (len(words),)):
            raise ValueError("the words, their counts and their vectors differ in number")
        if not (width and counts.min() > 0):
            raise ValueError("a word has no count or no vector")
        self.stored = stored
        self.model = model = Doc2Vec(
            dm=1,
            dm_mean=1,
            vector_size=width,
            window=_WINDOW,
            sample=0,
            shrink_windows=False,
        )
        model.wv.index_to_key = words
        model.wv.key_to_index = {word: row for row, word in enumerate(model.wv.index_to_key)}
        model.wv.expandos["count"] = counts
        model.wv.vectors = stored["inputs"].astype(np.float32, order="C")
        model.wv.vectors_lockf = _UNLOCKED
        model.syn1neg = stored["outputs"].astype(np.float32, order="C")
        model.make_cum_table()

    @classmethod
    def learn(
        cls,
        texts: Sequence[Text],
        words: tuple[dict[str, int], np.ndarray],
        size: int,
        epochs: int,
        seed: int,
        progress: Progress,
    ) -> Self:
        counts, known = words
        chance = np.random.default_rng([seed, size])
        start = known @ np.linalg.qr(chance.normal(size=(size, vectors.WIDTH)))[0].T.astype(np.float32)
        unknown = ~known.any(axis=1)
        start[unknown] = normalize(chance.normal(size=(len(known), size)))[unknown]
        stored = {"words": "\n".join(counts), "counts": np.array([*counts.values()]), "seed": seed}
        learner = cls(stored | {"inputs": start, "outputs": start * _OUTPUT_LENGTH}).model
        learner.random = np.random.RandomState(seed)
        lemmas, own = list(map(_lemmas, texts)), np.zeros((len(texts), 1, size), np.float32)
        order = np.concatenate([chance.permutation(len(texts)) for _ in range(epochs)])
        for step, row in enumerate(order):
            if step % _REPORT_EVERY == 0:
                progress(step / len(order))
            _step(learner, lemmas[row], own[row], _TRAINING_RATE * (1 - step / len(order)), learn=True)
        learnt = {"inputs": learner.wv.vectors, "outputs": learner.syn1neg}
        return cls(stored | {name: weights.astype(np.float16) for name, weights in learnt.items()})

    def infer(self, texts: Sequence[Text], progress: Progress) -> np.ndarray:
        """Zeros for a text with no known word."""
        # A copy, since requests share the model but must not share its generator.
        model, found = copy(self.model), np.zeros((len(texts), 1, self.model.vector_size), np.float32)
        model.random = np.random.RandomState()
        for row, lemmas in enumerate(map(_lemmas, texts)):
            if row % _REPORT_EVERY == 0:
                progress(row / len(texts))
            model.random.seed(self.stored["seed"])
            for rate in _INFERENCE_RATES:
                _step(model, lemmas, found[row], rate, learn=False)
        return found[:, 0]

    def pulls(self, text: Text) -> np.ndarray:
        """For each word, the direction in which it draws the text's vector."""
        rows = np.array([self.model.wv.key_to_index.get(lemma, -1) for lemma in _lemmas(text)])
        return self.model.syn1neg[rows] * (rows >= 0)[:, None]


def _lemmas(text: Text) -> list[str]:
    return [word.lemma for word in text.words]


def _step(model: Doc2Vec, lemmas: list[str], vector: np.ndarray, rate: float, learn: bool) -> None:
    # Left to make these two itself, gensim frees them before it uses them.
    work, context = np.zeros((2, model.vector_size), np.float32)
    train_document_dm(
        model,
        lemmas,
        [0],
        rate,
        work,
        context,
        learn_words=learn,
        learn_hidden=learn,
        doctag_vectors=vector,
        doctags_lockf=_UNLOCKED,
    )
