"""The analysed text that every method reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from modeling.text import vectors
from modeling.text.disguises import span_finder
from modeling.text.hashing import word_key
from modeling.text.reading import Reading, read
from modeling.text.words import Word, cut

_STEP = np.uint64(0x9E3779B97F4A7C15)
_READ_AT_ONCE = 250


@dataclass(frozen=True)
class Text:
    """A text and all that is worked out from it alone: each part on first use, and only once.

    Nothing here is learnt from other texts, so a run shares one `Text` among all its folds.
    """

    original: str
    before: str = ""
    after: str = ""
    """With `before`, the neighbouring sentences of the same post."""

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return cut(self.original)

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where each word starts and ends in `original`, in code points."""
        spans, end = [], 0
        for word in self.words:
            start = self.original.index(word.surface, end)
            end = start + len(word.surface)
            spans.append((start, end))
        return spans

    @cached_property
    def letters(self) -> str:
        """The words' normal forms, run together, so that width, case and spacing make no difference."""
        return "".join([word.normal for word in self.words])

    @cached_property
    def character_ngrams(self) -> np.ndarray:
        """The 1- to 4-grams of `letters`."""
        return ngram_keys(code_points(self.letters), longest=4)

    @cached_property
    def word_ngrams(self) -> np.ndarray:
        """The 1- and 2-grams of words."""
        return ngram_keys(np.array([word.key for word in self.words], np.uint64), longest=2)

    @cached_property
    def lemma_keys(self) -> np.ndarray:
        """The words' dictionary forms, as a table of 1-grams."""
        return ngram_keys(np.array([word_key(word.lemma) for word in self.words], np.uint64), longest=1)

    @cached_property
    def reading(self) -> Reading:
        return read([self.original])[0]

    @property
    def reading_spans(self) -> list[tuple[int, int]]:
        """Where each word of the reading stands in `original`, with its disguise."""
        lengths = self.reading.lengths
        return list(map(span_finder(self.original, self.reading.letters, lengths), range(len(lengths))))

    @cached_property
    def findings(self) -> dict[Any, Any]:
        """What a lexicon or a set of patterns found here, under a key of its own, for the next fold."""
        return {}

    @cached_property
    def vector_words(self) -> np.ndarray:
        """Start and end in `letters`, and row of `vectors.table()`, of each word that has a vector."""
        return vectors.find(self.letters)

    @cached_property
    def pooled_vectors(self) -> np.ndarray:
        """The mean of the word vectors, then their maximum and their minimum; zeros if no word has one."""
        found = vectors.table()[self.vector_words[:, 2]]
        if not len(found):
            return np.zeros(3 * vectors.WIDTH, np.float32)
        return np.concatenate([found.sum(axis=0) / len(found), found.max(axis=0), found.min(axis=0)])


def read_together(texts: Sequence[Text]) -> None:
    """Gives each its `reading`, sooner than asking one by one would."""
    unread = [text for text in texts if "reading" not in vars(text)]
    for start in range(0, len(unread), _READ_AT_ONCE):
        batch = unread[start : start + _READ_AT_ONCE]
        for text, reading in zip(batch, read([text.original for text in batch]), strict=True):
            vars(text)["reading"] = reading


def code_points(letters: str) -> np.ndarray:
    return np.frombuffer(letters.encode("utf-32-le"), "<u4")


def ngram_keys(units: np.ndarray, longest: int) -> np.ndarray:
    """At [i, n - 1], a 64-bit key of the n-gram that starts at unit i; 0 where it would pass the end.

    Further axes of `units` hold other texts of the same length.
    """
    keys = np.zeros((len(units), longest, *units.shape[1:]), np.uint64)
    keys[:, 0] = units
    for n in range(1, longest):
        keys[:-n, n] = keys[:-n, n - 1] * _STEP + units[n:]
    return keys
