from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from annotation.messages import Message, Refusal
from modeling.methods.blend.folds import inner_folds
from modeling.methods.blend.masks import unmask
from modeling.methods.blend.meaning import Meaning, Placed
from modeling.methods.blend.reasons import weightiest_read
from modeling.methods.blend.weighing import Weighing, learn_thresholds
from modeling.methods.blend.wording import Terms, Wording
from modeling.methods.classifier import REASONS, Classifier, Reason
from modeling.methods.method import missing_extra
from modeling.methods.neural.offers import ENCODER_NEEDS
from modeling.text.analysis import Text, read_together

_BATCH = 250


@dataclass(frozen=True)
class Batch:
    """Some texts as the learners see them, for both their scores and their reasons."""

    written: Sequence[Text]
    unmasked: Sequence[Text]
    terms: list[Terms]
    placed: Placed


class Auto(Classifier):
    """Blends a kernel model on word vectors with two regressions on n-grams, and perhaps an encoder.

    Their weights, the calibration and the thresholds are learnt from training rows held out in turn.
    """

    usual_weights: tuple[float, ...] = (0.15, 0.27, 1.3)
    """In the order of `_scores`."""

    def __init__(self, encoder: str = "", seed: int = 0) -> None:
        self.encoder = encoder
        self.seed = seed

    def prepare(self, texts: Sequence[Text]) -> None:
        if self.encoder:
            # Held, so that the folds need not read its files again.
            self._prepared = self._new_encoder()
            self._prepared.prepare(texts)
        read_together(texts)

    def fit(
        self,
        texts: Sequence[Text],
        labels: Any,
        groups: np.ndarray | None = None,
        progress: Callable[[float], None] = lambda done: None,
    ) -> Self:
        self.classes_, classes = np.unique(labels, return_inverse=True)
        folds = inner_folds([text.original for text in texts], classes, groups)
        held = np.concatenate([np.zeros(0, int), *folds])
        read_together(texts)
        self.wording_ = Wording(texts)
        fast_share = 0.02 if self.encoder else 1
        by_fold = self._fit_learners(
            self._unmask(texts), classes, folds, lambda done: progress(done * fast_share)
        )
        scores = np.array([np.concatenate([np.zeros((0, len(self.classes_))), *each]) for each in by_fold])
        shares = np.bincount(classes) / len(classes)
        self.weighing_ = Weighing(scores, classes[held], self.usual_weights, shares)
        logits = self.weighing_.logits(scores)
        self.held_out_ = len(held)

        self.encoder_ = None
        if self.encoder and folds:
            # One fold is enough for two weights, and each more would cost a whole fit.
            held, others = folds[0], np.setdiff1d(np.arange(len(texts)), folds[0])
            trial = self._new_encoder().fit(
                [texts[row] for row in others], classes[others], lambda done: progress(0.02 + 0.43 * done)
            )
            both = np.array([logits[: len(held)], _logs(trial, [texts[row] for row in held])])
            self.with_encoder_ = Weighing(both, classes[held], (0.5, 0.5), np.ones(len(shares)))
            logits = self.with_encoder_.logits(both)
            self.encoder_ = self._new_encoder().fit(texts, classes, lambda done: progress(0.45 + 0.55 * done))
        self.thresholds_ = learn_thresholds(logits, classes[held])
        return self

    def predict_proba(self, texts: Sequence[Text]) -> np.ndarray:
        found = np.zeros((len(texts), len(self.classes_)))
        for rows, batch in self._batches(texts):
            found[rows] = self._probabilities(batch)
        return found

    def thresholds(self) -> np.ndarray:
        return self.thresholds_

    def explain(self, texts: Sequence[Text], labels: Any) -> list[list[Reason]]:
        return [each for rows, batch in self._batches(texts) for each in self._explain(batch, labels[rows])]

    def judge(
        self, texts: Sequence[Text], choose: Callable[[np.ndarray], Any]
    ) -> tuple[np.ndarray, list[list[Reason]]]:
        found, reasons = np.zeros((len(texts), len(self.classes_))), []
        for rows, batch in self._batches(texts):
            found[rows] = self._probabilities(batch)
            reasons += self._explain(batch, choose(found[rows]))
        return found, reasons

    def report(self, texts: Sequence[Text]) -> dict[str, Any]:
        values: dict[str, Any] = {"items": self.held_out_, **self._influence()}
        if not self.encoder_:
            return {"used": self._description(values).to_json()}
        percent = round(100 * self.with_encoder_.influence[1])
        used = Message(
            "The encoder %(name)s (%(encoder)s%%), blended with the fast learners (%(fast)s%%)",
            {"name": self.encoder, "encoder": percent, "fast": 100 - percent},
        )
        return {"used": used.to_json()}

    def _influence(self) -> dict[str, int]:
        ngrams, bayes, vectors, *context = (100 * self.weighing_.influence).tolist()
        parts = {"ngrams": ngrams, "bayes": bayes, "vectors": vectors, "context": sum(context)}
        return {name: round(part) for name, part in parts.items()}

    def _description(self, values: dict[str, Any]) -> Message:
        return Message(
            "Word vectors and polarity (%(vectors)s%%), n-grams scaled by Naive Bayes (%(bayes)s%%) and by "
            "TF-IDF (%(ngrams)s%%), weighed on %(items)s held-out training items",
            values,
        )

    def _fit_learners(
        self,
        texts: Sequence[Text],
        classes: np.ndarray,
        folds: Sequence[np.ndarray],
        progress: Callable[[float], None],
    ) -> list[list[np.ndarray]]:
        """Returns each learner's scores of each fold."""
        progress(0.1)
        of_wording = self.wording_.fit(texts, classes, folds)
        progress(0.5)
        self.meaning_ = Meaning()
        return [*of_wording, self.meaning_.fit(texts, classes, folds, self.seed)]

    def _batches(self, texts: Sequence[Text]) -> Iterator[tuple[slice, Batch]]:
        for start in range(0, len(texts), _BATCH):
            rows = slice(start, start + _BATCH)
            plain = self._unmask(texts[rows])
            read_together(plain)
            yield rows, Batch(texts[rows], plain, self.wording_.terms(plain), self.meaning_.place(plain))

    def _probabilities(self, batch: Batch) -> np.ndarray:
        has_words = np.array([[bool(text.reading.rows)] for text in batch.unmasked])
        logits = self.weighing_.logits(has_words * np.array(self._scores(batch)))
        if self.encoder_:
            logits = self.with_encoder_.logits([logits, _logs(self.encoder_, batch.written)])
        return softmax(logits, axis=1)

    def _scores(self, batch: Batch) -> list[np.ndarray]:
        return [*self.wording_.scores(batch.terms), self.meaning_.scores(batch.placed)]

    def _explain(self, batch: Batch, labels: Any) -> list[list[Reason]]:
        towards = self.classes_.searchsorted(labels)
        found = self._reasons(batch, towards, self._word_shares(batch, towards))
        if not self.encoder_:
            return found
        pairs = zip(found, self.encoder_.explain(batch.written, towards), strict=True)
        return [_blended(pair, self.with_encoder_.weights) for pair in pairs]

    def _reasons(self, batch: Batch, towards: np.ndarray, shares: np.ndarray) -> list[list[Reason]]:
        return weightiest_read(batch.written, batch.unmasked, shares)

    def _word_shares(self, batch: Batch, towards: np.ndarray) -> np.ndarray:
        """What each word of the readings adds."""
        weights = self.weighing_.weights
        by_letter, by_word = (terms.credit(towards, weights[:2]) for terms in batch.terms)
        lengths = np.fromiter(chain.from_iterable(text.reading.lengths for text in batch.unmasked), int)
        by_word += np.bincount(np.repeat(np.arange(len(lengths)), lengths), by_letter, len(lengths))
        return by_word + weights[2] * self.meaning_.credit(batch.placed, towards)

    def _unmask(self, texts: Sequence[Text]) -> list[Text]:
        return unmask(texts, self.wording_.vocabularies[0], self.wording_.idfs[0])

    def _new_encoder(self) -> Any:
        if missing := missing_extra(ENCODER_NEEDS):
            raise Refusal(missing.template)
        from modeling.methods.neural.encoder import Encoder

        return Encoder(model=self.encoder, seed=self.seed)


def _logs(model: Classifier, texts: Sequence[Text]) -> np.ndarray:
    return np.log(model.predict_proba(texts) + 1e-6)


def _blended(explanations: Sequence[list[Reason]], weights: np.ndarray) -> list[Reason]:
    merged: dict[tuple[int, int], Reason] = {}
    for reasons, weight in zip(explanations, weights.tolist(), strict=True):
        for reason in reasons:
            first = merged.get((reason.start, reason.end), replace(reason, weight=0))
            merged[reason.start, reason.end] = replace(first, weight=first.weight + weight * reason.weight)
    return sorted(merged.values(), key=lambda reason: -reason.weight)[:REASONS]
