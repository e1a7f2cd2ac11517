"""What cohort scoring learns from the training authors, and the measures that it takes of a case."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from modeling.evaluation.cases import Author, Case
from modeling.methods.verification import likeness
from modeling.methods.verification.background import Background
from modeling.methods.verification.indexed import Indexed, runs
from modeling.methods.verification.presence import Presence
from modeling.methods.verification.space import Placed, Space
from modeling.methods.verification.views import WORDS
from modeling.methods.verification.vocabulary import Vocabulary

# The cohort's limits. Its texts are set against each other, so these keep a fit's cost from growing.
AUTHORS, TEXTS, TEXTS_EACH = 160, 2500, 30
STYLE_MEASURES = likeness.COSINES + 2


@dataclass(frozen=True, eq=False)
class Comparer:
    """The first view is the masked one. One space has it alone, and another has all the views."""

    vocabularies: list[Vocabulary]
    backgrounds: list[Background]
    presences: list[Presence]
    spaces: list[Space]

    @classmethod
    def learn(cls, views: Sequence[str], authors: Sequence[Author]) -> Self:
        authors = [own[:TEXTS_EACH] for own in authors[:AUTHORS]]
        authors = authors[: np.searchsorted(np.cumsum([len(own) for own in authors]), TEXTS, side="right")]
        texts, sizes = [text for own in authors for text in own], np.array([len(own) for own in authors])
        learnt = cls([], [], [], [])
        total = np.zeros((len(texts), len(texts)), np.float32)
        for number, view in enumerate(views, 1):
            vocabulary = Vocabulary.learn(view, texts, runs(sizes))
            vectors = vocabulary.vectors(texts)
            background = Background.of(vectors, runs(sizes).mean(axis=0) @ vectors)
            total += background.among(vectors)
            learnt.vocabularies.append(vocabulary)
            learnt.backgrounds.append(background)
            if view != WORDS:
                learnt.presences.append(Presence.learn(vocabulary.prior, vectors.sign(), sizes))
            if number in (1, len(views)):
                learnt.spaces.append(Space.learn(total / number, sizes))
        return learnt

    @classmethod
    def from_plain(cls, plain: list[list[dict[str, Any]]]) -> Self:
        kinds = Vocabulary, Background, Presence, Space
        return cls(*([kind(**each) for each in own] for kind, own in zip(kinds, plain, strict=True)))

    def to_plain(self) -> list[list[dict[str, Any]]]:
        return [[vars(each) for each in own] for own in vars(self).values()]

    def compare(self, cases: Indexed) -> "Comparison":
        vectors = [each.vectors(cases.texts) for each in self.vocabularies]
        products = [each.products(own) for each, own in zip(self.backgrounds, vectors, strict=True)]
        spaces = zip(self.spaces, (products[0], np.mean(products, axis=0)), strict=False)
        return Comparison(self, cases, vectors, [space.place(own) for space, own in spaces])

    def measure(self, cases: Sequence[Case]) -> np.ndarray:
        return np.vstack([self.compare(block).measures() for block in likeness.blocks(cases)])


@dataclass(frozen=True, eq=False)
class Comparison:
    """Some cases' texts, as a vector in each view and a place in each space."""

    comparer: Comparer
    cases: Indexed
    vectors: list[csr_array]
    placed: list[Placed]

    def measures(self) -> np.ndarray:
        """Cases × measures, of which the first `STYLE_MEASURES` rest on the masked view alone."""
        measures = []
        # The masked view's presence goes with its own space, and that of the characters with the other.
        for placed, presence, has in zip(self.placed, self.comparer.presences, self.vectors, strict=False):
            nearest = likeness.nearest_authors(placed, self.cases)
            measures.append(likeness.by_cosine(placed, self.cases, nearest))
            measures.append(likeness.by_presence(*presence.ratios(has.sign(), self.cases), nearest))
        return np.hstack(measures)

    def terms(self) -> list[np.ndarray]:
        """Of a single case: for each view, what each of the questioned text's columns adds to the cosine."""
        placed, references = self.placed[-1], self.cases.references.toarray()[0]
        author = likeness.nearest_authors(placed, self.cases)[0]
        damping, lengths = placed.damping(without=author)
        squared = references @ placed.cosines(np.arange(len(references)), author)[0] @ references
        shares = references / lengths / (np.sqrt(squared.clip(1e-6)) * lengths[0] * len(self.vectors))
        return [
            (own[[0]].toarray()[0] - background.centre)
            * (shares @ own - background.combine(shares @ damping))
            for own, background in zip(self.vectors, self.comparer.backgrounds, strict=True)
        ]
