"""The n-grams behind a cohort score, made readable."""

import numpy as np

from modeling.evaluation.case_results import Evidence
from modeling.methods.verification import views
from modeling.methods.verification.comparing import Comparison
from modeling.methods.verification.verifier import EVIDENCE, weightiest


def find_evidence(compared: Comparison, slope: float) -> list[Evidence]:
    """Of n-grams that overlap, such as です and ですね, only the weightiest is kept."""
    found = []
    parts = zip(compared.comparer.vocabularies, compared.terms(), compared.vectors, strict=True)
    for vocabulary, terms, vectors in parts:
        has = vectors.astype(bool).toarray()
        # What neither side wrote moves the score a little too, but is nothing to show.
        weights = slope * terms * has.any(axis=0)
        found += [
            (float(weights[column]), vocabulary.view, vocabulary.buckets[column], has[:, column])
            for column in weightiest(weights, 2 * EVIDENCE)
        ]
    texts = compared.cases.texts
    readings = {0: views.read(texts[0])}
    kept: list[Evidence] = []
    for weight, view, bucket, having in sorted(found, key=lambda each: -abs(each[0])):
        alike = [other.feature for other in kept if other.weight * weight > 0]
        if len(alike) == EVIDENCE:
            continue
        # Reading is the slow part, so a text that has been read names the n-gram if it can.
        row = next((row for row in readings if having[row]), int(np.argmax(having)))
        if row not in readings:
            readings[row] = views.read(texts[row])
        name, spans = readings[row][view].find(bucket)
        if not any(name in other or other in name for other in alike):
            kept.append(Evidence(name, view, weight, () if row else tuple(spans)))
    return kept
