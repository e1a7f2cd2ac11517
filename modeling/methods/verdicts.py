"""A classifier's answers under the labels that it serves, which may merge those that it learnt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from modeling.evaluation.predictions import decide
from modeling.methods.classifier import Classifier, Reason
from modeling.text.analysis import Text


@dataclass(frozen=True)
class Verdict:
    label: str
    scores: dict[str, float]
    reasons: list[Reason]

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "reasons": [vars(reason) for reason in self.reasons]}

    def reasons_from(self, start: int) -> list[Reason]:
        """Placed in a post in which the judged text begins at `start`."""
        if not start:
            return self.reasons
        return [replace(each, start=start + each.start, end=start + each.end) for each in self.reasons]


def verdicts(
    model: Classifier, texts: Sequence[Text], keys: list[str], belongs: np.ndarray, thresholds: list[float]
) -> list[Verdict]:
    """`belongs` is the model's classes × `keys`: true where a class adds its score to a key."""

    def strongest(probabilities: np.ndarray) -> np.ndarray:
        chosen = decide(probabilities @ belongs, thresholds)
        return model.classes_[(probabilities * belongs.T[chosen]).argmax(axis=1)]

    probabilities, reasons = model.judge(texts, strongest)
    scores = probabilities @ belongs
    rows = zip(decide(scores, thresholds).tolist(), scores.tolist(), reasons, strict=True)
    return [Verdict(keys[at], dict(zip(keys, row, strict=True)), why) for at, row, why in rows]
