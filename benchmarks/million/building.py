"""Fills the installation at MIWAKE_DATA_DIR. Django must be set up."""

import json
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from annotation.deciding.consensus import rule, settle
from annotation.deciding.gold import sample_gold
from annotation.formats.cells import batches
from annotation.importing import import_file
from annotation.importing.inserting import insert
from annotation.jobs import work_on
from annotation.locking import locked
from annotation.models import Annotation, Annotator, Item, Job, Project, Role, Token, User
from annotation.models.exposure import Exposure
from annotation.pairs import Draw, draw_pairs
from annotation.people.members import annotator_of
from annotation.people.tokens import digest
from annotation.projects import create_project
from benchmarks.million import forum
from benchmarks.million.installation import ANNOTATORS, PASSWORD, TOKEN
from modeling.comparing.starting import start_comparison, start_curve
from modeling.moderation.submitting import Sent, submit
from modeling.ordering.seeds import Query, start_search
from modeling.ordering.starting import set_order, start_due_orderings
from modeling.runs.training import queue_run
from modeling.serving.screening import Incoming
from modeling.verification.serving import queue_scan
from modeling.word_lists import save_words
from tests.modeling.attribution import corpus
from tests.modeling.pair_pages import forum as writers

SARCASM = Path(__file__).parents[1] / "data" / "sarcasm.jsonl"
FIELDS = ["item_id", "annotator_id", "label_id", "skipped", "flagged", "note", "current", "entry", "given"]


