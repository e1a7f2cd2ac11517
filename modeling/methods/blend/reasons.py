"""From a weight for each word of a batch of texts to their reasons."""

from collections.abc import Sequence
from itertools import chain, islice

import numpy as np

from modeling.methods.classifier import REASONS, Reason
from modeling.text.analysis import Text
from modeling.text.disguises import span_finder


def weightiest_read(
    written: Sequence[Text], unmasked: Sequence[Text], weights: np.ndarray
) -> list[list[Reason]]:
    """`weightiest` for the words of the readings, ranked all at once, since few of them become reasons.

    A reason is cut from the text as written, so it shows its mask.
    """
    surfaces = [text.reading.surfaces for text in unmasked]
    sizes = np.array(list(map(len, surfaces)))
    owners = np.repeat(np.arange(len(sizes)), sizes)
    hashes = np.fromiter(map(hash, chain.from_iterable(surfaces)), np.int64)
    # A repeated word is one reason, at its first place.
    _, firsts, repeats = np.unique(hashes + owners, return_index=True, return_inverse=True)
    totals = np.zeros(len(owners))
    totals[firsts] = np.bincount(repeats, weights)
    words = np.flatnonzero((totals > 0) & (hashes != hash(" ")))
    words = words[np.lexsort((-totals[words], owners[words]))]
    words = words[np.arange(len(words)) - owners[words].searchsorted(owners[words]) < REASONS]

    places = (words - (sizes.cumsum() - sizes)[owners[words]]).tolist()
    chosen = zip(places, totals[words].tolist(), strict=True)
    counts = np.bincount(owners[words], minlength=len(sizes)).tolist()
    found = []
    for text, plain, count in zip(written, unmasked, counts, strict=True):
        span_of = span_finder(plain.original, plain.reading.letters, plain.reading.lengths)
        reasons = []
        for word, total in islice(chosen, count):
            start, end = span_of(word)
            if start < end:
                reasons.append(Reason(text.original[start:end], start, end, total))
        found.append(reasons)
    return found
