"""How many flipped labels come first among the suspects, beside cleanlab over plain TF-IDF.

cleanlab is no dependency of Miwake. Install it beside it for this script alone:

    pip install --no-deps --target /tmp/cleanlab cleanlab pandas python-dateutil six termcolor tqdm
    PYTHONPATH=/tmp/cleanlab python benchmarks/suspects.py FOLDER_OF_CORPORA/review_polarity.jsonl

Miwake's side is the real thing: `miwake import`, then `miwake suspects`. Each figure is the share of flipped
labels among as many top suspects as there were flips.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

FLIPPED = 0.05
Rows = list[dict[str, Any]]


def flip(rows: Rows, seed: int) -> tuple[Rows, set[str]]:
    random, keys = np.random.default_rng(seed), sorted({row["label"] for row in rows})
    chosen, changed = random.choice(len(rows), round(FLIPPED * len(rows)), replace=False), list(rows)
    for at in chosen:
        others = [key for key in keys if key != rows[at]["label"]]
        changed[at] = rows[at] | {"label": str(random.choice(others))}
    return changed, {str(rows[at]["id"]) for at in chosen}


def by_miwake(rows: Rows) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "posts.jsonl")
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        for arguments in (["import", str(path)], ["suspects"]):
            done = subprocess.run(
                [sys.executable, "-m", "config", *arguments, "--project", "flipped"],
                env=os.environ | {"MIWAKE_DATA_DIR": folder},
                capture_output=True,
                check=True,
            )
    return [json.loads(line)["id"] for line in done.stdout.splitlines()]


def by_cleanlab(rows: Rows, seed: int) -> list[list[str]]:
    """Both of its rankings: the issues that it finds, and every label by its quality. It sees every row."""
    from cleanlab.filter import find_label_issues
    from cleanlab.rank import get_label_quality_scores

    labels = np.unique([row["label"] for row in rows], return_inverse=True)[1]
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True, min_df=2)
    scores = cross_val_predict(
        LogisticRegression(C=4, max_iter=1000),
        vectorizer.fit_transform(row["text"] for row in rows),
        labels,
        cv=StratifiedKFold(5, shuffle=True, random_state=seed),
        method="predict_proba",
    )
    issues = find_label_issues(labels, scores, return_indices_ranked_by="self_confidence", n_jobs=1)
    orders = issues, np.argsort(get_label_quality_scores(labels, scores))
    return [[str(rows[at]["id"]) for at in order] for order in orders]


def processor_seconds() -> float:
    """The commands' included."""
    return sum(os.times()[:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--no-split", action="store_true", help="drop the split column: no row is a test row")
    options = parser.parse_args()
    rows = [json.loads(line) for line in options.corpus.read_bytes().splitlines()]
    if options.no_split:
        rows = [{name: value for name, value in row.items() if name != "split"} for row in rows]
    print("seed  flips  Miwake  cleanlab: issues  quality  time ÷ cleanlab's")
    for seed in options.seeds:
        changed, flipped = flip(rows, seed)
        started = processor_seconds()
        ours, between = by_miwake(changed), processor_seconds()
        theirs = by_cleanlab(changed, seed)
        ratio = (between - started) / (processor_seconds() - between)
        own, issues, quality = (
            len(flipped & set(ids[: len(flipped)])) / len(flipped) for ids in (ours, *theirs)
        )
        print(f"{seed:4d}{len(flipped):7d}{own:8.3f}{issues:18.3f}{quality:9.3f}{ratio:19.1f}", flush=True)


if __name__ == "__main__":
    main()
