"""The two ways in which cohort scoring reads a text: its characters, and its words with the topic masked.

An n-gram is known by a bucket that its key falls in, so that one table can count a whole corpus.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from modeling.text.analysis import Text, ngram_keys
from modeling.text.hashing import word_key

CHARACTERS, STYLE = "characters", "style"
LONGEST = 3
_BITS = 22
BUCKETS = 2**_BITS
_MIX = np.uint64(0xC6A4A7935BD1E995)
_BREAK = "↵"
_CONTENT = {"名詞", "動詞", "形容詞"}
_GRAMMATICAL = {"非自立", "接尾", "代名詞", "副詞可能", "特殊"}
_LETTER = re.compile(r"[^\W_wｗ]")


@dataclass(frozen=True, eq=False)
class Reading:
    """A text as a row of units."""

    units: list[str] | str
    spans: np.ndarray
    buckets: np.ndarray
    """At [i, n - 1], that of the n-gram that starts at unit i; 0 where it would pass the end."""

    def find(self, bucket: int) -> tuple[str, list[tuple[int, int]]]:
        """An n-gram that the text has, and its places."""
        firsts, more = np.nonzero(self.buckets == bucket)
        name = "".join(self.units[firsts[0] : firsts[0] + more[0] + 1]).replace("\n", _BREAK)
        starts, ends = self.spans[firsts, 0].tolist(), self.spans[firsts + more, 1].tolist()
        return name, list(zip(starts, ends, strict=True))


def read(text: Text, view: str) -> Reading:
    units: list[str] | str
    if view == CHARACTERS:
        units = text.original.replace("\r", "\0")
        codes = np.frombuffer(units.encode("utf-32-le", "replace"), "<u4")
        places = np.flatnonzero(codes)
        units, keys, spans = units.replace("\0", ""), codes[places], np.column_stack([places, places + 1])
    else:
        units, spans = _masked(text.original)
        keys = np.array([_key(unit) for unit in units], np.uint64)
    buckets = ngram_keys(keys, LONGEST) * _MIX
    buckets = (buckets ^ buckets >> np.uint64(32)) * _MIX >> np.uint64(64 - _BITS)
    return Reading(units, spans, buckets.astype(np.int32))


def counted(text: Text, view: str) -> tuple[np.ndarray, np.ndarray]:
    """The text's buckets, sorted, and how often it has each."""
    key = (__name__, view)
    if key not in text.findings:
        buckets = read(text, view).buckets
        found, counts = np.unique(buckets[buckets > 0], return_counts=True)
        text.findings[key] = found, counts.clip(max=255).astype(np.uint8)
    return text.findings[key]


def known(text: Text, view: str, vocabulary: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions in a sorted vocabulary of the buckets that the text has, and their counts."""
    found, counts = counted(text, view)
    columns = vocabulary.searchsorted(found)
    there = columns < len(vocabulary)
    there[there] = vocabulary[columns[there]] == found[there]
    return columns[there].astype(np.int32), counts[there]


def _masked(original: str) -> tuple[list[str], np.ndarray]:
    # A `Text` of its own, which is let go: the spans of a large corpus would take a gigabyte.
    text = Text(original)
    units, spans, end = [], [], 0
    for word, span in zip(text.words, text.spans, strict=True):
        if span[0] > end:
            units.append(_BREAK if "\n" in original[end : span[0]] else " ")
            spans.append((end, span[0]))
        units.append(_mask(word.surface, word.pos, word.subclass))
        spans.append(span)
        end = span[1]
    return units, np.array(spans, int).reshape(-1, 2)


@lru_cache(maxsize=2**16)
def _mask(surface: str, pos: str, subclass: str) -> str:
    # IPAdic takes unknown symbols for nouns, and they are style, as is the "w" of laughter.
    if pos in _CONTENT and subclass not in _GRAMMATICAL and _LETTER.search(surface):
        return f"〈{pos}〉"
    return surface


_key = lru_cache(maxsize=2**16)(word_key)
