"""The filters on offer. Equations are those of Deng, Otsuka and Ito (2013)."""

import numpy as np

from modeling.methods.bayes import formulas
from modeling.methods.bayes.base import Filter
from modeling.methods.bayes.formulas import Sides
from modeling.methods.bayes.index import Tally


class Graham(Filter):
    """Paul Graham's filter, as equations 10 and 11 give it. A word counts once in a post."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def _weigh(self, sides: Sides) -> np.ndarray:
        return formulas.most_extreme(formulas.graham(sides), sides)


class Robinson(Filter):
    """Gary Robinson's filter: geometric means over all the words, with rare ones drawn towards even."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def _weigh(self, sides: Sides) -> np.ndarray:
        return formulas.robinson(sides)


class Cooccurrence(Filter):
    """Equations 14 and 15 for every pair or triple of words, joined by equation 8 (`bayes`) or 11 (`graham`).

    The tuned decision point stands in for the prior of equation 8. A text with no known combination is judged
    by smaller ones.
    """

    def __init__(self, words: int = 2, combine: str = "bayes", seed: int = 0) -> None:
        self.words = words
        self.combine = combine
        self.seed = seed

    def _weigh(self, sides: Sides) -> np.ndarray:
        weights = formulas.smoothed(sides)
        return formulas.most_extreme(weights, sides) if self.combine == "graham" else weights

    def _scale(self, tally: Tally) -> float:
        return 1 if self.combine == "graham" else max(len(tally.numbers), 1) ** 0.5
