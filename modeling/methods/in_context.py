from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from annotation.messages import Message
from modeling.methods import context_view
from modeling.methods.auto import Auto, Batch
from modeling.methods.blend.wording import Regression
from modeling.methods.classifier import REASONS, Reason
from modeling.methods.cues import CueReader
from modeling.text.analysis import Text

_C = 1


class InContext(Auto):
    """`auto` for sentences, with one more learner: a regression on `context_view`."""

    usual_weights = (*Auto.usual_weights, 0.6)

    def __init__(self, encoder: str = "", seed: int = 0, rules: str = "") -> None:
        super().__init__(encoder, seed)
        self.rules = rules

    def prepare(self, texts: Sequence[Text]) -> None:
        super().prepare(texts)
        reader = CueReader.of(self.rules)
        reader.hits(texts)
        reader.polarity(texts)

    def _fit_learners(
        self,
        texts: Sequence[Text],
        classes: np.ndarray,
        folds: Sequence[np.ndarray],
        progress: Callable[[float], None],
    ) -> list[list[np.ndarray]]:
        reader = CueReader.of(self.rules)
        self.neighbour_vocabulary_, self.neighbour_idf_ = context_view.learn_neighbours(texts, reader)
        self.context_ = Regression(_C)
        of_context = self.context_.fit(self._context(texts), classes, folds)
        return [*super()._fit_learners(texts, classes, folds, progress), of_context]

    def _scores(self, batch: Batch) -> list[np.ndarray]:
        return [*super()._scores(batch), self.context_.scores(self._context(batch.unmasked))]

    def _reasons(self, batch: Batch, towards: np.ndarray, shares: np.ndarray) -> list[list[Reason]]:
        reader = CueReader.of(self.rules)
        by_class = self.weighing_.weights[-1] * self.context_.weights.T
        weights = [by_class[column] for column in towards]
        shares = shares + context_view.word_shares(batch.unmasked, reader, weights)
        explanations = []
        for text, words, hits, label in zip(
            batch.written,
            super()._reasons(batch, towards, shares),
            context_view.hit_reasons(batch.unmasked, reader, weights),
            self.classes_[towards],
            strict=True,
        ):
            # A pattern names a kind of sarcasm, which would be no reason for any other label.
            shown = hits if label == "sarcasm" else []
            reasons = [*words, *(replace(hit, text=text.original[hit.start : hit.end]) for hit in shown)]
            explanations.append(sorted(reasons, key=lambda reason: -reason.weight)[:REASONS])
        return explanations

    def _description(self, values: dict[str, Any]) -> Message:
        return Message(
            "Word vectors and polarity (%(vectors)s%%), n-grams scaled by Naive Bayes (%(bayes)s%%) and by "
            "TF-IDF (%(ngrams)s%%), and %(patterns)s sarcasm patterns with the neighbouring sentences "
            "(%(context)s%%), weighed on %(items)s held-out training items",
            values | {"patterns": len(CueReader.of(self.rules).patterns)},
        )

    def _context(self, texts: Sequence[Text]) -> Any:
        reader = CueReader.of(self.rules)
        return context_view.matrix(texts, reader, self.neighbour_vocabulary_, self.neighbour_idf_)
