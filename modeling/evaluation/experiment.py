"""One method, evaluated on labelled examples and then fitted for serving."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import threadpool_limits

from annotation.messages import Message, Refusal
from modeling.evaluation.enough import FOLDS, require_enough
from modeling.evaluation.predictions import Predictions, decide
from modeling.evaluation.reasons import Place, Reasons, error_places
from modeling.evaluation.splits import Example, Fold, Split, rare_labels, split, unsplit
from modeling.methods.classifier import Classifier
from modeling.text.analysis import Text

Progress = Callable[[float, Message], None]
"""Told the share done and the step in hand. It cancels the experiment by raising."""

_BATCH = 2000
_READING_BATCH = 250
_EXPLAINING_BATCH = 500


@dataclass(frozen=True)
class Outcome:
    model: Classifier
    keys: list[str]
    """The labels that have examples or can be answered: the classes of `predictions`."""
    notes: list[Message]
    report: dict[str, Any]
    predictions: Predictions | None = None
    """None if a method that learns nothing had too few labels to be tested on."""
    closed: Predictions | None = None
    """The served model's answers on its own training rows."""
    cross_validated: bool = False
    by_thread: bool = False
    trained_on: int = 0
    reasons: bytes = b""
    """`Reasons`, gathered while each fold's model was still at hand."""

    @property
    def thresholds(self) -> list[float]:
        return class_thresholds(self.model, self.keys).tolist()


def run_experiment(
    estimator: Classifier,
    examples: Iterable[Example],
    label_keys: Sequence[str],
    seed: int = 0,
    progress: Progress = lambda done, step: None,
    closed_test: bool = False,
    unlabelled: Sequence[Text] = (),
) -> Outcome:
    """`label_keys` gives the order in which the classes are reported."""
    rows = by_content(examples)
    training = Counter(row.label for row in rows if not (row.test and row.testable))
    require_enough({key: training[key] for key in label_keys})
    labels = np.array([row.label for row in rows])
    keys = [key for key in label_keys if key in labels]

    for start in range(0, len(rows), _READING_BATCH):
        progress(estimator.reading_share * start / len(rows), Message("Reading the texts"))
        texts = [row.text for row in rows[start : start + _READING_BATCH]]
        _ = [text.words for text in texts]
        estimator.prepare(texts)
    chosen = split(rows, seed)
    scores = np.zeros((len(rows), len(keys)))
    own_thresholds = np.zeros_like(scores)
    places: list[Place] = []

    def score(model: Classifier, which: np.ndarray, into: np.ndarray, done: float, step: Message) -> None:
        for start in range(0, len(which), _BATCH):
            progress(done, step)
            batch = which[start : start + _BATCH]
            into[batch] = class_scores(model, [rows[row].text for row in batch], keys)

    def fit(fold: Fold, number: int, step: Message) -> Classifier:
        share = (1 - estimator.reading_share) / (len(chosen.folds) + 1)
        done = estimator.reading_share + share * number
        progress(done, step)
        offered = {
            "progress": lambda part: progress(done + share * part, step),
            "unlabelled": unlabelled,
        }
        model = fit_fold(estimator, rows, fold, chosen, **offered)
        fitted = done + share * has_fit_parameter(estimator, "progress")
        score(model, fold.held_out, scores, fitted, step)
        own_thresholds[fold.held_out] = class_thresholds(model, keys)
        for start in range(0, len(fold.held_out), _EXPLAINING_BATCH):
            progress(fitted, step)
            batch = fold.held_out[start : start + _EXPLAINING_BATCH]
            answers = decide(scores[batch], own_thresholds[batch]).tolist()
            places.extend(error_places(model, [rows[row] for row in batch], answers, keys))
        return model

    # The number of threads changes the order of sums, and so the last digits. One also leaves a core free.
    # The limit is the whole process's, so lifting it afterwards would disturb another project's run.
    threadpool_limits(1, user_api="blas")
    for number, fold in enumerate(chosen.folds):
        values = {"fold": number + 1, "folds": len(chosen.folds)}
        fit(fold, number, Message("Testing on fold %(fold)s of %(folds)s", values))
    model = fit(chosen.final, len(chosen.folds), Message("Training the final model"))
    thresholds = class_thresholds(model, keys)
    _align(scores, own_thresholds, thresholds)

    closed = None
    if closed_test:
        seen = np.zeros_like(scores)
        score(model, chosen.final.train, seen, 1, Message("Scoring the training items"))
        closed = _closed(_predictions(rows, keys, seen, thresholds, chosen), chosen)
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
        report=model.report([rows[row].text for row in chosen.final.train]),
        predictions=_predictions(rows, keys, scores, thresholds, chosen),
        closed=closed,
        cross_validated=not len(chosen.final.held_out),
        by_thread=chosen.by_thread,
        trained_on=len(chosen.final.train),
        notes=chosen.notes + rare,
        reasons=Reasons.of(places, rows, keys, [*chosen.folds, chosen.final]).to_bytes(),
    )


