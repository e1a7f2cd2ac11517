"""The search for weak slices, on real posts with invented errors.

    python benchmarks/slices.py FOLDER_OF_CORPORA/forum_posts.jsonl [--rows 5000] [--seeds 100]

Errors fall at random, but by label and by thread. The search should find nothing until every post with ｗ is
flagged.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path

import django
import numpy as np
from scipy.special import expit

from modeling.evaluation.metrics import figures
from modeling.evaluation.predictions import Predictions
from modeling.evaluation.weak_slices import weak_slices

KEYS = ("harmful", "harmless")
POSTS_A_THREAD = 50


def chances(truth: np.ndarray, threads: np.ndarray, seed: int) -> np.ndarray:
    """Of being harmful, as a model that reads nothing might give them."""
    random = np.random.default_rng(seed)
    luck = 0.4 * random.normal(size=threads.max() + 1)[threads]
    return expit(
        np.where(truth == 0, 1, -1) * (np.where(truth == 0, 1, 2.5) + luck + random.logistic(size=len(truth)))
    )


def measure(texts: list[str], seeds: int, folder: Path) -> None:
    from django.core.files.base import ContentFile
    from django.test import Client

    from annotation.importing import import_file
    from annotation.jobs import run_now
    from annotation.management.base import prepare_database
    from annotation.models import Item, User
    from annotation.projects import create_project
    from modeling.slices.candidates import candidates
    from modeling.slices.subjects import subjects_of

    truth = (np.random.default_rng(0).random(len(texts)) > 0.2).astype(int)
    threads = np.arange(len(texts)) // POSTS_A_THREAD
    path = folder / "posts.jsonl"
    rows = (
        {"text": text, "label": KEYS[truth[at]], "thread": f"t{threads[at]}"} for at, text in enumerate(texts)
    )
    path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    prepare_database()
    project, client = create_project("forum", "harmful"), Client(SERVER_NAME="localhost")
    import_file(project, path)
    client.force_login(User.objects.create_superuser("owner"))

    ids = np.array(Item.objects.order_by("id").values_list("id", flat=True))
    harmful = np.where(["ｗ" in text for text in texts], 0.99, chances(truth, threads, 0))
    scores = np.column_stack([harmful, 1 - harmful])
    predictions = Predictions(ids, truth, scores.argmax(axis=1), scores, threads, np.ones(len(ids), bool))
    run = project.runs.create(
        number=1,
        method="linear",
        seed=0,
        seconds=0,
        labels=[{"id": project.labels.get(key=key).id, "key": key} for key in KEYS],
        figures=figures(predictions, KEYS, 0),
        thresholds=[0.5, 0.5],
        predictions_file=ContentFile(predictions.to_bytes(), "predictions.npz"),
    )
    run_now(project, "slices", {"run": 1})
    print(
        "found:", [each["name"] for each in client.get("/api/projects/forum/runs/1/slices/").json()["slices"]]
    )

    if seeds:
        slices = candidates(subjects_of(run, ids.tolist()), lambda done: None)
        tried = list(slices.values()), [rule.kind for rule in slices]
        answers = ((chances(truth, threads, seed) < 0.5).astype(int) for seed in range(seeds))
        found = sum(bool(weak_slices(*tried, truth, each, [threads])) for each in answers)
        print(f"with nothing planted, some of {len(slices)} slices is found for {found} of {seeds} seeds")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rows", type=int, default=5000)
    parser.add_argument("--seeds", type=int, default=100)
    options = parser.parse_args()
    texts = [json.loads(line)["text"] for line in options.corpus.read_bytes().splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"MIWAKE_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "config.settings"}
        django.setup()
        measure([texts[at % len(texts)] for at in range(options.rows)], options.seeds, Path(folder))


if __name__ == "__main__":
    main()
