"""How alike a case's two sides are, set against the cohort of training authors."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from modeling.evaluation.cases import Case
from modeling.methods.verification.indexed import Indexed
from modeling.methods.verification.space import Placed
from modeling.text.analysis import Text

# Texts are compared within a block, so memory does not grow with the number of cases.
BLOCK = 1000
COSINES = 8
_NEAREST = 5
_LEAST_CROWD = 0.1
_LEAST_DEVIATION = 0.005


def blocks(cases: Sequence[Case]) -> Iterator[Indexed]:
    start = 0
    texts: set[Text] = set()
    for at, case in enumerate(cases):
        if len(texts) > BLOCK:
            yield Indexed.of(cases[start:at])
            start, texts = at, set()
        if at == start or case.references is not cases[at - 1].references:
            texts.update(case.references)
        texts.add(case.questioned)
    yield Indexed.of(cases[start:])


def nearest_authors(placed: Placed, cases: Indexed) -> np.ndarray:
    """For each case, the author of the cohort who may have written the references, and so is no rival."""
    return (cases.references @ placed.to_cohort / placed.space.cohort_lengths).argmax(axis=1)


def by_cosine(placed: Placed, cases: Indexed, nearest: np.ndarray) -> np.ndarray:
    """Cases × measures. The first is the cosine between the questioned text and the references' mean."""
    measures = np.empty((len(nearest), COSINES))
    for author in np.unique(nearest):
        rows = nearest == author
        references, questioned = cases.references[rows], cases.questioned[rows]
        texts = np.union1d(references.indices, questioned)
        among, to_cohort = placed.cosines(texts, without=author)
        to_cohort = _others(to_cohort, np.full(len(texts), author))
        measures[rows] = _cosines(among, to_cohort, references[:, texts], texts.searchsorted(questioned))
    return measures


def by_presence(ratios: np.ndarray, of_cohort: np.ndarray, nearest: np.ndarray) -> np.ndarray:
    return np.column_stack([ratios, _z(ratios, _others(of_cohort, nearest))])


def _cosines(
    among: np.ndarray, to_cohort: np.ndarray, references: csr_array, asked: np.ndarray
) -> np.ndarray:
    shares, count, rows = references.toarray(), np.diff(references.indptr), np.arange(len(asked))
    to_texts = shares @ among
    squared = (shares * to_texts).sum(axis=1).clip(1e-6)
    cosine = to_texts[rows, asked] / np.sqrt(squared)
    # Exactly 0 for one reference: a fusion that saw only such cases would give rounding errors a huge weight.
    cohesion = np.where(count > 1, squared * count - 1, 0) / (count - 1).clip(1)
    # References that are like each other share one vote, so that an author's rarer kind of text counts.
    votes = shares / (to_texts.clip(0) + _LEAST_CROWD / count[:, None].astype(np.float32))
    voted = votes @ among
    questioned, known = to_cohort[asked], shares @ to_cohort / np.sqrt(squared)[:, None]
    lengths = np.linalg.norm(questioned, axis=1) * np.linalg.norm(known, axis=1)
    return np.column_stack(
        [
            cosine,
            voted[rows, asked] / np.sqrt((votes * voted).sum(axis=1).clip(1e-6)),
            np.where(shares > 0, among[asked], -1).max(axis=1),
            _z(cosine, questioned),
            _z(cosine, known),
            np.sort(to_cohort, axis=1)[asked, -_NEAREST:].mean(axis=1),
            np.sqrt(cohesion.clip(0)),
            # Whether the two sides are like the same people. It helps most with few references.
            (questioned * known).sum(axis=1) / lengths.clip(1e-6),
        ]
    )


def _others(cohort: np.ndarray, authors: np.ndarray) -> np.ndarray:
    if cohort.shape[1] == 1:
        return cohort
    return cohort[np.arange(cohort.shape[1]) != authors[:, None]].reshape(len(cohort), -1)


def _z(own: np.ndarray, cohort: np.ndarray) -> np.ndarray:
    return (own - cohort.mean(axis=1)) / cohort.std(axis=1).clip(_LEAST_DEVIATION)
