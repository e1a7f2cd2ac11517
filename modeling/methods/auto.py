from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from annotation.messages import Message
from modeling.methods.classifier import Classifier, Reason
from modeling.methods.linear import Linear
from modeling.text.analysis import Text


class Auto(Classifier):
    """The method for those who do not want to choose: `linear`, with its defaults."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, texts: Sequence[Text], labels: Any) -> Self:
        self.chosen_ = Linear(seed=self.seed).fit(texts, labels)
        self.classes_ = self.chosen_.classes_
        return self

    def predict_proba(self, texts: Sequence[Text]) -> np.ndarray:
        return self.chosen_.predict_proba(texts)

    def explain(self, texts: Sequence[Text], labels: Any) -> list[list[Reason]]:
        return self.chosen_.explain(texts, labels)

    def report(self, texts: Sequence[Text]) -> dict[str, Any]:
        return {"used": Message("linear, with its defaults").to_json()}
