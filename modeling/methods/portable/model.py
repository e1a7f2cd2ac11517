"""Scoring with a model file's own labels and thresholds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import overload

import numpy as np

from annotation.formats.sentences import sentence_spans
from modeling.methods.classifier import Classifier, Reason
from modeling.methods.portable.card import Card
from modeling.methods.verdicts import Verdict, verdicts
from modeling.text.analysis import Text

_BATCH = 1000


@dataclass(frozen=True)
class Sentence:
    text: str
    start: int
    end: int
    """With `start`, its place in the post, in code points. Its reasons are placed in the post too."""
    label: str
    scores: dict[str, float]
    reasons: list[Reason]


@dataclass(frozen=True)
class Result:
    label: str
    scores: dict[str, float]
    reasons: list[Reason]
    sentences: list[Sentence] = field(default_factory=list)
    """Only from a sentence model. The post then takes its answer from the sentence nearest to abuse."""


@dataclass(frozen=True)
class Model:
    card: Card
    classifier: Classifier

    def __repr__(self) -> str:
        return f"<Miwake model {self.card.method}: {', '.join(self.labels)}>"

    @property
    def labels(self) -> list[str]:
        return [label.key for label in self.card.labels]

    @property
    def thresholds(self) -> list[float]:
        return [label.threshold for label in self.card.labels]

    @overload
    def score(self, posts: str) -> Result: ...  # type: ignore[overload-overlap]

    @overload
    def score(self, posts: Iterable[str]) -> list[Result]: ...

    def score(self, posts: str | Iterable[str]) -> Result | list[Result]:
        """One post gives one result, and any other iterable of posts gives a list."""
        if isinstance(posts, str):
            return self.score([posts])[0]
        posts = list(posts)
        for number, post in enumerate(posts):
            if not isinstance(post, str):
                raise TypeError(f"Post {number} is of the type {type(post).__name__}, not str.")
        score = self._by_sentence if self.card.item_kind == "sentence" else self._whole
        return [
            each for start in range(0, len(posts), _BATCH) for each in score(posts[start : start + _BATCH])
        ]

    def _whole(self, posts: Sequence[str]) -> list[Result]:
        return [Result(**vars(verdict)) for verdict in self._judge(list(map(Text, posts)))]

    def _by_sentence(self, posts: Sequence[str]) -> list[Result]:
        cuts = [sentence_spans(post) or [(0, len(post))] for post in posts]
        texts = [
            text
            for post, spans in zip(posts, cuts, strict=True)
            for own in [[post[start:end] for start, end in spans]]
            for text in map(Text, own, ["", *own], [*own[1:], ""])
        ]
        judged, results = zip(texts, self._judge(texts), strict=True), []
        for spans in cuts:
            sentences = [_placed(*span, *each) for span, each in zip(spans, judged, strict=False)]
            worst = max(sentences, key=self._abuse)
            results.append(Result(worst.label, worst.scores, worst.reasons, sentences))
        return results

    def _abuse(self, sentence: Sentence) -> tuple[bool, float]:
        keys = [label.key for label in self.card.labels if label.harmful]
        return sentence.label in keys, sum(sentence.scores[key] for key in keys)

    def _judge(self, texts: Sequence[Text]) -> list[Verdict]:
        classes = self.classifier.classes_
        belongs = np.array([[key in label.answers for label in self.card.labels] for key in classes])
        return verdicts(self.classifier, texts, self.labels, belongs, self.thresholds)


def _placed(start: int, end: int, text: Text, verdict: Verdict) -> Sentence:
    return Sentence(text.original, start, end, verdict.label, verdict.scores, verdict.reasons_from(start))
