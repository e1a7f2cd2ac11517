from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.preprocessing import normalize

from modeling.methods.neural.neural import Neural, Progress, part, unwatched
from modeling.methods.neural.paragraphs import Paragraphs, vocabulary
from modeling.text.analysis import Text


class OnParagraphs(Neural):
    """A classifier on the texts' paragraph vectors of each size, whitened and of length 1.

    Without whitening, a few directions that follow the commonest words would decide every cosine.
    """

    sizes: ClassVar[tuple[int, ...]]

    def __init__(self, epochs: int = 5, seed: int = 0) -> None:
        self.epochs = epochs
        self.seed = seed

    def fit(
        self,
        texts: Sequence[Text],
        labels: Any,
        progress: Progress = unwatched,
        unlabelled: Sequence[Text] = (),
    ) -> Self:
        texts, classes = self._examples(texts, labels)
        self.paragraphs_: list[dict[str, Any]] = []
        if not texts:
            return self
        everything, views = [*texts, *unlabelled], []
        words, self._models = vocabulary(everything), []
        for number, size in enumerate(self.sizes):
            mine = part(part(progress, 0, 0.9), number / len(self.sizes), (number + 1) / len(self.sizes))
            model = Paragraphs.learn(everything, words, size, self.epochs, self.seed, part(mine, 0, 0.5))
            # Inferred afresh, so that they are like the vectors of new texts.
            found = model.infer(texts, part(mine, 0.5, 1))
            model.stored |= _whitening(normalize(found))
            views.append(_whitened(model, found))
            self._models.append(model)
            self.paragraphs_.append(model.stored)
        self._fit_on(views, classes, part(progress, 0.9, 1))
        progress(1)
        return self

    @abstractmethod
    def _fit_on(self, views: list[np.ndarray], classes: np.ndarray, progress: Progress) -> None: ...

    @abstractmethod
    def _logits_on(self, views: list[np.ndarray]) -> np.ndarray: ...

    @cached_property
    def _models(self) -> list[Paragraphs]:
        return list(map(Paragraphs, self.paragraphs_))

    def _logits(self, texts: Sequence[Text]) -> np.ndarray:
        return self._judge([model.infer(texts, unwatched) for model in self._models], len(texts))

    def _salience(self, text: Text, towards: int) -> np.ndarray:
        logits = self._judge([model.pulls(text) for model in self._models], len(text.words))
        return logits[:, towards] - logits.mean(axis=1)

    def _judge(self, found: list[np.ndarray], rows: int) -> np.ndarray:
        """A vector of zeros speaks for no label."""
        if not found:
            return np.zeros((rows, len(self.classes_)))
        return self._logits_on(list(map(_whitened, self._models, found))) * found[0].any(
            axis=1, keepdims=True
        )


def _whitening(found: np.ndarray) -> dict[str, np.ndarray]:
    centre = found.mean(axis=0)
    spreads, axes = np.linalg.eigh((found - centre).T @ (found - centre) / len(found))
    # Shrunk by the mean spread, since a few texts leave most directions empty.
    return {"centre": centre, "whitening": axes / np.sqrt(spreads.clip(0) + spreads.mean() + 1e-9)}


def _whitened(model: Paragraphs, found: np.ndarray) -> np.ndarray:
    return normalize((normalize(found) - model.stored["centre"]) @ model.stored["whitening"])
