"""How alike a case's two sides are in one view, set against the cohort of training authors."""

from collections.abc import Iterator, Sequence

import numpy as np

from modeling.evaluation.cases import Case
from modeling.methods.verification.indexed import Indexed
from modeling.methods.verification.presence import log_ratios
from modeling.methods.verification.space import Space
from modeling.text.analysis import Text

# Texts are compared within a block, so memory does not grow with the number of cases.
BLOCK = 1000
_NEAREST = 5
_LEAST_DEVIATION = 0.005


def blocks(cases: Sequence[Case]) -> Iterator[Indexed]:
    start = 0
    texts: set[Text] = set()
    for at, case in enumerate(cases):
        if len(texts) > BLOCK:
            yield Indexed.of(cases[start:at])
            start, texts = at, set()
        texts.update(case.references, [case.questioned])
    yield Indexed.of(cases[start:])


def likeness(space: Space, cases: Indexed) -> np.ndarray:
    """Cases × measures. The first is the cosine between the questioned text and the references' mean."""
    tf_idf = space.tf_idf(cases.texts)
    vectors, has = space.embed(tf_idf), tf_idf.sign()
    to_texts = cases.references @ (vectors @ vectors.T)
    squared = (cases.references * to_texts).sum(axis=1).clip(1e-6)
    cosine = to_texts[np.arange(len(squared)), cases.questioned] / np.sqrt(squared)
    count = np.diff(cases.references.indptr)
    cohesion = (squared * count - 1) / (count - 1).clip(1)

    to_cohort = vectors @ space.cohort.T
    questioned, references = (
        to_cohort[cases.questioned],
        cases.references @ to_cohort / np.sqrt(squared)[:, None],
    )
    ratio = log_ratios(space.prior, has, cases)
    ratios = (has @ space.cohort_weights + space.cohort_empty)[cases.questioned]
    if len(space.cohort) > 1:
        # The served model has most of a project's authors in its cohort, and none may be their own rival.
        others = np.arange(len(space.cohort)) != references.argmax(axis=1)[:, None]
        questioned, references, ratios = (
            each[others].reshape(len(cosine), -1) for each in (questioned, references, ratios)
        )
    rivals = np.sort(questioned, axis=1)[:, -_NEAREST:].mean(axis=1)
    return np.column_stack(
        [
            cosine,
            _z(cosine, questioned),
            _z(cosine, references),
            rivals,
            np.sqrt(cohesion.clip(0)),
            ratio,
            _z(ratio, ratios),
        ]
    )


def _z(own: np.ndarray, cohort: np.ndarray) -> np.ndarray:
    return (own - cohort.mean(axis=1)) / cohort.std(axis=1).clip(_LEAST_DEVIATION)
