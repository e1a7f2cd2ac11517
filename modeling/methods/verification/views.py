"""The ways in which cohort scoring reads a text: its words with the topic masked, its characters, its words.

An n-gram is known by a bucket that its key falls in, so that one table can count a whole corpus.
"""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from modeling.text.analysis import Text, ngram_keys
from modeling.text.hashing import word_key
from modeling.text.masking import is_content
from modeling.text.words import cut, fold

VIEWS = STYLE, CHARACTERS, WORDS = "style", "characters", "words"
LONGEST = 3
_BITS = 22
_MIX = np.uint64(0xC6A4A7935BD1E995)
_BREAK = "↵"


@dataclass(frozen=True, eq=False)
class Reading:
    """A text as a row of units."""

    units: Sequence[str]
    spans: np.ndarray
    buckets: np.ndarray
    """At [i, n - 1], that of the n-gram that starts at unit i; 0 where it would pass the end."""

    def find(self, bucket: int) -> tuple[str, list[tuple[int, int]]]:
        """An n-gram that the text has, and its places."""
        firsts, more = np.nonzero(self.buckets == bucket)
        name = "".join(self.units[firsts[0] : firsts[0] + more[0] + 1]).replace("\n", _BREAK)
        starts, ends = self.spans[firsts, 0].tolist(), self.spans[firsts + more, 1].tolist()
        return name, list(zip(starts, ends, strict=True))


def read(text: Text) -> dict[str, Reading]:
    return {CHARACTERS: _characters(text.original), **_words(text.original)}


def counted(text: Text, view: str) -> tuple[np.ndarray, np.ndarray]:
    """The text's buckets, sorted, and how often it has each."""
    if (__name__, view) not in text.findings:
        for name, reading in read(text).items():
            found, counts = np.unique(reading.buckets[reading.buckets > 0], return_counts=True)
            text.findings[__name__, name] = found, counts.clip(max=255).astype(np.uint8)
    return text.findings[__name__, view]


def known(text: Text, view: str, vocabulary: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions in a sorted vocabulary of the buckets that the text has, and their counts."""
    found, counts = counted(text, view)
    columns = vocabulary.searchsorted(found)
    there = columns < len(vocabulary)
    there[there] = vocabulary[columns[there]] == found[there]
    return columns[there].astype(np.int32), counts[there]


def _characters(original: str) -> Reading:
    units = original.replace("\r", "\0")
    codes = np.frombuffer(units.encode("utf-32-le", "replace"), "<u4")
    places = np.flatnonzero(codes)
    spans = np.column_stack([places, places + 1])
    return Reading(units.replace("\0", ""), spans, _buckets(codes[places], LONGEST))


def _words(original: str) -> dict[str, Reading]:
    # Not `Text.words`, which would be kept: those of a large corpus take a gigabyte.
    units, edges, end = [], [0], 0
    for word in cut(original):
        start = original.index(word.surface, end)
        if start > end:
            gap = _BREAK if "\n" in original[end:start] else " "
            units.append(_unit(gap, gap, "", ""))
            edges.append(start)
        units.append(_unit(word.surface, word.lemma, word.pos, word.subclass))
        edges.append(end := start + len(word.surface))
    masked, lemmas, packed = zip(*units, strict=True) if units else ((), (), ())
    keys, places = np.frombuffer(b"".join(packed), "<u8").reshape(-1, 2), np.array(edges)
    spans = np.column_stack([places[:-1], places[1:]])
    return {
        STYLE: Reading(masked, spans, _buckets(keys[:, 0], LONGEST)),
        WORDS: Reading(lemmas, spans, _buckets(keys[:, 1], 1)),
    }


@lru_cache(maxsize=2**16)
def _unit(surface: str, lemma: str, pos: str, subclass: str) -> tuple[str, str, bytes]:
    """A word in the two views, and its two keys."""
    masked = f"〈{pos}〉" if is_content(fold(surface), pos, subclass) else surface
    return masked, lemma, struct.pack("<2Q", _key(masked), _key(lemma))


def _buckets(keys: np.ndarray, longest: int) -> np.ndarray:
    mixed = ngram_keys(keys, longest) * _MIX
    return ((mixed ^ mixed >> np.uint64(32)) * _MIX >> np.uint64(64 - _BITS)).astype(np.int32)


_key = lru_cache(maxsize=2**16)(word_key)
