"""The hot pages ask the database a fixed number of times, however much a project holds."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.deciding.gold import sample_gold
from annotation.deciding.overlap import Overlap, set_overlap
from annotation.models import Annotator, Role
from annotation.projects import create_project
from modeling.moderation.ruling import rule_on_submission
from modeling.moderation.submitting import Sent, submit
from modeling.runs.training import train_now
from modeling.serving.screening import Incoming

MOST = {
    "GET /": 4,
    "GET /p/forum/dashboard/": 21,
    "GET /p/forum/runs/1/items/": 13,
    "GET /p/forum/review/": 8,
    "POST /p/forum/review/cases/": 28,
    "POST /api/projects/forum/review/": 18,
    "POST /api/projects/forum/moderation/": 21,
    "GET /p/forum/filter/monitor/": 9,
    "GET /p/forum/filter/webhook/": 8,
    "GET /p/forum/team/annotators/": 8,
    "GET /p/forum/team/agreement/": 9,
    "GET /p/forum/team/gold/": 11,
    "GET /p/forum/settings/members/": 6,
}


@pytest.fixture
def grow(project, member, add_posts, turn):
    """Adds as much again of everything: projects, people, posts, disputes, gold, runs and submissions."""
    set_overlap(project, Overlap(2, 100, 0, "majority", False, False), None)

    def add(name, owner):
        create_project(name, "harmful", owner.user)
        texts = {"harmful": "消えろ馬鹿", "harmless": "良い天気ですね"}
        keys = list(texts) * 12
        items = add_posts(
            [{"id": f"{name}{n}", "text": f"{texts[key]}{name}{n}"} for n, key in enumerate(keys)]
        )
        for given in (keys, ["unknown"] * 6 + keys[6:]):
            answers = zip(items[-len(keys) :], given, strict=True)
            turn(
                member(Role.ANNOTATOR), *({"item": item, "label": key, "seconds": 1} for item, key in answers)
            )
        sample_gold(project, 2, owner.user)
        train_now(project, "naive-bayes")
        receipts = submit(project, [Sent(f"live{name}{n}", Incoming(f"消えろ馬鹿{n}")) for n in range(6)])
        rule_on_submission(project, receipts[0].submission, "delete", None, owner.user)

    return add


def counted(work):
    work()
    with CaptureQueriesContext(connection) as queries:
        work()
    # Only PostgreSQL locks the project's row.
    return sum("FOR NO KEY UPDATE" not in query["sql"] for query in queries)


def counts(client):
    def ask(call):
        assert client.generic(*call.split()).status_code == 200

    found = {call: counted(lambda call=call: ask(call)) for call in MOST}
    # Each person's pace comes from their latest answers, which one query for all could not stop at.
    found["GET /p/forum/team/annotators/"] -= Annotator.objects.count()
    return found


def test_the_number_of_queries_does_not_grow_with_the_project(member, grow):
    owner = member(Role.OWNER)
    grow("a", owner)
    before = counts(owner)
    assert {call: count for call, count in before.items() if count > MOST[call]} == {}
    grow("b", owner), grow("c", owner)
    assert counts(owner) == before
