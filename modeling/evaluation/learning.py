"""The learning curve: macro F1 on the same held-out rows, as the training labels double."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from annotation.messages import Message, Refusal
from modeling.evaluation.bootstrap import Resamples, interval
from modeling.evaluation.enough import FOLDS
from modeling.evaluation.experiment import Progress, by_content, fit_fold
from modeling.evaluation.metrics import confusion, rates
from modeling.evaluation.splits import Example, Fold, Split, split
from modeling.methods.classifier import Classifier
from modeling.text.analysis import Text

SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
_BATCH = 250


def learning_curve(
    estimator: Classifier,
    examples: Iterable[Example],
    seed: int = 0,
    progress: Progress = lambda done, step: None,
    unlabelled: Sequence[Text] = (),
) -> dict[str, Any]:
    """Ready for JSON. The split is that of a run with the same seed; `gain` is that of the last doubling."""
    rows = by_content(examples)
    for start in range(0, len(rows), _BATCH):
        progress(0, Message("Reading the texts"))
        texts = [row.text for row in rows[start : start + _BATCH]]
        _ = [text.words for text in texts]
        estimator.prepare(texts)
    chosen = split(rows, seed)
    keys, truth = np.unique([row.label for row in rows], return_inverse=True)
    steps = growing_folds(chosen, truth, seed)
    if len(steps) < 2:
        raise Refusal("There are too few labels to train on a part of them. Label more items first.")

    threadpool_limits(1, user_api="blas")
    tested = chosen.tested
    resamples = Resamples.draw(chosen.groups[tested], seed)
    total, done = sum(map(_size, steps)), 0
    points: list[dict[str, Any]] = []
    drawn = []
    for folds in steps:
        count = round(_size(folds) / len(folds))
        step = Message("Training on %(count)s labels", {"count": count})
        predicted = np.zeros_like(truth)
        for fold in folds:

            def report(
                part: float, done: int = done, size: int = len(fold.train), step: Message = step
            ) -> None:
                progress((done + part * size) / total, step)

            report(0)
            model = fit_fold(estimator, rows, fold, chosen, progress=report, unlabelled=unlabelled)
            for start in range(0, len(fold.held_out), _BATCH):
                report(1)
                batch = fold.held_out[start : start + _BATCH]
                predicted[batch] = np.searchsorted(keys, model.predict([rows[row].text for row in batch]))
            done += len(fold.train)
        exact, resampled = _macro_f1(truth[tested], predicted[tested], len(keys), resamples)
        points.append({"labels": count, "macro_f1": exact, "interval": interval(resampled)})
        drawn.append(resampled)

    commonest = np.bincount(truth[chosen.final.train]).argmax()
    return {
        "points": points,
        "gain": points[-1]["macro_f1"] - points[-2]["macro_f1"],
        "gain_interval": interval(drawn[-1] - drawn[-2]),
        "baseline": _macro_f1(truth[tested], np.full(tested.sum(), commonest), len(keys), resamples)[0],
        "tested": int(tested.sum()),
        "cross_validated": not len(chosen.final.held_out),
        "notes": [note.to_json() for note in chosen.notes],
    }


def tested_folds(chosen: Split) -> list[Fold]:
    """Those that the figures come from."""
    return [chosen.final] if len(chosen.final.held_out) else chosen.folds


def growing_folds(chosen: Split, labels: np.ndarray, seed: int) -> list[list[Fold]]:
    """For each share that can be learnt from, the tested folds with that much of their training rows.

    Threads join whole and in one random order, so each step holds the one before.
    """
    turn = np.random.default_rng(seed).permutation(chosen.groups.max() + 1)[chosen.groups]

    def part(fold: Fold, share: float) -> Fold:
        turns, sizes = np.unique(turn[fold.train], return_counts=True)
        last = turns[np.abs(sizes.cumsum() - share * len(fold.train)).argmin()]
        return Fold(fold.train[turn[fold.train] <= last], fold.held_out)

    def learnable(fold: Fold) -> bool:
        return sum(count >= FOLDS for count in Counter(labels[fold.train].tolist()).values()) >= 2

    steps = {
        _size(folds): folds
        for share in SHARES
        for folds in [[part(each, share) for each in tested_folds(chosen)]]
    }
    return [folds for folds in steps.values() if all(map(learnable, folds))]


def _size(folds: Sequence[Fold]) -> int:
    return sum(len(fold.train) for fold in folds)


def _macro_f1(
    truth: np.ndarray, predicted: np.ndarray, classes: int, resamples: Resamples
) -> tuple[float, np.ndarray]:
    """As it is, and in each resample."""
    matrix = confusion(truth, predicted, classes)
    exact = rates(matrix.diagonal(), matrix.sum(0), matrix.sum(1))
    hits = resamples.count(truth, classes, where=truth == predicted)
    drawn = rates(hits, resamples.count(predicted, classes), resamples.count(truth, classes))
    return float(exact["macro_f1"]), drawn["macro_f1"]
