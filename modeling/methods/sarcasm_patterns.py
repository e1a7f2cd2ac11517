from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import expit

from modeling.methods.classifier import REASONS, Classifier, Reason
from modeling.methods.cues import CueReader
from modeling.text.analysis import Text

_WITHOUT_HIT = np.log(0.25)


class SarcasmPatterns(Classifier):
    """The syntactic patterns of Isono, Matsuyoshi and Fukumoto (2013, section 4): any hit means sarcasm.

    It learns nothing, and never answers slander. The paper gives only yes or no. So that a threshold can ask
    for more, the odds here are 2n to 1 when n patterns match, and 1 to 4 when none does.
    """

    def __init__(self, seed: int = 0, rules: str = "") -> None:
        self.seed = seed
        self.rules = rules

    def prepare(self, texts: Sequence[Text]) -> None:
        CueReader.of(self.rules).hits(texts)

    def fit(self, texts: Sequence[Text], labels: Any) -> Self:
        self.classes_ = np.array(["none", "sarcasm"])
        return self

    def predict_proba(self, texts: Sequence[Text]) -> np.ndarray:
        sarcasm = expit([_log_odds(len(hits)) for hits in CueReader.of(self.rules).hits(texts)])
        return np.column_stack([1 - sarcasm, sarcasm])

    def explain(self, texts: Sequence[Text], labels: Any) -> list[list[Reason]]:
        return [
            [hit.reason(text, (_log_odds(len(hits)) - _WITHOUT_HIT) / len(hits)) for hit in hits[:REASONS]]
            if label == "sarcasm"
            else []
            for text, hits, label in zip(texts, CueReader.of(self.rules).hits(texts), labels, strict=True)
        ]


def _log_odds(hits: int) -> float:
    return float(np.log(2 * hits) if hits else _WITHOUT_HIT)
