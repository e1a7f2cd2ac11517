"""Times a run's pages at 100,000 predictions through a real server, and the slider in Chromium.

    python -m benchmarks.review [--size 100000] [--folder KEPT] [--only TEXT]

The texts are real forum posts; labels and scores are drawn at random. Add other pages to `PAGES`.
"""

import argparse
import json
import os
import shutil
import statistics
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import django
import numpy as np
import psutil
import requests
from playwright.sync_api import Page, sync_playwright

from benchmarks.speed import DATA
from tests.server import PASSWORD, USERNAME, Server, eventually

# In `forum`, runs 2 and 3 are cross-validated and run 4 has a test set. In `pairs`, runs 1 and 2 share cases.
PAGES = [
    "/p/forum/runs/3/",
    "/api/projects/forum/runs/3/curves/",
    "/p/forum/runs/",
    "/p/forum/runs/3/items/?outcome=wrong",
    "/p/forum/runs/3/goal/",
    "/p/forum/runs/3/goal/?kind=precision&precision=0.8&share=2",
    "/p/forum/runs/4/goal/?kind=budget&budget=50",
    "/p/forum/runs/3/against/?run=2",
    "/p/forum/runs/3/against/?run=2&labels=later&show=fixed&page=50",
    "/p/pairs/runs/2/",
    "/api/projects/pairs/runs/2/curves/",
    "/p/pairs/runs/2/goal/",
    "/p/pairs/runs/2/against/",
]
REPEATS = 5
FRAME = 1000 / 60
THREAD = 50
TRAINED_ON = 1000

# Each stop in turn, one a frame.
DRAG = """async (slider) => {
  for (let stop = 0; stop <= slider.max; stop++) {
    slider.value = stop;
    slider.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
  }
  return Number(slider.max) + 1;
}"""


