"""Two projects whose runs have 100,000 predictions, for `benchmarks.run_pages`.

The texts are real forum posts. In `forum`, run 1 is really trained; run 2 is drawn at random on slightly
different labels, and run 3 on a test set. In `pairs`, runs 1 and 2 are drawn on the same cases.
"""

import json
import time
from itertools import cycle, islice
from typing import Any

import numpy as np

from benchmarks.speed import DATA
from tests.server import Server

THREAD = 50
PAIR_POSTS = 1000
TAGGED = 500


def import_and_train(server: Server, size: int) -> None:
    """The posts are numbered to tell copies apart. Their labels follow one letter, with a tenth flipped."""
    lines = (DATA / "forum_posts.jsonl").read_text(encoding="utf-8").splitlines()
    flipped = np.random.default_rng(0).random(size) < 0.1
    rows = [
        {"id": at, "text": f"{text} {at}", "thread": f"t{at // THREAD}", "author": at % 997}
        | {"board": f"b{at % 4}", "label": "harmful" if ("な" in text) != flipped[at] else "harmless"}
        for at, text in enumerate(islice(cycle(json.loads(line)["text"] for line in lines), size))
    ]
    pool = [row | {"label": None} for row in rows[:PAIR_POSTS]]
    for project, task, part in (("forum", "harmful", rows), ("pairs", "author-pair", pool)):
        (server.folder / "posts.jsonl").write_text("\n".join(map(json.dumps, part)), encoding="utf-8")
        server.command("import", "posts.jsonl", "--project", project, "--task", task)
    server.command("train", "--project", "forum", "--method", "naive-bayes")


def drawn_scores(positive: np.ndarray, seed: int) -> np.ndarray:
    """Runs share most of their noise, as two real models do."""
    shared, own = (np.random.default_rng(each).normal(size=len(positive)) for each in (100, seed))
    return 1 / (1 + np.exp(-(3 * positive - 2.5 + 1.2 * shared + 0.6 * own)))


def add_runs(size: int) -> None:
    """Needs Django set up on the server's data."""
    from django.core.files.base import ContentFile

    from annotation.models import Item, Project
    from modeling.evaluation.case_results import CaseResult, CaseResults
    from modeling.evaluation.cases import KEYS
    from modeling.evaluation.metrics import figures
    from modeling.evaluation.predictions import Predictions

    def add(project: Project, keys: Any, rows: Predictions, file: bytes, **fields: Any) -> None:
        project.runs.create(
            number=project.runs.count() + 1,
            seed=0,
            seconds=0,
            labels=[{"id": project.labels.get(key=key).id, "key": key} for key in keys],
            thresholds=[0.5, 0.5],
            figures=figures(rows, keys, 0) | {"cross_validated": bool(rows.tested.all())},
            predictions_file=ContentFile(file, "drawn.npz"),
            **fields,
        )

    random = np.random.default_rng(0)
    forum, pairs = (Project.objects.get(slug=slug) for slug in ("forum", "pairs"))
    ids, keys = zip(*Item.objects.of(forum).order_by("id").values_list("id", "label__key"), strict=True)
    for item in ids[:TAGGED]:
        forum.cause_tags.create(item_id=item, name="irony")
    harmful, threads = np.array(keys) == "harmful", np.arange(size) // THREAD
    relabelled, order = harmful ^ (random.random(size) < 0.01), random.permutation(size)
    model = {"method": "naive-bayes", "model_file": forum.runs.get().model_file.name}
    for seed, truth, tested in ((1, relabelled, np.ones(size, bool)), (2, harmful, threads % 5 == 0)):
        score = drawn_scores(truth, seed)
        scores = np.column_stack([score, 1 - score])
        rows = Predictions(np.array(ids), 1 - truth, scores.argmax(1), scores, threads, tested).select(order)
        add(forum, ("harmful", "harmless"), rows, rows.to_bytes(), **model)

    posts = random.choice(list(pairs.posts.values_list("id", flat=True)), (size, 4)).tolist()
    different = random.random(size) < 0.1

    def case(at: int, score: float) -> CaseResult:
        questioned, *references = ((post,) for post in posts[at])
        who = f"author {at // 20}", "someone"
        answers = bool(different[at]), score, score > 0.5, score, score > 0.5
        return CaseResult(questioned, tuple(references), *who, 300 + at % 700, at % 5, *answers, 0.5, 0.1)

    for seed in (1, 2):
        cases = CaseResults.of([case(*each) for each in enumerate(drawn_scores(different, seed).tolist())])
        add(pairs, KEYS, cases.predictions(), cases.to_bytes(), method="auto")


def follow_up() -> dict[str, float]:
    """Does the jobs that follow a run. Gives the processor's seconds for each."""
    from annotation.jobs import run_now
    from annotation.models import Project
    from modeling.review.index_jobs import KIND as INDEX
    from modeling.slices.starting import KIND as SEARCH

    taken = {}
    for name, kind in (("Indexing for similar items", INDEX), ("The search for weak slices", SEARCH)):
        start = time.process_time()
        run_now(Project.objects.get(slug="forum"), kind, {"run": 1})
        taken[name] = time.process_time() - start
    return taken
