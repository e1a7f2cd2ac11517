"""The contract of an attribution method: a classifier of authors that can also compare texts."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy.special import softmax

from modeling.methods.attribution.views import Bag, View
from modeling.methods.classifier import REASONS, Classifier, Reason
from modeling.text.analysis import Text

_MOST_SPANS = 50


@dataclass(frozen=True)
class Evidence:
    view: str
    feature: str
    weight: float
    """How much nearer it brings the text to the author."""
    count: int
    spans: list[tuple[int, int]]
    """Its first places in the text."""


class Attributor(Classifier):
    views: ClassVar[tuple[View, ...]]
    climbs: ClassVar[bool] = False
    """Whether `compare` gives several dissimilarities, which need `weights_`."""

    weights_: np.ndarray
    trials_: list[dict[str, Any]]
    """From `evaluation.trials`: how the ranking fared on held-out texts of several lengths."""

    def __init__(self, length: int = 0, joinings: int = 5, seed: int = 0) -> None:
        self.length = length
        self.joinings = joinings
        self.seed = seed

    @abstractmethod
    def compare(self, texts: Iterable[str]) -> np.ndarray:
        """Dissimilarities × texts × texts. It is given no author."""

    @abstractmethod
    def closeness(self, texts: Sequence[Text]) -> np.ndarray:
        """Texts × `classes_`; larger is closer."""

    @abstractmethod
    def gains(self, text: Text, author: int) -> Iterator[tuple[View, np.ndarray, np.ndarray]]:
        """In each view, keys of the text's n-grams, and how far each speaks for the author."""

    def predict_proba(self, texts: Sequence[Text]) -> np.ndarray:
        """Shares among the known authors, as sharp as the trials of that length bore out."""
        sharpness = np.ones(len(texts))
        if trials := getattr(self, "trials_", None):
            sharpness = np.interp(
                [len(text.original) for text in texts],
                [0, *(trial["length"] for trial in trials)],
                [0, *(trial["sharpness"] for trial in trials)],
            )
        return softmax(self.closeness(texts) * sharpness[:, None], axis=1)

    def evidence(self, text: Text, author: str, most: int) -> list[Evidence]:
        """Weightiest first. Of features that stand in the same places, only one is given."""
        found = []
        for view, keys, gains in self.gains(text, int(self.classes_.searchsorted(author))):
            best = [at for at in np.argsort(-gains, kind="stable")[:most] if gains[at] > 0]
            for at, (name, spans) in zip(best, view.find(text, keys[best].tolist()), strict=True):
                found.append(Evidence(view.name, name, float(gains[at]), len(spans), spans[:_MOST_SPANS]))
        kept: list[Evidence] = []
        for each in sorted(found, key=lambda each: -each.weight):
            if len(kept) < most and not any(_same_places(each, other) for other in kept):
                kept.append(each)
        return kept

    def explain(self, texts: Sequence[Text], labels: Any) -> list[list[Reason]]:
        return [
            [
                Reason(text.original[start:end], start, end, each.weight)
                for each in self.evidence(text, author, REASONS)
                for start, end in each.spans[:1]
            ]
            for text, author in zip(texts, labels, strict=True)
        ]

    def _bags(self, texts: Iterable[str]) -> list[Sequence[Bag]]:
        """By view, then by text. Each text's words are let go once it is counted."""
        return list(zip(*([view.bag(text) for view in self.views] for text in map(Text, texts)), strict=True))


def _same_places(one: Evidence, other: Evidence) -> bool:
    shared = sum(any(a < d and c < b for c, d in other.spans) for a, b in one.spans)
    return shared > len(one.spans) / 2
