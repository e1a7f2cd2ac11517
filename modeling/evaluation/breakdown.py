"""A sarcasm run's figures by kind and by pattern, each of which is an array of item ids."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from modeling.evaluation.bootstrap import Resamples, interval
from modeling.evaluation.predictions import Predictions

# Resampling one sentence gives an interval with no width, which reads as certainty.
FEWEST_FOR_INTERVAL = 10


def _shares_within(
    rows: Predictions, counted: np.ndarray, subsets: Iterable[np.ndarray], seed: int
) -> list[dict[str, Any]]:
    """For each subset of item ids: how many of `rows` it has, and the share of those that are `counted`."""
    resamples = Resamples.draw(rows.groups, seed)
    shares = []
    for ids in subsets:
        inside = np.isin(rows.item_ids, ids)
        tested, right = int(inside.sum()), int(counted[inside].sum())
        drawn = resamples.count(counted.astype(np.intp), 2, where=inside)
        with np.errstate(invalid="ignore"):
            spread = interval(drawn[:, 1] / drawn.sum(axis=1)) if tested >= FEWEST_FOR_INTERVAL else None
        shares.append(
            {
                "tested": tested,
                "right": right,
                "share": right / tested if tested else None,
                "interval": spread,
            }
        )
    return shares


def precision_by_pattern(
    rows: Predictions, sarcasm: int, hits: Mapping[str, np.ndarray], seed: int
) -> dict[str, dict[str, Any]]:
    return dict(zip(hits, _shares_within(rows, rows.truth == sarcasm, hits.values(), seed), strict=True))


def recall_by_kind(
    rows: Predictions, sarcasm: int, kinds: Mapping[str, np.ndarray], seed: int
) -> dict[str, dict[str, Any]]:
    """A sentence is found when it is predicted as sarcasm, whichever kind of pattern matched it."""
    return dict(
        zip(kinds, _shares_within(rows, rows.predicted == sarcasm, kinds.values(), seed), strict=True)
    )
