"""Times consensus and review by processor time, on three simulated annotators.

python -m benchmarks.consensus [--posts 100000]
"""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Callable, Iterable
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

import django
from django.core.management import call_command

from benchmarks.speed import DATA


def timed(action: Callable[[], object], repeats: int = 1) -> float:
    start = time.process_time()
    for _ in range(repeats):
        action()
    return (time.process_time() - start) / repeats


def report(name: str, seconds: float, baseline: float) -> None:
    print(f"| {name} | {seconds * 1000:,.1f} ms | {seconds / baseline:.2f} |", flush=True)


def measure(folder: Path, count: int) -> None:
    from annotation import jobs
    from annotation.deciding import resettling, reviewing
    from annotation.deciding.overlap import REFIT
    from annotation.importing import import_file
    from annotation.labelling.duplicates import new_originals
    from annotation.models import Item, Project, User
    from annotation.projects import create_project

    def load(project: Project, rows: Iterable[dict[str, Any]]) -> float:
        path = folder / "posts.jsonl"
        path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        return timed(lambda: import_file(project, path))

    corpus = map(json.loads, (DATA / "morality.jsonl").read_text(encoding="utf-8").splitlines())
    texts = [f"{row['text']}{n}" if n % 20 else "草" for n, row in enumerate(islice(cycle(corpus), count))]
    user, random = User.objects.create_user("reviewer"), Random(0)
    project = create_project("x", "harmful", user)
    whole = load(project, ({"id": n, "text": text} for n, text in enumerate(texts)))
    report("Import, with one post in 20 a duplicate", whole, whole)
    unpublished = Project(id=project.id, task=project.task)
    report("Of that, finding the duplicates", timed(lambda: list(new_originals(unpublished))), whole)
    rows = (
        {
            "id": n,
            "text": text,
            "annotator": name,
            "label": "harmful" if random.random() < 0.1 else "harmless",
        }
        for n, text in enumerate(texts)
        for name in "abc"
    )
    project = create_project("y", "harmful", user)
    report("Import with three annotations an item", load(project, rows), whole)
    Project.objects.filter(id=project.id).update(annotations_per_item=4, consensus="dawid-skene")
    work = {"route": "settings"}
    report("Updating every item", timed(lambda: jobs.run_now(project, resettling.KIND, work)), whole)
    report("Fitting Dawid-Skene and recounting", timed(lambda: jobs.run_now(project, REFIT, {})), whole)

    Project.objects.filter(id=project.id).update(annotations_per_item=3)
    jobs.run_now(project, resettling.KIND, work)
    label = project.labels.earliest("id")

    def rule_and_draw() -> None:
        case = reviewing.draw_cases(project, user)[0]
        reviewing.rule_on_case(project, case.row.item, label, "", user, case.seen)
        reviewing.queue_sizes(project)

    lookup = timed(lambda: Item.objects.of(project).first(), 200)
    report("Reading one item", lookup, lookup)
    report("A ruling and the next cases", timed(rule_and_draw, 50), lookup)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=100_000)
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"MIWAKE_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "config.settings"}
        django.setup()
        call_command("migrate", verbosity=0)
        measure(Path(folder), parser.parse_args().posts)


if __name__ == "__main__":
    main()
