"""GiNZA's word vectors (chiVe), read from its files without loading spaCy or the parser."""

from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import srsly

from modeling.text.hashing import word_key
from modeling.text.morphemes import tokenizer

WIDTH = 300
# Sudachi refuses more than 49,149 bytes.
_PIECE = 4000


def find(text: str) -> np.ndarray:
    """For each word of the text that has a vector: its start, its end, and its row of `table()`.

    The vectors are listed under Sudachi's words and normalised spellings (すげー is 凄い), so Sudachi
    cuts the text here. Looking up IPAdic's words instead costs a point of macro F1.
    """
    found = [
        (start + word.begin(), start + word.end(), row)
        for start in range(0, len(text), _PIECE)
        for word in tokenizer("normalized_form").tokenize(text[start : start + _PIECE])
        if (row := row_of(word.normalized_form())) >= 0
    ]
    return np.array(found, np.int32).reshape(-1, 3)


@cache
def table() -> np.ndarray:
    # Mapped, so that web and worker share one copy. A plain array indexes faster than a memmap.
    return np.asarray(np.load(_folder() / "vectors", mmap_mode="r"))


@lru_cache(maxsize=2**16)
def row_of(spelling: str) -> int:
    """The row of `table()`, or -1."""
    return row_of_key(word_key(spelling))


def row_of_key(key: int) -> int:
    keys, rows = _index()
    place = keys.searchsorted(np.uint64(key))
    return int(rows[place]) if place < len(keys) and keys[place] == key else -1


@cache
def _index() -> tuple[np.ndarray, np.ndarray]:
    """Sorted keys and their rows: a tenth of the memory of the dictionary that they come in."""
    key_to_row = srsly.read_msgpack(_folder() / "key2row")
    keys = np.fromiter(key_to_row.keys(), np.uint64)
    order = keys.argsort()
    return keys[order], np.fromiter(key_to_row.values(), np.int32)[order]


def _folder() -> Path:
    package = distribution("ja_ginza")
    return Path(str(package.locate_file(f"ja_ginza/ja_ginza-{package.version}/vocab")))
