"""One method, evaluated on labelled examples and then fitted for serving."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from annotation.messages import Message
from modeling.evaluation.enough import require_enough
from modeling.evaluation.predictions import Predictions, decide
from modeling.evaluation.splits import Example, Fold, rare_labels, split
from modeling.methods.classifier import Classifier
from modeling.text.analysis import Text

Progress = Callable[[float, Message], None]
"""Told the share done and the step in hand. It cancels the experiment by raising."""

_BATCH = 2000
_READING_SHARE = 0.1


@dataclass(frozen=True)
class Outcome:
    model: Classifier
    keys: list[str]
    """The labels that have examples: the classes of `predictions`."""
    thresholds: list[float]
    predictions: Predictions
    cross_validated: bool
    by_thread: bool
    trained_on: int
    notes: list[Message]


def run_experiment(
    estimator: Classifier,
    examples: Iterable[Example],
    label_keys: Sequence[str],
    seed: int = 0,
    progress: Progress = lambda done, step: None,
) -> Outcome:
    """`label_keys` gives the order in which the classes are reported."""
    # Sorted by content, so that neither ids nor the order of import can change a figure.
    rows = sorted(
        examples, key=lambda row: (row.text.original, row.label, row.thread, row.test, row.testable)
    )
    training = Counter(row.label for row in rows if not (row.test and row.testable))
    require_enough({key: training[key] for key in label_keys})
    labels = np.array([row.label for row in rows])
    keys = [key for key in label_keys if key in labels]

    for done, row in enumerate(rows):
        if done % _BATCH == 0:
            progress(_READING_SHARE * done / len(rows), Message("Reading the texts"))
        _ = row.text.words
    chosen = split(rows, seed)
    scores = np.zeros((len(rows), len(keys)))

    def fit(fold: Fold, number: int, step: Message) -> Classifier:
        done = _READING_SHARE + (1 - _READING_SHARE) * number / (len(chosen.folds) + 1)
        progress(done, step)
        model = clone(estimator).fit([rows[row].text for row in fold.train], labels[fold.train])
        for start in range(0, len(fold.held_out), _BATCH):
            progress(done, step)
            batch = fold.held_out[start : start + _BATCH]
            scores[batch] = class_scores(model, [rows[row].text for row in batch], keys)
        return model

    # The number of threads changes the order of sums, and so the last digits. One also leaves a core free.
    # The limit is the whole process's, so lifting it afterwards would disturb another project's run.
    threadpool_limits(1, user_api="blas")
    for number, fold in enumerate(chosen.folds):
        values = {"fold": number + 1, "folds": len(chosen.folds)}
        fit(fold, number, Message("Testing on fold %(fold)s of %(folds)s", values))
    model = fit(chosen.final, len(chosen.folds), Message("Training the final model"))

    thresholds = [1 / len(keys)] * len(keys)
    predictions = Predictions(
        item_ids=np.array([row.item_id for row in rows]),
        truth=np.array([keys.index(row.label) for row in rows]),
        predicted=decide(scores, thresholds),
        scores=scores,
        groups=chosen.groups,
        tested=chosen.tested,
    )
    rare = [
        Message(
            "“%(label)s” has too few items or threads to learn and test it, so its figures say little.",
            {"label": key},
        )
        for key in rare_labels(rows, chosen)
    ]
    return Outcome(
        model=model,
        keys=keys,
        thresholds=thresholds,
        predictions=predictions,
        cross_validated=not len(chosen.final.held_out),
        by_thread=chosen.by_thread,
        trained_on=len(chosen.final.train),
        notes=chosen.notes + rare,
    )


def class_scores(model: Classifier, texts: Sequence[Text], keys: Sequence[str]) -> np.ndarray:
    """One column a key, in their order. A label that the model never saw scores 0."""
    scores = np.zeros((len(texts), len(keys)))
    scores[:, [keys.index(label) for label in model.classes_]] = model.predict_proba(texts)
    return scores
