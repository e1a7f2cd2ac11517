"""The words that the filters count: section 3.3 of Deng, Otsuka and Ito (2013)."""

from functools import lru_cache

import numpy as np

from modeling.text.analysis import Text
from modeling.text.hashing import word_key

_FUNCTIONAL = frozenset({"助詞", "助動詞", "副詞", "接続詞", "記号"})
_FUNCTIONAL_NOUNS = frozenset({"代名詞", "数"})

_key = lru_cache(maxsize=2**17)(word_key)


def word_keys(text: Text) -> list[int]:
    """For each word, the key of its dictionary form, or 0 if it is not a content word."""
    return [
        0 if word.pos in _FUNCTIONAL or word.subclass in _FUNCTIONAL_NOUNS else _key(word.lemma)
        for word in text.words
    ]


def content_keys(text: Text) -> np.ndarray:
    """The keys of the content words, sorted, each once."""
    if __name__ not in text.findings:
        keys = np.fromiter(set(word_keys(text)) - {0}, np.uint64)
        keys.sort()
        text.findings[__name__] = keys
    return text.findings[__name__]
