"""What a run predicted for each labelled item, and the one rule that turns scores into a class."""

import io
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class Predictions:
    """One row a labelled item. Classes are indices into the run's label keys.

    `predicted` must equal `decide(scores, the run's thresholds)`: that is what lets the dashboard's slider
    start from the run's figures.
    """

    item_ids: NDArray[np.integer]
    truth: NDArray[np.integer]
    predicted: NDArray[np.integer]
    scores: NDArray[np.floating]  # rows x classes; not negative, and each row sums to 1
    groups: NDArray[np.integer]  # the thread
    tested: NDArray[np.bool_]  # rows that the figures come from; the others have out-of-fold scores

    def __len__(self) -> int:
        return len(self.item_ids)

    def select(self, rows: NDArray[np.bool_] | NDArray[np.integer]) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def decided_at(self, thresholds: ArrayLike) -> Self:
        return replace(self, predicted=decide(self.scores, thresholds))

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, **vars(self))
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            return cls(**arrays)


def decide(scores: ArrayLike, thresholds: ArrayLike) -> NDArray[np.intp]:
    """For each row, the class with the largest score ÷ threshold. A tie goes to the earlier class."""
    return np.argmax(np.asarray(scores, float) / np.asarray(thresholds, float), axis=-1)


def worst_first(rows: Predictions, thresholds: ArrayLike) -> NDArray[np.intp]:
    """Orders rows by how far the best wrong class leads the true one: confident errors, then near misses."""
    weighed = rows.scores / np.asarray(thresholds, float)
    weighed /= weighed.sum(axis=1, keepdims=True)
    true = np.arange(weighed.shape[1]) == rows.truth[:, None]
    lead = np.where(true, 0, weighed).max(axis=1) - weighed[true]
    return np.lexsort((-lead, rows.truth == rows.predicted))
