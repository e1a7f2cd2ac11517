"""Times save-and-next by this process's CPU time, in each situation that gives the queue more to do.

python -m benchmarks.labelling [--ahead 100000]
"""

import argparse
import json
import os
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import django

from tests.server import new_database

LABELS = 300


def measure(folder: Path, ahead: int) -> None:
    from django.core.management import call_command
    from django.test import Client

    from annotation.importing import import_file
    from annotation.importing.inserting import insert
    from annotation.models import Annotation, Gold, Item, Project, User
    from annotation.people.members import annotator_of
    from annotation.projects import create_project

    call_command("migrate", verbosity=0)
    project = create_project("forum", "harmful")
    path = folder / "posts.txt"
    path.write_text("\n".join(f"投稿 {number}" for number in range(ahead + 20 * LABELS)), encoding="utf-8")
    import_file(project, path)
    harmless, means = project.labels.get(key="harmless"), []

    def person(name: str) -> tuple[Client, User]:
        client, user = Client(headers={"host": "localhost"}), User.objects.create_superuser(name)
        client.force_login(user)
        return client, user

    def timed(situation: str, client: Client) -> None:
        held: list[int] = []
        times = []
        for _ in range(LABELS + 1):
            shown = {"label": "harmless", "seconds": 1, "blurred": False}
            body: dict[str, Any] = {
                "answers": [{"item": one, **shown} for one in held[:1]],
                "holding": held[1:],
            }
            start = time.process_time()
            reply = client.post("/api/projects/forum/queue/", json.dumps(body), "application/json")
            times.append((time.process_time() - start) * 1000)
            held = reply.json()["held"]
        mean = statistics.mean(times[1:])
        means.append(mean)
        print(f"| {situation} | {mean:.1f} ms | {mean / means[0]:.2f} | {times[0]:.0f} ms |", flush=True)

    print("| situation | a label | ratio | first request |\n| --- | --- | --- | --- |")
    timed("one annotation an item", person("first")[0])
    Project.objects.update(annotations_per_item=2)
    waiting = Item.objects.filter(needed__gt=0).order_by("id")
    waiting.update(needed=2)
    leader, user = person("leader")
    begun = list(waiting.values_list("id", flat=True)[:ahead])
    mine = {"annotator_id": annotator_of(project, user).id, "label_id": harmless.id}
    insert(Annotation, ["item_id"], ((item,) for item in begun), **mine)
    waiting.filter(id__lte=begun[-1]).update(needed=1)
    timed(f"{ahead:,} items ahead of the team", leader)
    timed("finishing those", person("follower")[0])
    gold = list(waiting.reverse().values_list("id", flat=True)[:1000])
    Item.objects.filter(id__in=gold).update(needed=0, label=harmless, origin=Item.Origin.RULING)
    Gold.objects.bulk_create(Gold(item_id=item, project=project) for item in gold)
    careful = person("careful")[0]
    timed("the same, with 1,000 hidden checks", careful)
    careful.patch("/api/account/exposure/", {"blur": "likely", "daily_cap": 50}, "application/json")
    timed("and with blurring and a daily cap", careful)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ahead", type=int, default=100_000, help="items that one person has answered")
    if os.environ.get("DATABASE_URL"):
        os.environ["DATABASE_URL"] = new_database(os.environ["DATABASE_URL"])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(MIWAKE_DATA_DIR=scratch, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        measure(Path(scratch), parser.parse_args().ahead)
