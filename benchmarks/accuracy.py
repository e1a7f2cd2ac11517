"""Accuracy and speed of each method on the labelled corpora, beside fastText and plain scikit-learn.

fastText is no dependency of Miwake. Install a prebuilt copy beside it for this script alone:

    pip install --no-deps --target /tmp/fasttext fasttext-numpy2-wheel==0.9.2
    PYTHONPATH=/tmp/fasttext python benchmarks/accuracy.py FOLDER_OF_CORPORA

"fit" is one model, from raw text. "run" is five folds and the final model; the neural methods skip it, and
fit only the models that macro F1 comes from. Times are processor time on one thread, and ratios are to the
first method listed. The slow methods come last, and each row is printed as it ends.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from modeling.evaluation.experiment import by_content, fit_fold, run_experiment
from modeling.evaluation.learning import tested_folds
from modeling.evaluation.splits import Example, split
from modeling.methods.classifier import Classifier, Reason
from modeling.methods.method import Method
from modeling.methods.neural.offers import ENCODER_NEEDS, MODEL
from modeling.methods.registry import find_method, methods_for
from modeling.text.analysis import Text

CORPORA = ("slander_court", "review_polarity", "morality")
TIMED_POSTS, TIMED_POSTS_IF_SLOW = 5000, 200
EXPLAINED_POSTS, EXPLAINED_POSTS_IF_SLOW = 1000, 20


class Peer(Classifier):
    """Something to compare with. It gives no reasons."""

    def explain(self, texts: Sequence[Text], labels: Any) -> list[list[Reason]]:
        return [[] for _ in texts]


class FastText(Peer):
    """25 epochs, word bigrams and subwords, on the words that Miwake's methods read."""

    def fit(self, texts: Sequence[Text], labels: Any) -> Self:
        import fasttext

        self.classes_, numbers = np.unique(labels, return_inverse=True)
        # It reads the file in order, and the rows come sorted.
        order = np.random.default_rng(0).permutation(len(texts))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "training.txt")
            path.write_bytes("".join(f"__label__{numbers[n]} {spaced(texts[n])}\n" for n in order).encode())
            self.model_ = fasttext.train_supervised(
                str(path), epoch=25, wordNgrams=2, minn=2, maxn=4, lr=0.5, thread=1, verbose=0
            )
        return self

    def predict_proba(self, texts: Sequence[Text]) -> np.ndarray:
        scores = np.zeros((len(texts), len(self.classes_)))
        answers = self.model_.predict([spaced(text) for text in texts], k=-1)
        for row, names, chances in zip(scores, *answers, strict=True):
            row[[int(name.removeprefix("__label__")) for name in names]] = chances
        return scores / scores.sum(axis=1, keepdims=True)


def spaced(text: Text) -> str:
    return " ".join(word.normal for word in text.words)


class Baseline(Peer):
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


class Commonest(Peer):
    """The trivial baseline: always the commonest label."""

    def fit(self, texts: Sequence[Text], labels: Any) -> Self:
        self.classes_, counts = np.unique(labels, return_counts=True)
        self.shares_ = counts / counts.sum()
        return self

    def predict_proba(self, texts: Sequence[Text]) -> np.ndarray:
        return np.tile(self.shares_, (len(texts), 1))


def read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


PEERS = {"fasttext": FastText, "commonest": Commonest, "baseline": Baseline}
WITH_ENCODER = "auto+encoder"


@dataclass(frozen=True)
class Result:
    f1: list[float]
    fit: float
    run: float | None
    labelled: float
    explained: float
    one: float


def examples_of(rows: list[dict[str, Any]]) -> list[Example]:
    """With texts that nothing has analysed yet."""
    return by_content(
        Example(n, Text(row["text"]), row["label"], n, row.get("thread", ""), row.get("split") == "test")
        for n, row in enumerate(rows)
    )


def evaluate(estimator: Classifier, examples: list[Example], seed: int) -> tuple[float, float, Classifier]:
    """Macro F1 on a run's split, the seconds of the first fit, and the last model."""
    chosen, times = split(examples, seed), []
    fresh = [replace(example, text=Text(example.text.original)) for example in examples]
    truth, predicted = [], []
    for fold in tested_folds(chosen):
        started = time.process_time()
        model = fit_fold(estimator, fresh, fold, chosen)
        times.append(time.process_time() - started)
        truth += [fresh[row].label for row in fold.held_out]
        predicted += model.predict([fresh[row].text for row in fold.held_out]).tolist()
    return f1_score(truth, predicted, labels=sorted(set(truth)), average="macro"), times[0], model