def import_posts(server: Server, size: int) -> None:
    """A real model, trained on the first posts, lends its file to the drawn runs."""
    lines = (DATA / "forum_posts.jsonl").read_text(encoding="utf-8").splitlines()
    harmful = np.random.default_rng(0).random(size) < 0.1
    rows = [
        {"id": at, "text": json.loads(line)["text"], "thread": at // THREAD, "author": at % 997}
        | {"label": "harmful" if harmful[at] else "harmless"}
        for at, line in enumerate(islice(cycle(lines), size))
    ]

    def load(name: str, part: list[dict[str, Any]], project: str, task: str) -> None:
        (server.folder / name).write_text("\n".join(map(json.dumps, part)), encoding="utf-8")
        server.command("import", name, "--project", project, "--task", task)

    load("first.jsonl", rows[:TRAINED_ON], "forum", "harmful")
    server.command("train", "--project", "forum", "--method", "naive-bayes")
    load("rest.jsonl", rows[TRAINED_ON:], "forum", "harmful")
    load("pairs.jsonl", [row | {"label": None} for row in rows[:TRAINED_ON]], "pairs", "author-pair")


def drawn_scores(positive: np.ndarray, seed: int) -> np.ndarray:
    """Runs share most of their noise, as two real models do."""
    shared, own = (np.random.default_rng(each).normal(size=len(positive)) for each in (100, seed))
    return 1 / (1 + np.exp(-(3 * positive - 2.5 + 1.2 * shared + 0.6 * own)))


def add_runs(size: int) -> None:
    from django.core.files.base import ContentFile
    from django.utils.module_loading import import_string

    from annotation.models import Item, Job, Project
    from modeling.evaluation.case_results import CaseResult, CaseResults
    from modeling.evaluation.cases import KEYS
    from modeling.evaluation.metrics import figures
    from modeling.evaluation.predictions import Predictions
    from modeling.training import AFTER_RUN

    def add(project: Project, keys: Any, rows: Predictions, file: bytes, **fields: Any) -> None:
        run = project.runs.create(
            number=project.runs.count() + 1,
            seed=0,
            seconds=0,
            labels=[{"id": project.labels.get(key=key).id, "key": key} for key in keys],
            thresholds=[0.5, 0.5],
            figures=figures(rows, keys, 0) | {"cross_validated": bool(rows.tested.all())},
            predictions_file=ContentFile(file, "drawn.npz"),
            **fields,
        )
        for step in AFTER_RUN:
            import_string(step)(run)

    random = np.random.default_rng(0)
    forum, pairs = (Project.objects.get(slug=slug) for slug in ("forum", "pairs"))
    ids, keys = zip(*Item.objects.of(forum).order_by("id").values_list("id", "label__key"), strict=True)
    harmful, threads = np.array(keys) == "harmful", np.arange(size) // THREAD
    relabelled = harmful ^ (random.random(size) < 0.01)
    model = {"method": "naive-bayes", "model_file": forum.runs.get().model_file.name}
    everything, order = np.ones(size, bool), random.permutation(size)
    for seed, truth, tested in (
        (1, relabelled, everything),
        (2, harmful, everything),
        (3, harmful, threads % 5 == 0),
    ):
        score = drawn_scores(truth, seed)
        scores = np.column_stack([score, 1 - score])
        rows = Predictions(np.array(ids), 1 - truth, scores.argmax(1), scores, threads, tested).select(order)
        add(forum, ("harmful", "harmless"), rows, rows.to_bytes(), **model)

    posts = random.choice(list(pairs.posts.values_list("id", flat=True)), (size, 4)).tolist()
    for seed in (1, 2):
        cases = CaseResults.of(
            [
                CaseResult(
                    *((own[0],), tuple((post,) for post in own[1:]), f"author {at // 20}", "someone"),
                    *(
                        300 + at % 700,
                        at % 5,
                        bool(harmful[at]),
                        score,
                        score > 0.5,
                        score,
                        score > 0.5,
                        0.5,
                        0.1,
                    ),
                )
                for at, (own, score) in enumerate(
                    zip(posts, drawn_scores(harmful, seed).tolist(), strict=True)
                )
            ]
        )
        add(pairs, KEYS, cases.predictions(), cases.to_bytes(), method="auto")
    eventually(lambda: not Job.objects.filter(state__in=Job.UNFINISHED).exists(), seconds=3600)


def timed(session: requests.Session, server: Server, address: str) -> tuple[float, float]:
    """Milliseconds by the clock, and of the server's processor."""
    process = psutil.Process(server.process.pid)
    used, start = sum(process.cpu_times()[:2]), time.perf_counter()
    session.get(server.url + address).raise_for_status()
    return 1000 * (time.perf_counter() - start), 1000 * (sum(process.cpu_times()[:2]) - used)


def plain_curve(size: int) -> float:
    """Milliseconds that scikit-learn takes for one precision-recall curve."""
    from sklearn.metrics import precision_recall_curve

    positive = np.random.default_rng(0).random(size) < 0.1
    scores, start = drawn_scores(positive, 1), time.process_time()
    for _ in range(REPEATS):
        precision_recall_curve(positive, scores)
    return 1000 * (time.process_time() - start) / REPEATS


def slider_step(page: Page) -> float:
    """Milliseconds of the browser's main thread: script, style, layout and paint."""
    page.wait_for_selector("#chart-roc.drawn", timeout=120_000)
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def used() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    before = used()
    steps = page.locator("#threshold").evaluate(DRAG)
    return 1000 * (used() - before) / steps


def measure(server: Server, size: int, only: str) -> None:
    baseline, session = plain_curve(size), requests.Session()
    session.trust_env = False
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{server.url}/sign-in/")
        page.fill("[name=username]", USERNAME)
        page.fill("[name=password]", PASSWORD)
        page.click("main button.primary")
        page.wait_for_selector("form[action='/sign-out/']")
        session.cookies.update({each["name"]: each["value"] for each in page.context.cookies()})

        print(f"Baseline: one precision-recall curve by scikit-learn, {baseline:.0f} ms of processor.\n")
        print("| page | clock, ms | processor, first | processor, later | ÷ baseline |")
        print("| --- | --- | --- | --- | --- |")
        for address in [each for each in PAGES if only in each]:
            clock, used = zip(*(timed(session, server, address) for _ in range(REPEATS + 1)), strict=True)
            median, mean = statistics.median(clock[1:]), statistics.mean(used[1:])
            print(f"| `{address}` | {median:.0f} | {used[0]:.0f} | {mean:.0f} | {mean / baseline:.1f} |")

        page.goto(server.url + PAGES[0])
        step = slider_step(page)
        print(f"\nA step of the slider: {step:.1f} ms of processor, or {step / FRAME:.2f} of a frame.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--folder", type=Path, help="keep the data here, and use it again next time")
    parser.add_argument("--only", default="", help="time the pages whose address holds this")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        server = Server(options.folder or temporary)
        server.folder.mkdir(parents=True, exist_ok=True)
        if built := (server.folder / "data").exists():
            server.first_link = ""
        with server:
            if not built:
                server.session()
                import_posts(server, options.size)
                os.environ.update(server.environment, DJANGO_SETTINGS_MODULE="config.settings")
                django.setup()
                add_runs(options.size)
            measure(server, options.size, options.only)


if __name__ == "__main__":
    main()
