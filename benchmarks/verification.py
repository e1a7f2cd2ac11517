"""Accuracy, speed and memory of the same-author methods.

python benchmarks/verification.py FOLDER_OF_CORPORA [--methods auto b-dif …] [--seed N]
python benchmarks/verification.py FOLDER_OF_CORPORA --authors 600 [--length 1300]

The second form makes up a corpus of that many authors, with 17 texts each, and measures only its cost.
"""

import argparse
import json
import random
import statistics
import time
from pathlib import Path

import numpy as np

from modeling.evaluation.authors import Limits, Post, gather
from modeling.evaluation.case_results import CaseResults
from modeling.evaluation.cases import Case
from modeling.evaluation.metrics import auc
from modeling.evaluation.pair_experiment import PairOutcome, run_on_authors
from modeling.methods.registry import find_method, methods_for
from modeling.methods.storage import dump_model
from modeling.text.analysis import Text

CORPORA = ("authors_chat", "authors_prose")


def read(path: Path) -> list[Post]:
    rows = map(json.loads, path.read_bytes().splitlines())
    return [Post(number, row["text"], row["author"]) for number, row in enumerate(rows)]


def run(posts: list[Post], method: str, seed: int, limits: Limits) -> tuple[PairOutcome, float]:
    """Processor seconds, from raw text to the served model."""
    started = time.process_time()
    outcome = run_on_authors(find_method(method, "pair").build({"seed": seed}), gather(posts, limits, seed))
    return outcome, time.process_time() - started


def measures(results: CaseResults, scores: np.ndarray, predicted: np.ndarray) -> str:
    truth, hits = results.truth, (results.truth & predicted).sum()
    f = 2 * hits / (predicted.sum() + truth.sum())
    return f"{hits / predicted.sum():.3f} | {hits / truth.sum():.3f} | {f:.3f} | {auc(truth, scores):.3f}"


def warm_milliseconds(outcome: PairOutcome, posts: list[Post]) -> float:
    """The median time to read, score and explain one text against 19 that the model holds nothing of."""
    times = []
    for start in range(0, 400, 20):
        started = time.process_time()
        questioned, *references = (Text(post.text) for post in posts[start : start + 20])
        cases = [Case(tuple(references), questioned)]
        outcome.model.score(cases)
        outcome.model.explain(cases)
        times.append(time.process_time() - started)
    return 1000 * statistics.median(times)


def accuracy(folder: Path, methods: list[str], seed: int) -> None:
    print("| corpus | method | precision | recall | F | AUC | seconds a run | ms a verification |")
    print("| --- " * 8 + "|")
    for name in CORPORA:
        posts = read(folder / f"{name}.jsonl")
        for method in methods:
            outcome, seconds = run(posts, method, seed, Limits())
            rows, cost = outcome.results, f"{seconds:.0f} | {warm_milliseconds(outcome, posts):.0f}"
            print(
                f"| {name} | {method} | {measures(rows, rows.score, rows.predicted)} | {cost} |", flush=True
            )
            if method == "auto":
                print(
                    f"| {name} | style only | {measures(rows, rows.style_score, rows.style_predicted)} | | |"
                )


def growth(folder: Path, authors: int, length: int, seed: int) -> None:
    import resource  # Not on Windows.

    sources: dict[str, str] = {}
    for post in read(folder / "authors_prose.jsonl"):
        sources[post.author] = sources.get(post.author, "") + post.text
    draw, wholes, posts = random.Random(seed), list(sources.values()), []
    for number in range(17 * authors):
        whole = wholes[number % authors % len(wholes)]
        starts = [draw.randrange(len(whole) - 50) for _ in range(length // 50)]
        posts.append(Post(number, "".join(whole[at : at + 50] for at in starts), str(number % authors)))
    outcome, seconds = run(posts, "auto", seed, Limits(min_length=1))
    print(
        f"{authors} authors, {len(posts)} texts of {length} characters: {seconds:.0f} s, "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB at the peak (on Linux), "
        f"a model file of {len(dump_model(outcome.model)) / 2**20:.0f} MB"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--methods", nargs="+", default=[method.name for method in methods_for("pair")])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--authors", type=int)
    parser.add_argument("--length", type=int, default=1300)
    given = parser.parse_args()
    if given.authors:
        growth(given.folder, given.authors, given.length, given.seed)
    else:
        accuracy(given.folder, given.methods, given.seed)
