"""The filters' formulas, for one label against the rest. Equations are those of Deng, Otsuka and Ito (2013).

Each gives a weight for every word or combination, and the weights add up to the log-odds of the label.
Adding logarithms does what the paper needs BigDecimal for.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

DECIDING = 15
_ONE_SIDED = 0.99


@dataclass(frozen=True)
class Sides:
    own: np.ndarray
    """For each word or combination that was seen, the posts with the label that hold it."""
    rest: np.ndarray
    """The other posts that hold it."""
    own_posts: int
    rest_posts: int
    possible: int
    """The number of the text's words or combinations, seen or not."""

    @property
    def rates(self) -> tuple[np.ndarray, np.ndarray]:
        return self.own / max(self.own_posts, 1), self.rest / max(self.rest_posts, 1)


def graham(sides: Sides) -> np.ndarray:
    """Equation 10: p = own rate ÷ (own rate + 2 × rest rate), or .99 or .01 if a side never has the word."""
    own, rest = sides.rates
    return logit(np.where(rest == 0, _ONE_SIDED, np.where(own == 0, 1 - _ONE_SIDED, own / (own + 2 * rest))))


def smoothed(sides: Sides) -> np.ndarray:
    """Equations 14 and 15, with the two added posts shared in proportion to the sides' sizes.

    The paper adds one to each. That is the same for equal sides, but otherwise makes everything unseen
    speak for the smaller one.
    """
    own, rest = sides.rates
    added = 2 / max(sides.own_posts + sides.rest_posts, 1)
    return np.log((own + added) / (rest + added))


def most_extreme(weights: np.ndarray, sides: Sides) -> np.ndarray:
    """Equation 11: only the 15 furthest from even count.

    Among equals the commoner come first, and those that still tie share the places that are left.
    """
    shares, tied, left = np.zeros(len(weights)), np.arange(len(weights)), DECIDING
    for measure in (np.abs(weights).round(9), sides.own + sides.rest):
        if len(tied) > left:
            values = measure[tied]
            last = np.partition(values, -left)[-left]
            shares[tied[values > last]] = 1
            left -= int((values > last).sum())
            tied = tied[values == last]
    shares[tied] = left / max(len(tied), left)
    return weights * shares


def robinson(sides: Sides) -> np.ndarray:
    """f = (0.5 + np) ÷ (1 + n) for a word in n posts; P = 1 − ∏(1 − f)^(1/m), Q = 1 − ∏f^(1/m); odds P ÷ Q.

    The log-odds are not a sum, so they are shared out in proportion to those of each f.
    """
    own, rest = sides.rates
    seen = sides.own + sides.rest
    f = (0.5 + seen * own / (own + rest)) / (1 + seen)
    unseen = (sides.possible - len(f)) * np.log(0.5)
    p, q = (-np.expm1((np.log(side).sum() + unseen) / sides.possible) for side in (1 - f, f))
    weights = logit(f)
    total = weights.sum()
    # The second is the limit of the first where the words cancel out.
    return weights * (np.log(p / q) / total if abs(total) > 1e-9 else (1 - p) / p / sides.possible)
