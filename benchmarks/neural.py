"""Accuracy and speed of the methods of the extra `neural`, beside Naive Bayes and two trivial baselines.

python benchmarks/neural.py FOLDER_OF_CORPORA [--model NAME] [--methods NAME ...] [--corpora NAME ...]

Only the models that are tested are fitted: one where a corpus has test rows, else one a fold.
Times are processor seconds, so set OMP_NUM_THREADS=1 to read them as one core's.
"""

import argparse
import time
from pathlib import Path
from typing import Any

import numpy as np
from accuracy import CORPORA, read
from sklearn.base import clone
from sklearn.metrics import f1_score

from modeling.evaluation.splits import Example, split
from modeling.methods.neural.offers import METHODS, MODEL
from modeling.methods.registry import find_method
from modeling.text.analysis import Text

TIMED_POSTS, EXPLAINED_POSTS = 200, 20


def examples_of(path: Path) -> list[Example]:
    return [
        Example(n, Text(row["text"]), row["label"], n, row.get("thread", ""), row.get("split") == "test")
        for n, row in enumerate(read(path))
    ]


def measure(estimator: Any, examples: list[Example], posts: list[str]) -> list[float]:
    """Macro F1; seconds to prepare the texts and to fit once; posts a second, without and with reasons."""
    chosen, labels = split(examples, 0), np.array([each.label for each in examples])
    folds = [chosen.final] if len(chosen.final.held_out) else chosen.folds
    texts, predicted, fitting = [each.text for each in examples], labels.copy(), 0.0
    started = time.process_time()
    estimator.prepare(texts)
    preparing = time.process_time() - started
    for fold in folds:
        started = time.process_time()
        model = clone(estimator).fit([texts[row] for row in fold.train], labels[fold.train])
        fitting += (time.process_time() - started) / len(folds)
        predicted[fold.held_out] = model.predict([texts[row] for row in fold.held_out])
    started = time.process_time()
    model.predict([Text(post) for post in posts])
    scored = time.process_time()
    few = [Text(post) for post in posts[:EXPLAINED_POSTS]]
    model.explain(few, model.predict(few))
    speeds = len(posts) / (scored - started), len(few) / (time.process_time() - scored)
    f1 = f1_score(labels[chosen.tested], predicted[chosen.tested], average="macro")
    return [f1, preparing, fitting, *speeds]


def trivial(examples: list[Example]) -> str:
    """Always the commonest label, and the expected figure of guessing in proportion to the labels."""
    tested = np.array([each.label for each in examples])[split(examples, 0).tested]
    keys, counts = np.unique(tested, return_counts=True)
    commonest = f1_score(tested, [keys[counts.argmax()]] * len(tested), average="macro")
    return f"commonest label {commonest:.3f}, guessing {1 / len(keys):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default=MODEL.default)
    parser.add_argument("--methods", nargs="+", default=[each.name for each in METHODS])
    parser.add_argument("--corpora", nargs="+", default=CORPORA)
    options = parser.parse_args()
    posts = [row["text"] for row in read(options.folder / "forum_posts.jsonl")[:TIMED_POSTS]]

    print("| corpus | method | macro F1 | preparing, s | one fit, s | posts/s | with reasons |")
    print("| --- " * 7 + "|")
    for corpus in options.corpora:
        examples, baseline = examples_of(options.folder / f"{corpus}.jsonl"), 0.0
        _ = [each.text.words for each in examples]
        print(f"| `{corpus}` | trivial | {trivial(examples)} | | | | |")
        for method in map(find_method, ["naive-bayes", *options.methods]):
            estimator = method.build({"model": options.model} if MODEL in method.parameters else {})
            f1, preparing, fitting, scored, explained = measure(estimator, examples, posts)
            baseline = baseline or fitting
            cells = [f"{f1:.3f}", f"{preparing:.0f}", f"{fitting:.2f} ({fitting / baseline:,.0f}×)"]
            cells += [f"{scored:,.0f}", f"{explained:,.1f}"]
            print(f"| `{corpus}` | `{method.name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