def build(posts: int) -> None:
    """A fifth as many annotations as posts. One item in five goes to three people."""
    random.seed(0)
    migrate()
    owner = User.objects.create_superuser("owner", password=PASSWORD)
    Token.objects.create(user=owner, name="benchmark", digest=digest(TOKEN))
    project = create_project("forum", "harmful", owner)
    project.annotations_per_item, project.overlap_percent = 3, 20
    project.save()
    team = _team(project)
    with _step("Importing"):
        for path in forum.write_posts(settings.DATA_DIR, posts):
            import_file(project, path, by=owner)
            path.unlink()
    with _step("Labelling"):
        _label(project, team, posts // 5)
        _review(project, owner, posts)
    with _step("A run, and the jobs that follow it"):
        queue_run(project, "naive-bayes", by=owner)
        _work()
    _serve(project, posts // 100)
    _compare(project, owner)
    _add_other_kinds(owner, posts // 20)
    connection.close()


def migrate() -> None:
    call_command("migrate", verbosity=0)


def _serve(project: Project, posts: int) -> None:
    with _step("Submitting"):
        save_words(project.labels.get(key="harmful"), forum.RUDE[:5])
        for batch in batches(forum.posts(posts, "live"), 1000):
            submit(project, [Sent(p["id"], Incoming(p["text"]), p["thread"], p["author"]) for p in batch])
    with _step("Ordering the queue"):
        start_due_orderings()
        _work()


def _compare(project: Project, owner: User) -> None:
    """Its run is the second, which the first is compared with."""
    with _step("A comparison"):
        start_comparison(project, ["naive-bayes"], 1, owner)
        _work()


def _add_other_kinds(owner: User, posts: int) -> None:
    """For the pages that only they have. Each trains on a few invented posts, and then gets the forum's."""
    folder = settings.DATA_DIR
    sentences = [row for post in SARCASM.read_bytes().splitlines() for row in json.loads(post)["sentences"]]
    kinds = (
        ("sentences", "sarcasm-slander", corpus.save(folder / "c.jsonl", sentences), "naive-bayes", {}),
        ("pairs", "author-pair", writers.write_forum(folder / "a.jsonl"), "auto", writers.SMALL),
        ("authors", "attribution", corpus.save(folder / "b.jsonl", corpus.rows()), "auto", {"length": 300}),
    )
    (path, *_) = forum.write_posts(folder, posts)
    with _step("The other kinds of project"):
        for name, task, first, method, parameters in kinds:
            project = create_project(name, task, owner)
            import_file(project, first, by=owner)
            queue_run(project, method, parameters, owner)
            _work()
            if name == "pairs":
                queue_scan(project, owner)
                _work()
            if name == "sentences":
                queue_run(project, "sarcasm-patterns", by=owner)
                start_curve(project, "naive-bayes", by=owner)
                start_search(project, Query(words=["部屋"]), owner)
                _work()
            import_file(project, path, by=owner)
            if name == "pairs":
                draw_pairs(project, Draw(count=max(posts // 100, 10)))
            set_order(project, "file")
            _work()
    for file in folder.glob("*.jsonl"):
        file.unlink()


@contextmanager
def _step(name: str) -> Iterator[None]:
    wall, processor = time.monotonic(), time.process_time()
    yield
    wall, processor = time.monotonic() - wall, time.process_time() - processor
    print(f"{name}: {wall:.0f} s, {processor:.0f} s of processor time", flush=True)


def _work() -> None:
    while job := Job.objects.filter(state=Job.State.QUEUED).first():
        work_on(job.id)
    assert not (failed := Job.objects.filter(state=Job.State.FAILED)), failed[0].message


def _team(project: Project) -> list[Annotator]:
    password = make_password(PASSWORD)
    users = [User.objects.create(username=f"annotator{n}", password=password) for n in range(ANNOTATORS)]
    for user in users:
        project.memberships.create(user=user, role=Role.ANNOTATOR)
    Exposure.objects.bulk_create(Exposure(user=user, notice_read=True) for user in User.objects.all())
    team = [annotator_of(project, user) for user in users]
    project.annotators.update(guideline_read=project.guideline_version)
    return team


def _label(project: Project, team: list[Annotator], total: int) -> None:
    """Items from all over the project, over ninety days, with skips, flags and changes of mind."""
    chance, labels = random.Random(0), dict(project.labels.values_list("key", "id"))
    waiting = Item.objects.of(project).filter(needed__gt=0)
    chosen = chance.sample(list(waiting.order_by("id").values_list("id", flat=True)), total)
    began, step, made = timezone.now() - timedelta(days=90), timedelta(days=90) / (total + 10), 0
    for batch in batches(chosen, 2000):
        rows: list[tuple[Any, ...]] = []
        for item, text, needed in waiting.filter(id__in=batch).values_list("id", "post__text", "needed"):
            truth = forum.truth(text, chance)
            # Some items still wait for their other annotators.
            for person in chance.sample(team, needed if chance.random() < 0.98 else 1)[: total - made]:
                label = labels[truth if chance.random() < 0.88 else chance.choice(list(labels))]
                given = connection.ops.adapt_datetimefield_value(began + step * made)
                skipped, flagged = chance.random() < 0.005, chance.random() < 0.003
                if chance.random() < 0.03:
                    rows.append((item, person.id, labels["unknown"], False, False, "", False, "first", given))
                note = "判断に迷いました" * flagged
                answer = (None if skipped else label, skipped, flagged, note)
                rows.append((item, person.id, *answer, True, f"answer-{made}", given))
                made += 1
        with locked(project):
            timed = [(*row, round(chance.lognormvariate(1.2, 0.6), 1)) for row in rows]
            insert(Annotation, [*FIELDS, "seconds"], timed, guideline_version=project.guideline_version)
            settle(project, {row[0] for row in rows})
        if made == total:
            return


def _review(project: Project, owner: User, posts: int) -> None:
    harmful = project.labels.get(key="harmful")
    with locked(project):
        for item in Item.objects.filter(dispute__project=project)[: max(posts // 2000, 10)]:
            rule(project, item, harmful, owner)
        sample_gold(project, 5, owner, practice=True)
        checks = sample_gold(project, min(posts // 250, 100), owner)
        for person in project.annotators.all():
            for purpose, gold in (("practice", project.gold.filter(practice=True)), ("check", checks[::2])):
                answered = person.annotations.filter(item__gold__project=project).values_list("item_id")
                items = Item.objects.filter(id__in=[each.item_id for each in gold]).exclude(id__in=answered)
                rows = [(*row, purpose) for row in items.values_list("id", "label_id")]
                insert(Annotation, ["item_id", "label_id", "entry"], rows, annotator=person, purpose=purpose)
