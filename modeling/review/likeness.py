"""An inverted index of character 1- to 3-grams. Likeness is the cosine of the IDFs of those that texts have.

It is one array, so that a search maps the file and reads only the lists of its own n-grams.
"""

import io
from collections.abc import Iterable
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO

import numpy as np

from annotation.folding import fold
from modeling.text.analysis import code_points, ngram_keys

READ_CHARACTERS = 2000
_MIX, _HALF = np.uint64(0xD6E8FEB86659FD93), np.uint64(32)


def build_index(texts: Iterable[str]) -> bytes:
    grams = [_grams(text) for text in texts]
    count = len(grams)
    cells = np.concatenate(grams).astype(np.uint64) << _HALF
    cells |= np.repeat(np.arange(count, dtype=np.uint32), [len(each) for each in grams])
    cells.sort()
    rows, keys = cells.astype(np.uint32), (cells >> _HALF).astype(np.uint32)
    starts = np.flatnonzero(np.diff(keys, prepend=~keys[:1]))
    sizes = np.diff(starts, append=len(keys))
    lengths = np.sqrt(np.bincount(rows, np.repeat(_idf(sizes, count) ** 2, sizes), count)).astype(np.float32)
    parts = [[count, len(starts)], lengths.view(np.uint32), keys[starts], starts, [len(rows)], rows]
    file = io.BytesIO()
    np.save(file, np.concatenate([np.asarray(part, np.uint32) for part in parts]))
    return file.getvalue()


def mapped(stored: IO[bytes]) -> np.ndarray:
    """Through a copy that has no name, since the store may be on another machine."""
    np.lib.format.read_magic(stored)
    shape, _, _ = np.lib.format.read_array_header_1_0(stored)
    with TemporaryFile() as copy:
        copyfileobj(stored, copy, 2**20)
        return np.asarray(np.memmap(copy, np.uint32, "r", shape=shape))


def likenesses(index: np.ndarray, text: str) -> np.ndarray:
    """To each indexed text, from 0 to 1."""
    count, width = index[:2].tolist()
    lengths, keys, starts, rows = np.split(index[2:], np.cumsum([count, width, width + 1]))
    grams, shared, own = _grams(text), np.zeros(count, np.float32), 0.0
    first, last = starts[keys.searchsorted(grams)], starts[keys.searchsorted(grams, side="right")]
    weights = (_idf(last - first, count) ** 2).astype(np.float32)
    for start, end, weight in zip(first.tolist(), last.tolist(), weights, strict=True):
        np.add.at(shared, rows[start:end], weight)
        own += float(weight)
    return shared / np.maximum(lengths.view(np.float32) * own**0.5, 1e-9)


def _grams(text: str) -> np.ndarray:
    keys = ngram_keys(code_points("".join(fold(text[:READ_CHARACTERS]).split())), longest=3)
    return np.unique((keys[keys != 0] * _MIX >> _HALF).astype(np.uint32))


def _idf(texts_with: np.ndarray, texts: int) -> np.ndarray:
    return np.log((1 + texts) / (1 + texts_with)) + 0.1
