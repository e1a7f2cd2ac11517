"""Both attribution methods on the novels, beside the tables of the paper, and on two other corpora.

python benchmarks/attribution.py FOLDER_OF_CORPORA [paper] [auto] [others]
"""

import argparse
import json
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from modeling.evaluation.attribution import (
    Comparison,
    compare,
    fit_weights,
    run_attribution,
    with_held_out_weights,
)
from modeling.evaluation.splits import Example
from modeling.evaluation.standings import measure
from modeling.evaluation.works import build_sets
from modeling.methods.attribution.auto import Auto
from modeling.methods.attribution.joining import LENGTHS, Joined, Work, by_author
from modeling.methods.attribution.weighted import WeightedFeatures
from modeling.text.analysis import Text

# By feature: complete and partial accuracy alone (table 1), then retention and mean weight (table 2).
PAPER_FEATURES = (
    (58.28, 84.00, 64.10, 0.1801),
    (61.71, 87.43, 92.31, 0.4398),
    (33.71, 61.14, 100.00, 0.1468),
    (21.71, 42.86, 69.23, 0.1602),
    (29.72, 54.86, 38.46, 0.0361),
    (9.71, 30.28, 35.90, 0.0293),
    (12.00, 22.86, 15.38, 0.0025),
    (9.14, 20.00, 17.95, 0.0062),
    (17.14, 30.80, 20.51, 0.0022),
    (7.43, 16.00, 7.92, 0.0011),
)
# Complete accuracy, partial accuracy and distance.
PAPER_SETS = {
    ("3", "1"): (68.57, 94.29, 320),
    ("3", "2"): (71.43, 94.28, 233),
    ("3", "3"): (77.14, 97.14, 250),
    ("3", "4"): (74.29, 100.00, 234),
    ("3", "5"): (62.86, 88.57, 232),
    ("4", "6"): (65.71, 80.00, 295),
    ("4", "7"): (66.89, 88.57, 275),
    ("4", "8"): (68.57, 97.14, 218),
    ("4", "α"): (52.50, 52.50, 331),
    ("5", "6"): (65.71, 88.57, 256),
    ("5", "7"): (68.57, 91.43, 211),
    ("5", "8"): (71.43, 100.00, 209),
    ("5", "α"): (60.00, 60.00, 294),
}


def read_rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def novels(folder: Path, name: str) -> list[Work]:
    rows = read_rows(folder / "novels.jsonl")
    return [Work(row["author"], row["text"]) for row in rows if name in row["sets"]]


def halves(works: Sequence[Work]) -> list[Joined]:
    """Set α: few of its authors fill two texts, so each one's works are dealt into two even piles."""
    texts = []
    for author, own in by_author(works).items():
        piles: list[list[Work]] = [[], []]
        for work in sorted(own, key=lambda work: -len(work.text)):
            min(piles, key=lambda pile: sum(len(each.text) for each in pile)).append(work)
        texts += [Joined(author, tuple(pile), LENGTHS[0]) for pile in piles]
    return texts


def table(*headings: str) -> None:
    print(f"\n| {' | '.join(headings)} |\n{'| --- ' * len(headings)}|")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def cells(comparisons: Iterable[Comparison], intervals: bool = False) -> list[str]:
    found = measure(list(comparisons))
    shares = [
        f"{100 * found[name]['value']:.1f}"
        + (" ({:.0f} to {:.0f})".format(*100 * np.array(found[name]["interval"])) if intervals else "")
        for name in ("complete", "partial")
    ]
    return [*shares, f"{found['distance']['value']:.0f}"]


def paper(folder: Path) -> None:
    method, alone = WeightedFeatures(), np.eye(len(WeightedFeatures.views))
    sets = [*build_sets(novels(folder, "main"), LENGTHS[0], 0, 8), halves(novels(folder, "alpha"))]
    compared = dict(zip("12345678α", (compare(method, texts) for texts in sets), strict=True))
    fitted = list(compared.values())[:5]
    weights = fit_weights(fitted)
    table("feature", "complete", "paper", "partial", "paper", "retention", "paper", "weight", "paper")
    for at, (view, theirs) in enumerate(zip(method.views, PAPER_FEATURES, strict=True)):
        ours = cells(each.weighed(alone[at]) for each in fitted)[:2]
        ours += [f"{100 * weights.retention[at]:.1f}", f"{weights.mean[at]:.3f}"]
        row(view.name, *(cell for pair in zip(ours, theirs, strict=True) for cell in pair))
    table("table", "set", "complete", "paper", "partial", "paper", "distance", "paper")
    for (number, name), published in PAPER_SETS.items():
        ours = cells([compared[name].weighed(alone[0] if number == "4" else weights.mean)])
        row(number, name, *(cell for pair in zip(ours, published, strict=True) for cell in pair))
    table("`weighted-features`", "complete", "partial", "distance")
    row("`main`, held-out authors", *cells(with_held_out_weights(fitted, 0), intervals=True))
    known = {work.author for work in novels(folder, "main")}
    strangers = compare(method, [text for text in sets[-1] if text.author not in known])
    row("α without the authors of `main`", *cells([strangers.weighed(weights.mean)], intervals=True))
    short = [compare(method, texts) for texts in build_sets(novels(folder, "main"), 2000, 0, 5)]
    row("`main` at 2,000, held-out authors", *cells(with_held_out_weights(short, 0), intervals=True))


def auto(folder: Path) -> None:
    table("`auto`", "complete", "partial", "distance")
    main = novels(folder, "main")
    named = {f"`main` at {length:,}": build_sets(main, length, 0, 5) for length in (30_000, 10_000, 2000)}
    for name, sets in (named | {"α": [halves(novels(folder, "alpha"))]}).items():
        row(name, *cells((compare(Auto(), texts).weighed(np.ones(1)) for texts in sets), intervals=True))


def others(folder: Path) -> None:
    """Whole runs with the default settings, as in a project."""
    table(
        "corpus", "method", "length", "complete", "partial", "new texts: first by length", "time ÷ `auto`'s"
    )
    for corpus in ("authors_prose", "authors_chat"):
        rows = enumerate(read_rows(folder / f"{corpus}.jsonl"))
        examples = [Example(at, Text(each["text"]), each["author"], at, "") for at, each in rows]
        seconds = []
        for name, method in (("auto", Auto()), ("weighted-features", WeightedFeatures())):
            started = time.process_time()
            run = run_attribution(method, examples)
            seconds.append(time.process_time() - started)
            trials = ", ".join(f"{each['length']:,}: {100 * each['first']:.0f}" for each in run.model.trials_)
            ratio = f"{seconds[-1] / seconds[0]:.1f}"
            row(f"`{corpus}`", f"`{name}`", f"{run.length:,}", *cells(run.comparisons)[:2], trials, ratio)


def main() -> None:
    parts = {part.__name__: part for part in (paper, auto, others)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options.folder)


if __name__ == "__main__":
    main()
