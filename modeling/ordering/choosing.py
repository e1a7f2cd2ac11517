"""What is worth labelling, and in which order. The job and the benchmark share this; it needs no database.

A unit is what the queue hands out in one piece: an item, or a post with all its sentences.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from annotation.folding import fold

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

ONE_IN = 5
# Variety is sought among this many of the least certain.
CONSIDERED = 2000
READ_CHARACTERS = 300
_TEST_TURN = 2


def uncertainty(scores: np.ndarray, thresholds: ArrayLike) -> np.ndarray:
    """The runner-up's score over the winner's, each divided by its threshold: 1 where the answer flips."""
    weighed = np.sort(scores / np.asarray(thresholds, float), axis=1)
    return weighed[:, -2] / weighed[:, -1] if weighed.shape[1] > 1 else np.zeros(len(scores))


def best_first(worth: Mapping[int, float]) -> list[int]:
    return sorted(worth, key=lambda unit: (-worth[unit], unit))


def character_grams(texts: Iterable[str]) -> "csr_matrix":
    # Here, because a project without a model has no use for its 100 MB.
    from sklearn.feature_extraction.text import HashingVectorizer

    grams = HashingVectorizer(
        analyzer="char", ngram_range=(1, 3), alternate_sign=False, binary=True, norm=None
    )
    return grams.transform(fold(text[:READ_CHARACTERS]) for text in texts)


def varied(worth: Mapping[int, float], texts: Mapping[int, str]) -> Iterator[int]:
    """The units of `texts`, best first, each marked down by its likeness to the closest one before it."""
    from sklearn.feature_extraction.text import TfidfTransformer

    units = best_first({unit: worth[unit] for unit in texts})
    if not units:
        return
    vectors = TfidfTransformer().fit_transform(character_grams([texts[unit] for unit in units]))
    by_gram = vectors.T.tocsr()
    values, closest = np.array([worth[unit] for unit in units]), np.zeros(len(units))
    taken = np.zeros(len(units), bool)
    for _ in units:
        row = int(np.where(taken, -1, values * (1 - closest)).argmax())
        yield units[row]
        taken[row] = True
        np.maximum(closest, (vectors[row] @ by_gram).toarray()[0], out=closest)


def lottery(batches: Iterable[Sequence[int]], count: int, random: np.random.Generator) -> list[int]:
    """The start of a uniform shuffle of the units, in flat memory. A unit that comes twice counts once."""
    salt, kept = random.integers(2**63, dtype=np.uint64), np.zeros(0, np.uint64)
    for batch in batches:
        kept = np.union1d(kept, np.array(batch, np.uint64))
        # SplitMix64, so that a unit gets the same ticket in whichever batch it comes.
        tickets = (kept + salt) * np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            tickets = (tickets ^ tickets >> np.uint64(shift)) * np.uint64(factor)
        kept = kept[np.argsort(tickets ^ tickets >> np.uint64(31))[:count]]
    return kept.tolist()


@dataclass
class Deal:
    why: dict[int, str] = field(default_factory=dict)
    """The head of the queue, in order: "model", "random" or "test"."""
    drawn_with: dict[int, int] = field(default_factory=dict)
    """The random sample's new units, each with the random unit of the turn in which it was drawn."""


def deal(
    size: int, chosen: Iterable[int], shuffled: Iterable[int], tests: Iterable[int], earlier: Iterable[int]
) -> Deal:
    """Every fifth turn is the lottery's. A test set has a turn too, and the model's choice has the others.

    The model takes the hard and the rare out of the pool, so a draw from what it leaves is no fair sample.
    `shuffled` therefore includes the units that were picked `earlier`. One that comes up joins the sample
    with the label that it has, and the turn passes to the next.
    """
    dealt, placed, lots = Deal(), set(earlier), iter(shuffled)
    model, test = ((unit for unit in units if unit not in placed) for units in (chosen, tests))
    for turn in range(size):
        unit, why = None, "random"
        if turn % ONE_IN == _TEST_TURN:
            unit, why = next(test, None), "test"
        if unit is None and turn % ONE_IN != ONE_IN - 1:
            unit, why = next(model, None), "model"
        if unit is None:
            passed = []
            for lot in lots:
                passed.append(lot)
                if lot not in placed:
                    break
            else:
                break
            unit, why = lot, "random"
            dealt.drawn_with |= dict.fromkeys(passed, unit)
        placed.add(unit)
        dealt.why[unit] = why
    return dealt
