from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from annotation.messages import Message
from modeling.methods import context_view
from modeling.methods.classifier import REASONS, Reason, weightiest_words
from modeling.methods.cues import CueReader
from modeling.methods.linear import Linear
from modeling.text.analysis import Text


class InContext(Linear):
    """`auto` for sentences: `linear` with its defaults, and `context_view` as one more view."""

    def __init__(self, seed: int = 0, rules: str = "") -> None:
        super().__init__(seed=seed)
        self.rules = rules

    def prepare(self, texts: Sequence[Text]) -> None:
        reader = CueReader.of(self.rules)
        reader.hits(texts)
        reader.polarity(texts)

    def fit(self, texts: Sequence[Text], labels: Any) -> Self:
        reader = CueReader.of(self.rules)
        self.neighbour_vocabulary_, self.neighbour_idf_ = context_view.learn_neighbours(texts, reader)
        (self.context_weights_,) = self._fit_with(texts, labels, [self._context(texts)])
        return self

    def predict_proba(self, texts: Sequence[Text]) -> np.ndarray:
        return softmax(self._logits(texts) + self._context(texts) @ self.context_weights_, axis=1)

    def explain(self, texts: Sequence[Text], labels: Any) -> list[list[Reason]]:
        reader = CueReader.of(self.rules)
        weights = [self.context_weights_[:, column] for column in self.classes_.searchsorted(labels)]
        shares = self._word_shares(texts, labels) + context_view.word_shares(texts, reader, weights)
        explanations = []
        for words, hits, label in zip(
            weightiest_words(texts, shares),
            context_view.hit_reasons(texts, reader, weights),
            labels,
            strict=True,
        ):
            # A pattern names a kind of sarcasm, which would be no reason for any other label.
            reasons = [*words, *(hits if label == "sarcasm" else [])]
            explanations.append(sorted(reasons, key=lambda reason: -reason.weight)[:REASONS])
        return explanations

    def report(self, texts: Sequence[Text]) -> dict[str, Any]:
        used = Message(
            "linear, with the hits of %(patterns)s sarcasm patterns, the polarity of each sentence and its "
            "neighbours, and the neighbours' words",
            {"patterns": len(CueReader.of(self.rules).patterns)},
        )
        return {"used": used.to_json()}

    def _context(self, texts: Sequence[Text]) -> Any:
        reader = CueReader.of(self.rules)
        return context_view.matrix(texts, reader, self.neighbour_vocabulary_, self.neighbour_idf_)
