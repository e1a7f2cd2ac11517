"""Guessing the letter behind a mask, as in バ○ and 最●, from the training texts and the starter lexicon."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from modeling.text.analysis import Text, code_points, ngram_keys
from modeling.text.disguises import undisguise
from modeling.text.polarity import starter_entries, starter_insults

_MASKS = "○◯〇●＊*"
# Two in a row stand for a name, which cannot be guessed.
_MASK = re.compile(f"[{_MASKS}](?<![{_MASKS}].)(?![{_MASKS}])")
_MOST_MASKS = 20
_REACH = 3
_WINDOW = 12
# About the most that two known pairs of letters can score.
_ENOUGH = 12
# Readings skip it, and the other letters keep their places.
_NOTHING = "\u200b"
_KATAKANA = re.compile("[ァ-ヶー]+")


def unmask(texts: Sequence[Text], vocabulary: np.ndarray, idf: np.ndarray) -> list[Text]:
    """Takes the character n-grams of the training texts. A text keeps its length.

    A wrong guess misleads more than a gap does, so a mask stays unless three letters in a row are familiar.
    """

    def fit(before: str, middles: np.ndarray, after: str) -> np.ndarray:
        """For each column of middles, how familiar the n-grams that span it are; 0 if a pair is unknown."""
        sides = [np.tile(code_points(side)[:, None], middles.shape[1]) for side in (before, after)]
        keys = ngram_keys(np.concatenate([sides[0], middles, sides[1]]), _REACH + 1)
        total, possible = np.zeros(middles.shape[1]), np.ones(middles.shape[1], bool)
        for n in range(1, min(_REACH + 1, len(keys))):
            spanning = keys[: len(keys) - n][max(len(before) - n, 0) : len(before) + len(middles), n]
            columns = vocabulary.searchsorted(spanning, side="right") - 1
            known = vocabulary[columns] == spanning
            if n == 1:
                possible = known.all(axis=0)
            # The first entry stands for no n-gram, and has the largest IDF.
            total += n * (known * (3 + (idf[0] - idf[columns]) / 3)).sum(axis=0)
        return total * possible

    def guess(mask: re.Match[str]) -> str:
        before = undisguise(mask.string[max(mask.start() - _WINDOW, 0) : mask.start()])[-_REACH:]
        after = undisguise(mask.string[mask.end() : mask.end() + _WINDOW])[:_REACH]
        # A single letter's key is its code point.
        letters = vocabulary[None, 1 : vocabulary.searchsorted(np.uint64(sys.maxunicode))]
        letters = letters[:, fit(before[-1:], letters, after[:1]) > 0]
        fits = dict(zip(map(chr, letters[0].tolist()), fit(before, letters, after), strict=True))
        # Fewer n-grams span no letter than span one.
        fits[_NOTHING] = 1.5 * fit(before, np.zeros((0, 1), np.uint64), after)[0]
        for letter, seen in _listed_around(before, after).items():
            fits[letter] = fits.get(letter, 0) + _ENOUGH + 4 * seen
        best = max(fits, key=fits.__getitem__)
        return best if fits[best] > _ENOUGH else mask[0]

    def restore(text: Text) -> Text:
        original = _MASK.sub(guess, text.original, _MOST_MASKS)
        return text if original == text.original else replace(text, original=original)

    return list(map(restore, texts))


def _listed_around(before: str, after: str) -> dict[str, int]:
    """The letters that would complete a listed word, each with how many letters of that word are seen."""
    found = {}
    for start in range(len(before) + 1):
        for end in range(len(after) + 1):
            seen, beyond = before[start:] + after[:end], before[:start][-1:] + after[end:][:1]
            in_longer_word = _KATAKANA.fullmatch(seen) and _KATAKANA.search(beyond)
            if not in_longer_word and (letter := _gaps().get((before[start:], after[:end]))):
                found[letter] = len(seen)
    return found


@cache
def _gaps() -> dict[tuple[str, str], str]:
    """One letter, or a few hiragana, would fit too many words. Of two that fit, the earlier insult wins."""
    insults = starter_insults()
    gaps = {("死", ""): "ね"}
    for word in map(undisguise, [*insults, *starter_entries()]):
        for at, letter in enumerate(word):
            before, after = word[:at], word[at + 1 :]
            seen = before + after
            telling = len(seen) > 2 or (len(seen) == 2 and not re.fullmatch("[ぁ-ん]+", seen))
            telling |= bool(_KATAKANA.fullmatch(seen)) and word in insults
            if telling and max(len(before), len(after)) <= _REACH:
                gaps.setdefault((before, after), letter)
    return gaps
