"""Guessing the letter behind a mask, as in バ○ and 最●, from the training texts and the starter insults."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from modeling.text.analysis import Text, code_points, ngram_keys
from modeling.text.disguises import undisguise
from modeling.text.polarity import starter_insults

_MASKS = "○◯〇●＊*"
# Two in a row stand for a name, which cannot be guessed.
_MASK = re.compile(f"[{_MASKS}](?<![{_MASKS}].)(?![{_MASKS}])")
_MOST_MASKS = 20
_REACH = 3
# Readings skip it, and the other letters keep their places.
_NOTHING = "\u200b"


def unmask(texts: Sequence[Text], vocabulary: np.ndarray, idf: np.ndarray) -> list[Text]:
    """Takes the character n-grams of the training texts. A text keeps its length."""

    def familiarity(keys: np.ndarray) -> np.ndarray:
        columns = vocabulary.searchsorted(keys, side="right") - 1
        # The first entry stands for no n-gram, and has the largest IDF.
        return np.where(vocabulary[columns] == keys, idf[0] - idf[columns], 0)

    def fit(before: str, middles: np.ndarray, after: str) -> np.ndarray:
        """For each middle, how common the n-grams that span it are; the longer, the more they count."""
        sides = [np.tile(code_points(side)[:, None], middles.shape[1]) for side in (before, after)]
        keys = ngram_keys(np.concatenate([sides[0], middles, sides[1]]), _REACH + 1)
        total = np.zeros(middles.shape[1])
        for n in range(1, _REACH + 1):
            spanning = familiarity(keys[max(len(before) - n, 0) : len(before) + len(middles), n])
            total += n * (spanning + 2 * (spanning > 0)).sum(axis=0)
        return total

    def guess(mask: re.Match[str]) -> str:
        before = undisguise(mask.string[max(mask.start() - 12, 0) : mask.start()])[-_REACH:]
        after = undisguise(mask.string[mask.end() : mask.end() + 12])[:_REACH]
        # A single letter's key is its code point.
        letters = vocabulary[None, 1 : vocabulary.searchsorted(np.uint64(sys.maxunicode))]
        letters = letters[:, fit(before[-1:], letters, after[:1]) > 0]
        fits = dict(zip(map(chr, letters[0].tolist()), fit(before, letters, after), strict=True))
        fits[_NOTHING] = 1.5 * fit(before, np.zeros((0, 1), np.uint64), after)[0]
        for letter, length in _insults_around(before, after):
            fits[letter] = fits.get(letter, 0) + 4 * length
        best = max(fits, key=fits.__getitem__)
        return best if fits[best] else mask[0]

    def restore(text: Text) -> Text:
        original = _MASK.sub(guess, text.original, _MOST_MASKS)
        return text if original == text.original else replace(text, original=original)

    return list(map(restore, texts))


def _insults_around(before: str, after: str) -> list[tuple[str, int]]:
    """The letters that would complete an insult, each with the length that matched."""
    sides = [(before[at:], after[:end]) for at in range(len(before) + 1) for end in range(len(after) + 1)]
    return [(_gaps()[each], len("".join(each)) + 1) for each in sides if each in _gaps()]


@cache
def _gaps() -> dict[tuple[str, str], str]:
    """Where two insults fit, the earlier in the list wins."""
    return {
        (insult[:at][-_REACH:], insult[at + 1 :][:_REACH]): letter
        for insult in map(undisguise, reversed(starter_insults()))
        for at, letter in enumerate(insult)
        if len(insult) > 1
    }
