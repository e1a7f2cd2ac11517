import json
import os
import socket
from contextlib import contextmanager
from dataclasses import dataclass

import pytest
from django.db import transaction
from django.test import Client

from annotation.importing import import_file
from annotation.jobs import work_on
from annotation.models import Item, Job, Project, Role, User
from annotation.projects import create_project
from modeling.runs.training import train_now
from tests.modeling import corpus
from tests.modeling.attribution import corpus as writers
from tests.modeling.pair_pages import forum

# FUZZ=5 tries five times as many requests and files, and every odd value.
EFFORT = int(os.environ.get("FUZZ", 1))
ODD_TEXTS = [
    *("", " ", "a\0b", "-1", "0", "1", "0.5", "NaN", "inf", "1e999", "²", "١", "1,1", "nan,nan", "1:2"),
    *(
        str(2**31),
        str(2**63),
        "-" + "9" * 30,
        "9" * 5000,
        "あ" * 300,
        "a\r\nb",
        "%_\\",
        "{",
        "[[",
        "../a",
        "😀",
    ),
]


@dataclass(frozen=True)
class Installation:
    client: Client
    projects: list[Project]


@contextmanager
def undone():
    """Jobs that a request queues go with it, so none is ever run."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@pytest.fixture(autouse=True)
def no_calls_out(monkeypatch):
    def refuse(*arguments):
        pytest.fail(f"A request called out: {arguments}")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)


@pytest.fixture(scope="package")
def installation(django_db_setup, django_db_blocker, tmp_path_factory):
    """A trained project of each sort, and their administrator."""
    with django_db_blocker.unblock(), undone():
        client = Client()
        client.user = User.objects.create_superuser("owner")
        client.force_login(client.user)
        folder = tmp_path_factory.mktemp("posts")
        yield Installation(client, [fill(client, folder, *sort) for sort in sorts()])


def sorts():
    posts = [
        {"id": at, "text": text, "label": label if at % 9 else None, "thread": at % 20, "board": at % 2}
        for at, (text, label) in enumerate(corpus.posts())
    ]
    for post in posts[::7]:
        post["text"] = corpus.OPENINGS[0] + f"{post['id']}番だ"
    names = {"harmful": "slander", "harmless": "none"}
    sentences = [post | {"label": names.get(post["label"])} for post in posts]
    pairs = [{"author": f"user{who}", "text": forum.post(who, at)} for who in range(30) for at in range(8)]
    yield "harmful", posts, "naive-bayes", {}
    yield "sarcasm-slander", sentences, "slander-svm", {}
    yield "attribution", writers.rows(), "auto", {}
    yield "author-pair", pairs, "auto", forum.SMALL


def fill(client, folder, task, rows, method, parameters):
    project = create_project(task, task, client.user)
    project.memberships.create(user=User.objects.create_user(f"{task}-member"), role=Role.ANNOTATOR)
    import_file(project, forum.write_rows(folder / f"{task}.jsonl", rows))
    project.refresh_from_db()

    def send(method, address, **body):
        response = client.generic(
            method, f"/api/projects/{task}/{address}", json.dumps(body), "application/json"
        )
        assert response.status_code < 300, response.content
        return response.json()

    if task == "author-pair":
        send("POST", "pairs/", count=6, min_length=10)
    label = project.labels.first()
    held = send("POST", "queue/")["held"]
    send(
        "POST", "queue/", answers=[{"item": item, "label_id": label.id, "flagged": True} for item in held[:3]]
    )
    train_now(project, method, parameters)
    if task in ("harmful", "sarcasm-slander"):
        train_now(project, method, parameters)
        send("POST", "filter/tokens/")
        send("POST", "submissions/", id="sent", text="隣の部署の課長はクズで無能で馬鹿だと思う")
        send("PUT", f"gold/{Item.objects.of(project).exclude(label=None).first().id}/")
    if task == "harmful":
        send("POST", "comparisons/", methods=[method])
        send("POST", "order/searches/", words=["馬鹿"])
    while job := project.jobs.filter(state=Job.State.QUEUED).order_by("id").first():
        work_on(job.id)
    return project
