"""Cases as positions in one list of texts, so that a text that many cases share is weighed once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from modeling.evaluation.cases import Case
from modeling.text.analysis import Text


@dataclass(frozen=True, eq=False)
class Indexed:
    texts: list[Text]
    questioned: np.ndarray
    references: csr_array
    """Cases × texts. Multiplying by it takes the mean of each case's references."""

    @classmethod
    def of(cls, cases: Sequence[Case]) -> Self:
        rows: dict[Text, int] = {}
        questioned = np.array([rows.setdefault(case.questioned, len(rows)) for case in cases])
        references = [
            own
            for texts, alike in groupby(case.references for case in cases)
            for own in [[rows.setdefault(text, len(rows)) for text in texts]] * len(list(alike))
        ]
        return cls(list(rows), questioned, means(references, len(rows)))


def means(groups: Sequence[list[int] | np.ndarray], width: int) -> csr_array:
    """The matrix that takes the mean of each group of rows."""
    sizes = np.array([len(group) for group in groups])
    columns, starts = np.concatenate(groups).astype(np.int32), np.cumsum([0, *sizes], dtype=np.int32)
    return csr_array((np.repeat(1 / sizes, sizes).astype(np.float32), columns, starts), (len(groups), width))


def runs(sizes: np.ndarray) -> csr_array:
    """The same for groups of these sizes that follow each other."""
    return means(np.split(np.arange(sizes.sum()), np.cumsum(sizes)[:-1]), sizes.sum())
