"""`auto` beside `linear`: calibration, few labels, disguised text and speed.

python benchmarks/auto.py FOLDER_OF_CORPORA [--parts accuracy disguises few_labels rare_label speed large]

Times are processor time, which other programs disturb less. Memory is read as Linux reports it.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import f1_score
from threadpoolctl import threadpool_limits

from modeling.evaluation.experiment import run_experiment
from modeling.evaluation.splits import Example
from modeling.methods.classifier import Classifier
from modeling.methods.registry import find_method
from modeling.text.analysis import Text

METHODS = ("auto", "linear")
CORPORA = ("slander_court", "review_polarity", "morality")
Row = dict[str, Any]

DISGUISES: dict[str, Callable[[str, random.Random], str]] = {
    "full width": lambda text, _: "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in text),
    "stretched": lambda text, chance: alter(text, chance, lambda c: c + "ー" * chance.randint(1, 3)),
    "repeated": lambda text, chance: alter(text, chance, lambda c: c * chance.randint(2, 4)),
    "spaces": lambda text, chance: alter(text, chance, lambda c: c + chance.choice(" \u3000"), 0.3),
    "○ inserted": lambda text, chance: alter(text, chance, lambda c: c + "○", 0.05),
    "○ masks": lambda text, chance: alter(text, chance, lambda c: "○", 0.05),
}


def alter(text: str, chance: random.Random, change: Callable[[str], str], share: float = 0.1) -> str:
    """Changes that share of the letters, and at least one."""
    places = [at for at, letter in enumerate(text) if letter.isalpha()]
    chosen = set(chance.sample(places, min(len(places), max(1, round(share * len(places))))))
    return "".join(change(letter) if at in chosen else letter for at, letter in enumerate(text))


def read(folder: Path, corpus: str) -> list[Row]:
    return [json.loads(line) for line in (folder / f"{corpus}.jsonl").read_bytes().splitlines()]


def sides(folder: Path, corpus: str) -> tuple[list[Row], list[Row]]:
    """Training and test rows. A corpus with no test rows gives every third thread."""
    rows = read(folder, corpus)
    tested = set(sorted({row["thread"] for row in rows if "split" not in row})[::3])
    is_test = [row.get("split") == "test" or row.get("thread") in tested for row in rows]
    return (
        [row for row, test in zip(rows, is_test, strict=True) if not test],
        [row for row, test in zip(rows, is_test, strict=True) if test],
    )


def texts_of(rows: list[Row]) -> list[Text]:
    return [Text(row["text"]) for row in rows]


def fit(name: str, rows: list[Row]) -> Classifier:
    return find_method(name).build().fit(texts_of(rows), [row["label"] for row in rows])


def macro_f1(model: Classifier, texts: list[Text], rows: list[Row]) -> float:
    return float(f1_score([row["label"] for row in rows], model.predict(texts), average="macro"))


def calibration_error(model: Classifier, rows: list[Row]) -> float:
    """The mean gap between confidence and accuracy, in ten bins."""
    scores = model.predict_proba(texts_of(rows))
    right = model.classes_[scores.argmax(axis=1)] == [row["label"] for row in rows]
    sure = scores.max(axis=1)
    return float(abs(np.bincount((sure * 10).astype(int), sure - right)).sum() / len(rows))


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def accuracy(folder: Path) -> Iterator[list[str]]:
    """The corpus that has no test rows, cross-validated as a run does it. `disguises` has the other two."""
    yield ["method", "macro F1 on slander_court, seed 0", "mean of seeds 0 to 4", "range"]
    rows = read(folder, "slander_court")
    examples = [Example(n, Text(row["text"]), row["label"], n, row["thread"]) for n, row in enumerate(rows)]
    for name in METHODS:
        runs = [
            run_experiment(find_method(name).build({"seed": seed}), examples, ["none", "slander"], seed)
            for seed in range(5)
        ]
        found = [
            f1_score(each.truth, each.predicted, average="macro") for run in runs if (each := run.predictions)
        ]
        yield [name, f"{found[0]:.3f}", f"{np.mean(found):.3f}", f"{min(found):.3f} to {max(found):.3f}"]


def disguises(folder: Path) -> Iterator[list[str]]:
    yield ["corpus", "method", "calibration error", "macro F1", *DISGUISES]
    for corpus in CORPORA:
        training, test = sides(folder, corpus)
        chance = random.Random(0)
        altered = [[Text(change(row["text"], chance)) for row in test] for change in DISGUISES.values()]
        for name in METHODS:
            model = fit(name, training)
            plain = macro_f1(model, texts_of(test), test)
            changes = [f"{macro_f1(model, texts, test) - plain:+.3f}" for texts in altered]
            yield [corpus, name, f"{calibration_error(model, test):.3f}", f"{plain:.3f}", *changes]


def few_labels(folder: Path) -> Iterator[list[str]]:
    sizes = (50, 200, 800)
    yield ["corpus", "method", *(f"{size} labels" for size in sizes)]
    for corpus in CORPORA:
        training, test = sides(folder, corpus)
        texts = texts_of(test)
        draws = [[random.Random(seed).sample(training, size) for seed in range(5)] for size in sizes]
        for name in METHODS:
            means = [
                statistics.mean(macro_f1(fit(name, rows), texts, test) for rows in each) for each in draws
            ]
            yield [corpus, name, *(f"{mean:.3f}" for mean in means)]


def rare_label(folder: Path) -> Iterator[list[str]]:
    """The negative reviews against the rest, thinned among the training rows. Test rows are weighed alike."""
    yield ["negative reviews", "F1 with auto's thresholds", "with equal thresholds", "linear"]
    training, test = (
        [row | {"label": row["label"] == "negative"} for row in rows]
        for rows in sides(folder, "review_polarity")
    )
    texts, truth = texts_of(test), np.array([row["label"] for row in test])
    rare, rest = ([row for row in training if row["label"] is side] for side in (True, False))
    for share in (0.01, 0.05):
        odds = share / (1 - share)
        rows = rest + random.Random(0).sample(rare, round(odds * len(rest)))
        weights = np.where(truth, odds * (~truth).sum() / truth.sum(), 1)
        auto, linear = (fit(name, rows) for name in METHODS)
        answers = auto.predict(texts), auto.predict_proba(texts)[:, 1] > 0.5, linear.predict(texts)
        yield [f"{share:.0%}", *(f"{f1_score(truth, each, sample_weight=weights):.3f}" for each in answers)]


def miwake(data: str, *arguments: str, given: str = "") -> tuple[float, float]:
    """The seconds and the gigabytes that a command takes."""
    (Path(data) / "given").write_text(given, encoding="utf-8")
    process = subprocess.Popen(
        [sys.executable, Path(__file__).parents[1] / "manage.py", *arguments, "--project", "benchmark"],
        cwd=data,
        env=os.environ | {"MIWAKE_DATA_DIR": data, "OMP_NUM_THREADS": "1"},
        stdout=subprocess.DEVNULL,
    )
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"miwake {arguments[0]} failed.")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 2**20


def train(data: str, name: str, rows: list[Row]) -> tuple[float, float]:
    path = Path(data) / "posts.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    miwake(data, "import", path.name)
    return miwake(data, "train", "--method", name)


def speed(folder: Path) -> Iterator[list[str]]:
    yield ["method", "fit 5,000, s", "miwake train, s", "posts/s", "miwake score, posts/s", "one post, ms"]
    training, _ = sides(folder, "review_polarity")
    posts = [" ".join(row["text"].splitlines()) for row in read(folder, "forum_posts")]

    def label(model: Classifier) -> None:
        for start in range(0, len(posts), 1000):
            model.predict(list(map(Text, posts[start : start + 1000])))

    def judge(model: Classifier, post: str) -> None:
        model.judge([Text(post)], lambda scores: model.classes_[scores.argmax(axis=1)])

    for name in METHODS:
        model = fit(name, training)
        with tempfile.TemporaryDirectory() as data:
            run, _ = train(data, name, training)
            starting, scoring = (
                miwake(data, "score", "given", given="\n".join(lines))[0] for lines in (posts[:1], posts)
            )
        yield [
            name,
            f"{seconds(fit, name, training):.1f}",
            f"{run:.1f}",
            f"{len(posts) / seconds(label, model):,.0f}",
            f"{len(posts) / (scoring - starting):,.0f} after {starting:.1f} s to start",
            f"{statistics.mean(seconds(judge, model, post) for post in posts[:200]) * 1000:.1f}",
        ]


def large(folder: Path) -> Iterator[list[str]]:
    """Pairs of forum posts, with a made-up label."""
    yield ["method", "miwake train on 100,000, s", "GB"]
    posts, chance = [row["text"] for row in read(folder, "forum_posts")], random.Random(0)
    texts = ["".join(chance.sample(posts, 2)) for _ in range(100_000)]
    rows = [{"text": text, "label": str(("ない" in text) != (chance.random() < 0.1))} for text in texts]
    with tempfile.TemporaryDirectory() as data:
        run, memory = train(data, "auto", rows)
    yield ["auto", f"{run:.0f}", f"{memory:.1f}"]


def main() -> None:
    parts = {part.__name__: part for part in (accuracy, disguises, few_labels, rare_label, speed, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts)[:-1])
    options = parser.parse_args()
    threadpool_limits(1, user_api="blas")
    for name in options.parts:
        for number, cells in enumerate(parts[name](options.folder)):
            print(f"| {' | '.join(cells)} |", flush=True)
            if not number:
                print("| --- " * len(cells) + "|")
        print()


if __name__ == "__main__":
    main()
