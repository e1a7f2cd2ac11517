"""How well a fitted attribution model names the author of one new text, by the text's length."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import log_softmax

from modeling.methods.attribution.attributor import Attributor
from modeling.methods.attribution.joining import Work, by_author, join
from modeling.text.analysis import Text

LENGTHS = (100, 300, 1000, 3000, 10_000)
_FEWEST, _MOST = 10, 200
_HELD_OUT = 5


def hold_out(works: Sequence[Work], seed: int) -> tuple[list[Work], list[Work]]:
    """The works to learn from, and a fifth of each author's to try. An only work is learnt from."""
    random = np.random.default_rng(seed)
    kept: list[Work] = []
    held: list[Work] = []
    for own in by_author(works).values():
        shuffled = [own[at] for at in random.permutation(len(own))]
        count = -(-len(own) // _HELD_OUT) if len(own) > 1 else 0
        held += shuffled[:count]
        kept += shuffled[count:]
    return kept, held


def try_lengths(model: Attributor, held: Sequence[Work], seed: int) -> list[dict[str, Any]]:
    """For each length with enough texts: how often the author came first, and among the first three."""
    known, trials = set(model.classes_.tolist()), []
    for length in LENGTHS if len(known) > 1 else ():
        texts = join([work for work in held if work.author in known], length, [seed])
        texts = [texts[at] for at in np.random.default_rng(seed).permutation(len(texts))[:_MOST]]
        if len(texts) < _FEWEST:
            break
        closeness = model.closeness([Text(text.text) for text in texts])
        truth = np.array([text.author for text in texts])[:, None] == model.classes_
        place = (closeness >= closeness[truth][:, None]).sum(axis=1)
        trials.append(
            {
                "length": length,
                "texts": len(texts),
                "candidates": len(known),
                "first": float((place == 1).mean()),
                "top_three": float((place <= 3).mean()),
                "sharpness": _sharpness(closeness, truth),
            }
        )
    return trials


def _sharpness(closeness: np.ndarray, truth: np.ndarray) -> float:
    """The factor whose softmax has the least log loss. As in Platt's, few texts cannot give certainty."""
    doubt = 1 / (len(truth) + 2)
    targets = np.where(truth, 1 - doubt, doubt / (truth.shape[1] - 1))
    factors = np.geomspace(0.01, 30, 80) / (closeness.std(axis=1).mean() + 1e-9)
    return float(max(factors, key=lambda factor: (targets * log_softmax(closeness * factor, axis=1)).sum()))
