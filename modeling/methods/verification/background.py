"""The training texts of one view, kept so that products with all of them are quick."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

# A column that more than this share of the texts have multiplies faster dense than sparse.
_COMMON = 0.08


@dataclass(frozen=True, eq=False)
class Background:
    common: np.ndarray
    """For each column, whether it is in `dense` or in `sparse`. Both are columns × texts."""
    dense: np.ndarray
    sparse: tuple[np.ndarray, np.ndarray, np.ndarray]
    centre: np.ndarray

    @classmethod
    def of(cls, vectors: csr_array, centre: np.ndarray) -> Self:
        common = np.bincount(vectors.indices, minlength=vectors.shape[1]) > _COMMON * vectors.shape[0]
        columns = vectors.T.tocsr()
        rare = columns[~common]
        return cls(common, columns[common].toarray(), (rare.data, rare.indices, rare.indptr), centre)

    def products(self, vectors: csr_array) -> np.ndarray:
        """Vectors × (the training texts, then the same vectors)."""
        common, rare = self._split(vectors)
        return np.hstack([common @ self.dense + (rare @ self._rare).toarray(), _among(common, rare)])

    def among(self, vectors: csr_array) -> np.ndarray:
        """Vectors × the same vectors."""
        return _among(*self._split(vectors))

    def combine(self, shares: np.ndarray) -> np.ndarray:
        """The sum of the training texts' vectors, each times its share."""
        vector = np.empty(len(self.common), np.float32)
        vector[self.common], vector[~self.common] = self.dense @ shares, self._rare @ shares
        return vector

    @property
    def _rare(self) -> csr_array:
        return csr_array(self.sparse, (len(self.sparse[2]) - 1, self.dense.shape[1]))

    def _split(self, vectors: csr_array) -> tuple[np.ndarray, csr_array]:
        return vectors[:, self.common].toarray(), vectors[:, ~self.common]


def _among(common: np.ndarray, rare: csr_array) -> np.ndarray:
    return common @ common.T + (rare @ rare.T).toarray()
