"""Which rows each model learns from, and which it is scored on."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from annotation.messages import Message, Refusal
from modeling.evaluation.enough import FOLDS
from modeling.text.analysis import Text

# Keeping threads whole must leave at least this share of the rows to learn from.
LEAST_TO_LEARN_FROM = 0.2


@dataclass(frozen=True)
class Example:
    item_id: int
    text: Text
    label: str
    post: Hashable
    thread: str = ""
    """As imported; empty for a post that has none."""
    test: bool = False
    testable: bool = True
    """False for a label that a rule or a model applied: it is learnt from, and never counted in a figure."""
    kind: str = ""


@dataclass(frozen=True)
class Fold:
    train: np.ndarray
    held_out: np.ndarray


@dataclass(frozen=True)
class Split:
    """Rows are positions in the list of examples."""

    folds: list[Fold]
    """Between them they hold out every training row once."""
    final: Fold
    """The served model's rows. It holds out the rows marked `test`, if there are any."""
    tested: np.ndarray
    groups: np.ndarray
    by_thread: bool
    notes: list[Message]


def split(examples: Sequence[Example], seed: int) -> Split:
    labels = _number(example.label for example in examples)
    copies = _number(example.text.letters for example in examples)
    posts = _number(example.post for example in examples)
    threads = _threads(examples)
    testable = np.array([example.testable for example in examples])
    marked = np.array([example.test for example in examples]) & testable
    test, training = np.flatnonzero(marked), np.flatnonzero(~marked)
    notes = []

    def apart(rows: np.ndarray, held_out: np.ndarray, keys: np.ndarray) -> np.ndarray:
        return rows[~np.isin(keys[rows], keys[held_out])]

    def learnable(rows: np.ndarray) -> bool:
        return len(np.unique(labels[rows])) > 1

    def cross_validate(groups: np.ndarray) -> list[Fold]:
        fold_of = _deal(groups[training], labels[training], seed)
        held = [training[fold_of == fold] for fold in np.unique(fold_of)]
        return [Fold(apart(apart(training, rows, groups), rows, copies), rows) for rows in held]

    def suffices(rows: np.ndarray) -> bool:
        return learnable(rows) and len(rows) >= LEAST_TO_LEARN_FROM * len(training)

    def whole_threads_suffice(fold: Fold) -> bool:
        return learnable(fold.train) and suffices(apart(training, fold.held_out, threads))

    folds = cross_validate(threads)
    by_thread = len(folds) == FOLDS and all(map(whole_threads_suffice, folds))
    if not by_thread:
        folds = cross_validate(posts)
    served = apart(apart(training, test, posts), test, copies)
    copies_dropped = len(training) - len(served)
    if len(test):
        by_thread = suffices(outside := apart(served, test, threads))
        if by_thread and len(outside) < len(served):
            notes.append(
                Message(
                    "Training items left out because they share a thread with a test item: %(count)s.",
                    {"count": len(served) - len(outside)},
                )
            )
            served = outside
    else:
        copies_dropped = len(set().union(*(_dropped(fold, training) for fold in folds)))
    if not learnable(served) or not all(learnable(fold.train) for fold in folds):
        raise Refusal(
            "Once copies of the test texts are set aside, only one label is left to learn from. "
            "Label more posts with different texts."
        )

    if not by_thread and any(example.thread for example in examples):
        notes.append(
            Message(
                "There are too few threads to keep each on one side, so the split is by post. "
                "Expect lower figures on new threads."
            )
        )
    if copies_dropped:
        notes.append(
            Message(
                "Items left out of training where the same text was being tested: %(count)s.",
                {"count": copies_dropped},
            )
        )
    groups = threads if by_thread else posts
    return Split(folds, Fold(served, test), marked if len(test) else testable, groups, by_thread, notes)


def unsplit(examples: Sequence[Example]) -> Split:
    """For a method that learns nothing: no row can leak, so none is left out."""
    testable = np.array([example.testable for example in examples])
    marked = np.array([example.test for example in examples]) & testable
    final = Fold(np.flatnonzero(~marked), np.flatnonzero(marked))
    return Split([], final, marked if marked.any() else testable, _threads(examples), True, [])


def rare_labels(examples: Sequence[Example], chosen: Split) -> list[str]:
    """The labels that some tested model never saw, or that have fewer items than there are folds."""
    labels = np.array([example.label for example in examples], dtype=object)
    tested_models = [chosen.final] if len(chosen.final.held_out) else chosen.folds
    seen = set.intersection(*(set(labels[fold.train]) for fold in tested_models))
    return sorted(label for label, count in Counter(labels).items() if count < FOLDS or label not in seen)


def _threads(examples: Sequence[Example]) -> np.ndarray:
    return _number(example.thread or (example.post,) for example in examples)


def _dropped(fold: Fold, rows: np.ndarray) -> set[int]:
    return set(np.setdiff1d(rows, np.concatenate([fold.train, fold.held_out])).tolist())


def _number(keys: Iterable[Hashable]) -> np.ndarray:
    """Numbers the keys in order of first appearance, so that what they are called changes nothing."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)


def _deal(groups: np.ndarray, labels: np.ndarray, seed: int) -> np.ndarray:
    """Each row's fold. Whole groups go, largest first, to the fold that has least of their labels.

    scikit-learn's StratifiedGroupKFold does the like, but takes many times longer on single posts.
    """
    groups, labels = _number(groups.tolist()), _number(labels.tolist())
    counts = np.zeros((groups.max(initial=0) + 1, labels.max(initial=0) + 1))
    np.add.at(counts, (groups, labels), 1)
    sizes, shares = counts.sum(axis=1), counts / np.maximum(counts.sum(axis=0), 1)
    order = np.random.default_rng(seed).permutation(len(counts))
    filled, filled_sizes = np.zeros((FOLDS, counts.shape[1])), np.zeros(FOLDS)
    fold_of = np.zeros(len(counts), np.intp)
    for group in order[np.argsort(-sizes[order], kind="stable")]:
        fold = fold_of[group] = np.lexsort((filled_sizes, filled @ shares[group]))[0]
        filled[fold] += shares[group]
        filled_sizes[fold] += sizes[group]
    return fold_of[groups]
