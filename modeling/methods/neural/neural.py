"""What the neural methods share: texts with no words, and reasons."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.special import logsumexp, softmax

from modeling.methods.classifier import REASONS, Classifier, Reason, weightiest_words
from modeling.text.analysis import Text

Progress = Callable[[float], None]
_EVERY_WORD = 16


def unwatched(done: float) -> None:
    """The progress of a fit that nobody follows."""


def part(progress: Progress, start: float, end: float) -> Progress:
    return lambda done: progress(start + done * (end - start))


class Neural(Classifier):
    """Attributes that start with an underscore are rebuilt on first use, and never stored."""

    def predict_proba(self, texts: Sequence[Text]) -> np.ndarray:
        return softmax(self._logits_or_zeros(texts), axis=1)

    def explain(self, texts: Sequence[Text], labels: Any) -> list[list[Reason]]:
        """A reason's weight is how far the log-odds fall without that word.

        Trying every word takes quadratic time, so in a longer text only the most salient few are tried.
        """
        return list(map(self._reasons, texts, self.classes_.searchsorted(labels)))

    @abstractmethod
    def _logits(self, texts: Sequence[Text]) -> np.ndarray:
        """There is at least one text, and each has words."""

    @abstractmethod
    def _salience(self, text: Text, towards: int) -> np.ndarray:
        """For each word, a cheap guess at how much it matters to that class."""

    def _examples(self, texts: Sequence[Text], labels: Any) -> tuple[list[Text], np.ndarray]:
        """Sets `classes_`, and returns the texts that have words, with their classes."""
        self.classes_, classes = np.unique(labels, return_inverse=True)
        rows = _with_words(texts)
        return [texts[row] for row in rows], classes[rows]

    def _logits_or_zeros(self, texts: Sequence[Text]) -> np.ndarray:
        logits = np.zeros((len(texts), len(self.classes_)))
        if rows := _with_words(texts):
            logits[rows] = self._logits([texts[row] for row in rows])
        return logits

    def _reasons(self, text: Text, towards: int) -> list[Reason]:
        if not text.words:
            return []
        if len(text.words) <= _EVERY_WORD:
            firsts = {
                word.surface: span for word, span in zip(text.words[::-1], text.spans[::-1], strict=True)
            }
            tried = [Reason(surface, start, end, 0) for surface, (start, end) in firsts.items()]
        else:
            (tried,) = weightiest_words([text], self._salience(text, towards))
        logits = self._logits_or_zeros([text, *(_without(text, reason.text) for reason in tried)])
        odds = logits[:, towards] - logsumexp(np.delete(logits, towards, axis=1), axis=1)
        falls = sorted(zip((odds[0] - odds[1:]).tolist(), tried, strict=True), key=lambda pair: -pair[0])
        return [Reason(word.text, word.start, word.end, fall) for fall, word in falls[:REASONS] if fall > 0]


def _with_words(texts: Sequence[Text]) -> list[int]:
    return [row for row, text in enumerate(texts) if text.words]


def _without(text: Text, surface: str) -> Text:
    kept, start = [], 0
    for word, span in zip(text.words, text.spans, strict=True):
        if word.surface == surface:
            kept.append(text.original[start : span[0]])
            start = span[1]
    return Text("".join(kept) + text.original[start:])
