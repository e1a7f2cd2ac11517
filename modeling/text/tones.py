"""The starter lexicon, and its spread to every word that has a vector."""

from functools import cache

import numpy as np

from modeling.text import vectors
from modeling.text.morphemes import morphemes
from modeling.text.polarity import Lexicon, starter_entries, starter_insults

TONES = 3
"""Positive, negative and insulting."""
_LISTED_WEIGHT = 5
_RIDGE = 150


@cache
def lexicon() -> Lexicon:
    return Lexicon(starter_entries())


@cache
def insults() -> frozenset[str]:
    """Each as its words' normal forms, run together."""
    return frozenset("".join(word.normal for word in morphemes(each)) for each in starter_insults())


@cache
def spread() -> np.ndarray:
    """Each vector's tones, from a ridge regression that tells the listed words from all the others."""
    table = vectors.table()
    listed = np.zeros((len(table), TONES), np.float32)
    for entry, polarity in starter_entries().items():
        first, *more = morphemes(entry)
        if not more and (row := vectors.row_of(first.normal)) >= 0:
            listed[row] = polarity > 0, polarity < 0, first.normal in insults()
    centred = table - table.mean(axis=0)
    weighed = centred.T * np.where(listed.any(axis=1), _LISTED_WEIGHT, 1).astype(np.float32)
    gram = weighed @ centred + _RIDGE * np.eye(vectors.WIDTH)
    tones = centred @ np.linalg.solve(gram, weighed @ (listed - listed.mean(axis=0))).astype(np.float32)
    return tones / tones.std(axis=0)
