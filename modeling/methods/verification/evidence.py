"""The n-grams behind a cohort score, made readable."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from modeling.evaluation.case_results import Evidence
from modeling.evaluation.cases import Case
from modeling.methods.verification import views
from modeling.methods.verification.space import Space
from modeling.methods.verification.verifier import EVIDENCE, weightiest


def find_evidence(case: Case, spaces: Sequence[Space], slopes: Sequence[float]) -> list[Evidence]:
    """Of n-grams that overlap, such as です and ですね, only the weightiest is kept."""
    found = [
        each for space, slope in zip(spaces, slopes, strict=True) for each in _in_view(case, space, slope)
    ]
    kept: list[Evidence] = []
    for each in sorted(found, key=lambda each: -abs(each.weight)):
        alike = [other.feature for other in kept if other.weight * each.weight > 0]
        if len(alike) < EVIDENCE and not any(each.feature in name or name in each.feature for name in alike):
            kept.append(each)
    return kept


def _in_view(case: Case, space: Space, slope: float) -> list[Evidence]:
    texts = [case.questioned, *case.references]
    has = np.zeros((len(texts), len(space.buckets)), bool)
    for row, text in enumerate(texts):
        has[row, views.known(text, space.view, space.buckets)[0]] = True
    # What neither side wrote moves the score a little too, but is nothing to show.
    weights = slope * space.terms(case) * has.any(axis=0)
    read = cache(lambda row: views.read(texts[row], space.view))
    found = []
    for column in weightiest(weights, 2 * EVIDENCE):
        row = int(has[:, column].argmax())
        name, spans = read(row).find(space.buckets[column])
        found.append(Evidence(name, space.view, float(weights[column]), () if row else tuple(spans)))
    return found