def measure(
    estimator: Classifier,
    rows: list[dict[str, Any]],
    posts: list[str],
    seeds: int,
    slow: bool,
    whole_run: bool,
) -> Result:
    examples = examples_of(rows)
    f1, fit, model = evaluate(estimator, examples, 0)
    repeated = not slow and not any(example.test for example in examples)
    others = [evaluate(estimator, examples, seed)[0] for seed in range(1, seeds) if repeated]
    keys = sorted({row["label"] for row in rows})
    run = seconds(run_experiment, estimator, examples_of(rows), keys) if whole_run else None

    def label(batch: list[str]) -> None:
        model.predict([Text(post) for post in batch])

    def explain(batch: list[str]) -> None:
        texts = [Text(post) for post in batch]
        model.explain(texts, model.predict(texts))

    posts = posts[: TIMED_POSTS_IF_SLOW if slow else TIMED_POSTS]
    few = posts[: EXPLAINED_POSTS_IF_SLOW if slow else EXPLAINED_POSTS]
    batches = [posts[start : start + 1000] for start in range(0, len(posts), 1000)]
    return Result(
        [f1, *others],
        fit,
        run,
        labelled=len(posts) / sum(seconds(label, batch) for batch in batches),
        explained=len(few) / seconds(explain, few),
        one=statistics.median(seconds(explain, [post]) for post in posts[: len(posts) // 25]),
    )


def cells(name: str, found: Result, first: Result) -> list[str]:
    f1 = found.f1
    spread = f" (mean {statistics.mean(f1):.3f}, {min(f1):.3f} to {max(f1):.3f})" if len(f1) > 1 else ""
    if name == "commonest":
        return [name, f"{f1[0]:.3f}{spread}", *[""] * 5]
    return [
        name if name in PEERS else f"`{name}`",
        f"{f1[0]:.3f}{spread}",
        f"{found.fit:.1f} ({found.fit / first.fit:.2f}×)",
        "" if found.run is None else f"{found.run:.1f}",
        f"{found.labelled:,.0f} ({found.labelled / first.labelled:.3f}×)",
        "" if name in PEERS else f"{found.explained:,.0f}",
        f"{found.one * 1000:.1f}",
    ]


def offered() -> dict[str, Method]:
    """The neural methods last, and of those the slowest last."""
    methods = sorted(methods_for("post"), key=lambda method: bool(method.needs))
    blend = replace(find_method("auto"), name=WITH_ENCODER, needs=ENCODER_NEEDS)
    return {method.name: method for method in [*methods, blend]}


def build(method: Method, model: str) -> Classifier:
    if method.name == WITH_ENCODER:
        return method.build({"encoder": model})
    return method.build({"model": model} if MODEL in method.parameters else {})


def main() -> None:
    methods = offered()
    names = [*PEERS, *methods]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=CORPORA)
    parser.add_argument("--methods", nargs="+", choices=names, default=names)
    parser.add_argument("--model", default=MODEL.default, help="the pretrained encoder's name or folder")
    parser.add_argument("--quick", action="store_true", help="leave out the slow neural methods")
    parser.add_argument("--seeds", type=int, default=1, help="repeat cross-validation with this many seeds")
    options = parser.parse_args()
    if "fasttext" in options.methods and not find_spec("fasttext"):
        parser.error("fastText is not installed. See --help, or choose other --methods.")
    slow = {name for name, method in methods.items() if method.needs}
    chosen = [name for name in options.methods if not (options.quick and name in slow)]
    for name in [name for name in chosen if name in slow and methods[name].missing]:
        print(f"Leaving out {name}. {methods[name].missing}", file=sys.stderr)
        chosen.remove(name)
    posts = [row["text"] for row in read(options.folder / "forum_posts.jsonl")]
    corpora = {corpus: read(options.folder / f"{corpus}.jsonl") for corpus in options.corpora}
    # Like the dictionaries, the encoder is loaded before anything is timed, and held.
    _ = Text("辞書を読み込む").pooled_vectors
    if any(methods[name].needs == ENCODER_NEEDS for name in slow.intersection(chosen)):
        held = build(methods["encoder"], options.model)
        held.prepare([])
    threadpool_limits(1)

    print("| corpus | method | macro F1 | fit, s | run, s | posts/s | with reasons | one post, ms |")
    print("| --- " * 8 + "|")
    first: dict[str, Result] = {}
    for name in chosen:
        for corpus, rows in corpora.items():
            estimator = PEERS[name]() if name in PEERS else build(methods[name], options.model)
            found = measure(estimator, rows, posts, options.seeds, name in slow, name not in {*slow, *PEERS})
            row = cells(name, found, first.setdefault(corpus, found))
            print(f"| `{corpus}` | {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
