"""How like an example some texts are: half by wording, half by word vectors. No index is needed."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from modeling.ordering.choosing import READ_CHARACTERS, character_grams
from modeling.text import vectors


class Likeness:
    def __init__(self, example: str, usual: Sequence[str]) -> None:
        """`usual` texts show what all posts share, which must not count as likeness."""
        self._weights = TfidfTransformer().fit(character_grams(usual))
        self._centre = _means(usual).mean(axis=0)
        self._wording, self._meaning = (
            self._weights.transform(character_grams([example])),
            self._place([example]),
        )

    def of(self, texts: Sequence[str]) -> np.ndarray:
        wording = (self._weights.transform(character_grams(texts)) @ self._wording.T).toarray()
        return (wording + (self._place(texts) @ self._meaning.T).clip(0))[:, 0] / 2

    def _place(self, texts: Sequence[str]) -> np.ndarray:
        means = _means(texts)
        return normalize((means - self._centre) * means.any(axis=1, keepdims=True))


def _means(texts: Sequence[str]) -> np.ndarray:
    found = (vectors.table()[vectors.find(text[:READ_CHARACTERS])[:, 2]] for text in texts)
    return np.array([rows.sum(axis=0) / max(len(rows), 1) for rows in found])
