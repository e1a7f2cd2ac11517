"""Accuracy and speed of each method on the labelled corpora, beside a plain scikit-learn classifier.

python benchmarks/accuracy.py FOLDER_OF_CORPORA [--seeds N]
"""

import argparse
import json
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from modeling.evaluation.experiment import run_experiment
from modeling.evaluation.metrics import figures
from modeling.evaluation.splits import Example
from modeling.methods.classifier import Classifier, Reason
from modeling.methods.registry import methods_for
from modeling.text.analysis import Text

CORPORA = ("slander_court", "review_polarity", "morality")


class Baseline(Classifier):
    """What one would write first: TF-IDF of character 1- to 4-grams, and logistic regression."""

    def fit(self, texts: Sequence[Text], labels: Any) -> Self:
        self.pipeline_ = make_pipeline(
            TfidfVectorizer(analyzer="char", ngram_range=(1, 4), sublinear_tf=True, min_df=2),
            LogisticRegression(class_weight="balanced", max_iter=1000),
        ).fit([text.original for text in texts], labels)
        self.classes_ = self.pipeline_.classes_
        return self

    def predict_proba(self, texts: Sequence[Text]) -> np.ndarray:
        return self.pipeline_.predict_proba([text.original for text in texts])

    def explain(self, texts: Sequence[Text], labels: Any) -> list[list[Reason]]:
        return [[] for _ in texts]


def read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def measure(
    estimator: Classifier, rows: list[dict[str, Any]], posts: list[str], seeds: int
) -> dict[str, Any]:
    keys = sorted({row["label"] for row in rows})
    examples = [
        Example(n, Text(row["text"]), row["label"], n, row.get("thread", ""), row.get("split") == "test")
        for n, row in enumerate(rows)
    ]
    started = time.perf_counter()
    outcome = run_experiment(estimator, examples, keys)
    run_seconds = time.perf_counter() - started
    others = [
        run_experiment(estimator, examples, keys, seed) for seed in range(1, seeds) if outcome.cross_validated
    ]

    def label(batch: list[str]) -> None:
        outcome.model.predict([Text(post) for post in batch])

    def explain(batch: list[str]) -> None:
        texts = [Text(post) for post in batch]
        outcome.model.explain(texts, outcome.model.predict(texts))

    batches = [posts[start : start + 1000] for start in range(0, len(posts), 1000)]
    return {
        "f1": [
            figures(each.predictions, keys, 0)["macro_f1"] for each in [outcome, *others] if each.predictions
        ],
        "run": run_seconds,
        "labelled": len(posts) / sum(seconds(label, batch) for batch in batches),
        "explained": len(posts) / sum(seconds(explain, batch) for batch in batches),
        "one": statistics.median(seconds(explain, [post]) for post in posts[:200]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=1, help="repeat cross-validation with this many seeds")
    options = parser.parse_args()
    posts = [row["text"] for row in read(options.folder / "forum_posts.jsonl")[:5000]]
    _ = Text("辞書を読み込む").pooled_vectors

    print("| corpus | method | macro F1 | run, s | posts/s | with reasons | one post, ms |")
    print("| --- " * 7 + "|")
    for corpus in CORPORA:
        rows = read(options.folder / f"{corpus}.jsonl")
        results = {"baseline": measure(Baseline(), rows, posts, options.seeds)}
        # On posts, `auto` is `linear`.
        methods = [each for each in methods_for("post") if each.name != "auto"]
        results |= {each.name: measure(each.build(), rows, posts, options.seeds) for each in methods}
        baseline = results["baseline"]
        for name, found in results.items():
            f1 = found["f1"]
            spread = (
                f" (mean {statistics.mean(f1):.3f}, {min(f1):.3f} to {max(f1):.3f})" if len(f1) > 1 else ""
            )
            cells = [
                f"`{corpus}`",
                name if found is baseline else f"`{name}`",
                f"{f1[0]:.3f}{spread}",
                f"{found['run']:.1f} ({found['run'] / baseline['run']:.1f}×)",
                f"{found['labelled']:,.0f} ({found['labelled'] / baseline['labelled']:.1f}×)",
                "" if found is baseline else f"{found['explained']:,.0f}",
                f"{found['one'] * 1000:.1f}",
            ]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
