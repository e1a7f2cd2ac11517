"""Accuracy, speed and memory of the same-author methods.

python -m benchmarks.verification FOLDER_OF_CORPORA [--methods auto b-dif b-dif+tf_idf …] [--seed N]
python -m benchmarks.verification FOLDER_OF_CORPORA --authors 600 [--length 1300]
python -m benchmarks.verification FOLDER_OF_CORPORA --http

The second form makes up a corpus of that many authors, with 17 texts each, and measures only its cost.
"""

import argparse
import json
import random
import statistics
import sys
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from modeling.evaluation.authors import Limits, Post, gather
from modeling.evaluation.case_results import CaseResults
from modeling.evaluation.cases import Case
from modeling.evaluation.fewer import Trials
from modeling.evaluation.metrics import auc
from modeling.evaluation.pair_experiment import PairOutcome, run_on_authors
from modeling.evaluation.pair_measures import cllr
from modeling.methods.registry import find_method
from modeling.methods.storage import dump_model
from modeling.text.analysis import Text
from tests.server import Server

CORPORA = ("authors_chat", "authors_prose")
TF_IDF = "+tf_idf"
METHODS = ("auto", "b-dif", "b-sum", "b-con", f"b-dif{TF_IDF}")


def read(path: Path) -> list[Post]:
    rows = map(json.loads, path.read_bytes().splitlines())
    return [Post(number, row["text"], row["author"]) for number, row in enumerate(rows)]


def run(posts: list[Post], method: str, seed: int, limits: Limits) -> tuple[PairOutcome, float]:
    """Processor seconds, from raw text to the served model."""
    name, weighted, _ = method.partition(TF_IDF)
    estimator = find_method(name, "pair").build({"seed": seed} | ({"tf_idf": True} if weighted else {}))
    started = time.process_time()
    outcome = run_on_authors(estimator, gather(posts, limits, seed))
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
        outcome.model.examine(Case(tuple(references), questioned))
        times.append(time.process_time() - started)
    return 1000 * statistics.median(times)


def by_references(outcome: PairOutcome) -> Iterator[str]:
    """A calibrated model's mean probability is its prior."""
    trials, prior = Trials(**outcome.model.trials_), outcome.model.prior_
    for count in np.unique(trials.references):
        own = trials.references == count
        truth, scores = trials.truth[own], trials.score[own]
        flagged = scores > trials.threshold[own]
        mean = prior * scores[truth].mean() + (1 - prior) * scores[~truth].mean()
        errors = f"{1 - flagged[truth].mean():.1%} | {flagged[~truth].mean():.1%}"
        yield f"{count} | {errors} | {mean:.3f} | {cllr(truth, scores, prior):.2f}"


def accuracy(folder: Path, methods: list[str], seed: int) -> None:
    print("| corpus | method | precision | recall | F | AUC | seconds a run | ms a verification |")
    print("| --- " * 8 + "|")
    fewer = []
    for name, method in product(CORPORA, methods):
        posts = read(folder / f"{name}.jsonl")
        outcome, seconds = run(posts, method, seed, Limits())
        rows, cost = outcome.results, f"{seconds:.0f} | {warm_milliseconds(outcome, posts):.0f}"
        print(f"| {name} | {method} | {measures(rows, rows.score, rows.predicted)} | {cost} |")
        # An r- method is the same forest, with its threshold left at a half.
        if method.startswith("b-"):
            print(f"| {name} | r{method[1:]} | {measures(rows, rows.score, rows.score > 0.5)} | | |")
        if method == "auto":
            print(f"| {name} | style only | {measures(rows, rows.style_score, rows.style_predicted)} | | |")
            fewer += [f"| {name} | {row} |" for row in by_references(outcome)]
        sys.stdout.flush()
    print("\n| corpus | references | missed | wrongly suspected | mean probability | Cllr |")
    print("| --- " * 6 + "|", *fewer, sep="\n")


def over_http(folder: Path) -> None:
    """The median wall time of a question to a real server, beside that of a refused question."""
    for name in CORPORA:
        corpus = folder.resolve() / f"{name}.jsonl"
        posts = read(corpus)
        with TemporaryDirectory() as data, Server(data) as server:
            server.command("import", corpus, "--project", "pairs", "--task", "author-pair")
            server.command("train", "--project", "pairs")
            client, texts = server.session(), [post.text for post in posts]
            questions = {
                "too short": [{"text": "はい", "references": texts[:1]}] * 30,
                "19 pasted": [
                    {"text": texts[at], "references": texts[at + 1 : at + 20]} for at in range(0, 600, 20)
                ],
                "an author": [{"text": text, "author": posts[-1].author} for text in texts[:30]],
            }
            for kind, asked in questions.items():
                times = []
                for question in asked:
                    started = time.perf_counter()
                    client.post(
                        f"{server.url}/api/projects/pairs/same-author/", json=question
                    ).raise_for_status()
                    times.append(time.perf_counter() - started)
                print(f"{name}, {kind}: {1000 * statistics.median(times):.0f} ms", flush=True)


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
    parser.add_argument("--methods", nargs="+", default=METHODS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--authors", type=int)
    parser.add_argument("--length", type=int, default=1300)
    parser.add_argument("--http", action="store_true")
    given = parser.parse_args()
    if given.authors:
        growth(given.folder, given.authors, given.length, given.seed)
    elif given.http:
        over_http(given.folder)
    else:
        accuracy(given.folder, given.methods, given.seed)
