"""Times the error browser on a run of 100,000 predictions, beside Browse, in processor time.

python -m benchmarks.errors [--rows 100000]
"""

import argparse
import json
import os
import random
import statistics
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import django

DATA = Path(__file__).parents[2] / "shared" / "data"
RUN = "/p/forum/runs/1/"
QUERIES = (
    "q=野球",
    "q=い",
    "thread=t7",
    "column=board&value=b1",
    "low=0.6&high=0.9",
    "reviewed=no",
    "cause=irony",
)


def write_posts(path: Path, count: int) -> None:
    """Real posts, numbered to tell copies apart. The labels follow one letter, with a tenth flipped."""
    lines, chance = (DATA / "forum_posts.jsonl").read_text(encoding="utf-8").splitlines(), random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for number, line in enumerate(islice(cycle(lines), count)):
            text = json.loads(line)["text"]
            label = "harmful" if ("な" in text) != (chance.random() < 0.1) else "harmless"
            row = {"text": f"{text} {number}", "label": label, "thread": f"t{number // 50}"}
            print(json.dumps(row | {"board": f"b{number % 4}"}), file=file)


def prepare(folder: Path, count: int) -> None:
    from django.core.management import call_command

    from annotation.jobs import run_now
    from annotation.models import Item, Project
    from modeling.review.index_jobs import KIND

    write_posts(folder / "posts.jsonl", count)
    call_command("import", folder / "posts.jsonl", "--project", "forum", "--task", "harmful")
    call_command("train", "--project", "forum", "--method", "naive-bayes")
    project, start = Project.objects.get(), time.process_time()
    run_now(project, KIND, {"run": 1})
    print(f"Indexed in {time.process_time() - start:.1f} s")
    for item in Item.objects.all()[:500]:
        project.cause_tags.create(item=item, name="irony")


def measure() -> None:
    from django.test import Client

    from annotation.models import User

    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get_or_create(username="owner", is_superuser=True)[0])

    def once(address: str) -> float:
        start = time.process_time()
        assert client.get(address).status_code == 200
        return 1000 * (time.process_time() - start)

    def milliseconds(address: str) -> float:
        return statistics.median(once(address) for _ in range(7))

    baseline = milliseconds("/p/forum/browse/")
    print(f"| Browse | {baseline:.0f} ms | 1.0 |")
    lists = [
        "items/",
        "items/?column=board&value=b1",
        "items/?outcome=wrong",
        *(f"items/?outcome=wrong&{query}" for query in QUERIES),
    ]
    for page in [*lists, "errors/500/similar/", "try/?from=500"]:
        taken = milliseconds(RUN + page)
        print(f"| `{page}` | {taken:.0f} ms | {taken / baseline:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(MIWAKE_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        prepare(Path(folder), rows)
        measure()


if __name__ == "__main__":
    main()