def score_fixed(estimator: Classifier, examples: Iterable[Example], label_keys: Sequence[str]) -> Outcome:
    """For a method that learns nothing. It is tested only on as many labels as the others need."""
    rows, model = by_content(examples), clone(estimator).fit([], [])
    counts = Counter(row.label for row in rows)
    try:
        require_enough({key: counts[key] for key in label_keys})
    except Refusal:
        note = Message(
            "This run was not tested: that takes %(needed)s labelled items for each of two labels.",
            {"needed": FOLDS},
        )
        return Outcome(model, [key for key in label_keys if key in model.classes_], [note], model.report([]))
    keys, chosen = [key for key in label_keys if counts[key] or key in model.classes_], unsplit(rows)
    scores = class_scores(model, [row.text for row in rows], keys)
    predictions = _predictions(rows, keys, scores, class_thresholds(model, keys), chosen)
    places = error_places(model, rows, predictions.predicted.tolist(), keys)
    reasons = Reasons.of(places, rows, keys, []).to_bytes()
    closed = _closed(predictions, chosen)
    return Outcome(model, keys, [], model.report([]), predictions, closed, reasons=reasons)


def fit_fold(
    estimator: Classifier, rows: Sequence[Example], fold: Fold, chosen: Split, **offered: Any
) -> Classifier:
    offered["groups"] = chosen.groups[fold.train]
    wanted = {name: value for name, value in offered.items() if has_fit_parameter(estimator, name)}
    training = [rows[row] for row in fold.train]
    labels = np.array([row.label for row in training])
    return clone(estimator).fit([row.text for row in training], labels, **wanted)


def class_scores(model: Classifier, texts: Sequence[Text], keys: Sequence[str]) -> np.ndarray:
    """One column a key, in their order. A label that the model never saw scores 0."""
    scores = np.zeros((len(texts), len(keys)))
    scores[:, [keys.index(label) for label in model.classes_]] = model.predict_proba(texts)
    return scores


def class_thresholds(model: Classifier, keys: Sequence[str]) -> np.ndarray:
    """One a key, in their order; they sum to 1. A label that the model never saw gets the mean."""
    own = model.thresholds()
    thresholds = np.full(len(keys), own.mean())
    thresholds[[keys.index(label) for label in model.classes_]] = own
    return thresholds / thresholds.sum()


def by_content(examples: Iterable[Example]) -> list[Example]:
    """By content, so that neither ids nor the order of import can change a figure."""
    return sorted(
        examples,
        key=lambda row: (
            (row.text.original, row.label, row.thread, row.test, row.testable),
            (row.text.before, row.text.after),
        ),
    )


def _align(scores: np.ndarray, own: np.ndarray, served: np.ndarray) -> None:
    """Rescales each row in place, so that the served thresholds decide it as its own model's did.

    One slider can then start from the answers of all the folds.
    """
    rows = (own != served).any(axis=1)
    moved = scores[rows] * served / own[rows]
    scores[rows] = moved / moved.sum(axis=1, keepdims=True)


def _predictions(
    rows: list[Example], keys: list[str], scores: np.ndarray, thresholds: np.ndarray, chosen: Split
) -> Predictions:
    return Predictions(
        item_ids=np.array([row.item_id for row in rows]),
        truth=np.array([keys.index(row.label) for row in rows]),
        predicted=decide(scores, thresholds),
        scores=scores,
        groups=chosen.groups,
        tested=chosen.tested,
    )


def _closed(predictions: Predictions, chosen: Split) -> Predictions | None:
    trained = predictions.select(chosen.final.train)
    return replace(trained, tested=np.ones(len(trained), bool)) if len(trained) else None
