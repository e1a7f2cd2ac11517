"""The rows that `auto` holds out from its learners, to see how far each can be trusted."""

from collections.abc import Sequence

import numpy as np

_FOLDS = 5
_ENOUGH_ROWS = 3000
_LONGEST_RUN = 20


def inner_folds(texts: Sequence[str], classes: np.ndarray, groups: np.ndarray | None) -> list[np.ndarray]:
    """Up to five, and fewer once they hold enough rows. Each leaves every class to learn from.

    Groups stay whole. When there are many, they are dealt in alphabetical runs, so that texts which begin
    alike, and may be near copies, stay together too. When there are few, they are dealt class by class.
    """
    if groups is None or len(np.unique(groups)) < _FOLDS:
        groups = np.arange(len(texts))
    _, firsts, group_of = np.unique(groups, return_index=True, return_inverse=True)
    run = int(np.clip(len(firsts) // 250, 1, _LONGEST_RUN))
    keys = [(classes[row] if run == 1 else 0, texts[row]) for row in firsts]
    ranks = np.argsort(sorted(range(len(keys)), key=keys.__getitem__))
    fold_of = (ranks // run % _FOLDS)[group_of]
    folds: list[np.ndarray] = []
    for fold in range(_FOLDS):
        rows = np.flatnonzero((fold_of == fold) & np.isin(classes, classes[fold_of != fold]))
        if len(rows) and sum(map(len, folds)) < _ENOUGH_ROWS:
            folds.append(rows)
    return folds
