"""Times submitting and moderating in a small and a large project, beside scoring alone.

python -m benchmarks.moderation [--posts 1000000]
"""

import argparse
import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from itertools import count, cycle

import django

from benchmarks.speed import DATA

SMALL = 2000
# Copies the first submitted posts under new names, which is quicker than submitting a million.
COPIES = (
    """INSERT INTO annotation_post
      (id, project_id, source_id, external_id, text, folded, thread, title, author, time, split)
    SELECT id + {by}, project_id, source_id, 'copy' || (id + {by}), text, folded, '', '', '', '', ''
    FROM annotation_post WHERE id <= {rows}""",
    """INSERT INTO annotation_item (id, project_id, post_id, kind, detail, origin, needed, priority)
    SELECT id + {by}, project_id, post_id + {by}, kind, '', '', 1, 0
    FROM annotation_item WHERE id <= {rows}""",
    """INSERT INTO modeling_submission
      (id, project_id, post_id, name, wording, revision,
       answer, created, placed, reason, chance, ruling, abuse)
    SELECT id + {by}, project_id, post_id + {by}, hex(randomblob(16)), hex(randomblob(16)), 1,
      answer, created, placed, reason, chance, '', FALSE
    FROM modeling_submission WHERE id <= {rows}""",
    "UPDATE annotation_project SET visible_through = {by} + {rows}",
)


def median_ms(work: Callable[[], object], times: int) -> float:
    taken = []
    for _ in range(times):
        began = time.process_time()
        work()
        taken.append(time.process_time() - began)
    return statistics.median(taken) * 1000


def measure(size: int) -> None:
    from django.db import connection
    from django.test import Client

    from annotation.models import User
    from annotation.projects import create_project
    from modeling.serving.tokens import create_token
    from modeling.word_lists import save_words

    lines = (DATA / "forum_posts.jsonl").read_text(encoding="utf-8").splitlines()
    posts = ({"id": n, "text": f"{n} {json.loads(line)['text']}"} for n, line in zip(count(), cycle(lines)))
    project, owner = create_project("x", "harmful"), Client(SERVER_NAME="localhost")
    owner.force_login(User.objects.create_superuser("owner"))
    save_words(project.labels.get(key="harmful"), ["バカ", "馬鹿", "死ね", "クズ", "アホ"])
    forum = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {create_token(project)[1]}"})

    def call(client: Client, address: str, body: object) -> dict:  # type: ignore[type-arg]
        response = client.post(f"/api/projects/x/{address}", body, "application/json")
        assert response.status_code == 200, response.content
        return dict(response.json())

    def batch() -> None:
        call(forum, "submissions/", {"posts": [next(posts) for _ in range(1000)]})

    def rule() -> None:
        case = call(owner, "moderation/", {})["cases"][0]
        call(owner, f"submissions/{case['submission']}/ruling/", {"action": "delete"})

    works: dict[str, tuple[Callable[[], object], int]] = {
        "Scoring a post": (lambda: call(forum, "score/", next(posts)), 50),
        "Submitting a post": (lambda: call(forum, "submissions/", next(posts)), 50),
        "Submitting 1,000": (batch, 3),
        "The next cases, and a ruling": (rule, 10),
        "The monitor": (lambda: owner.get("/p/x/filter/monitor/"), 3),
    }
    for _ in range(SMALL // 1000):
        batch()
    for total in (SMALL, size):
        with connection.cursor() as cursor:
            while (have := project.submissions.count()) < total:
                for statement in COPIES:
                    cursor.execute(statement.format(by=have, rows=min(have, total - have)))
        times = {name: median_ms(*work) for name, work in works.items()}
        for name, taken in times.items():
            print(
                f"| {total:,} | {name} | {taken:.1f} ms | {taken / times['Scoring a post']:.1f} |", flush=True
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=1_000_000)
    size = parser.parse_args().posts
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(MIWAKE_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        measure(size)


if __name__ == "__main__":
    main()
