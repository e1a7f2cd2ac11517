"""The pages that people use all day take a fixed, small number of queries, whatever the project holds."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models import Role

# Transactions are savepoints in a test, and PostgreSQL locks the project's row as well.
UNCOUNTED = ("SAVEPOINT", "RELEASE", "FOR NO KEY UPDATE")


def queries(call):
    with CaptureQueriesContext(connection) as asked:
        call()
    return sum(not any(word in query["sql"] for word in UNCOUNTED) for query in asked)


@pytest.fixture(params=[(40, 1), (400, 6)], ids=["small", "large"])
def filled(request, project, add_posts):
    """Half of the posts are labelled, by one person or by six."""
    posts, people = request.param
    add_posts(
        [
            {"id": f"p{number}", "text": f"投稿 {number}", "thread": f"t{number % 7}", "number": number}
            | ({"annotator": f"person{person}", "label": "harmless"} if number % 2 else {})
            for number in range(posts)
            for person in range(people if number % 2 else 1)
        ]
    )


def test_save_and_next(filled, member, turn):
    client = member(Role.ANNOTATOR)
    held, counts = turn(client, opening=True)["held"], []

    def label():
        answer = {"item": held[0], "label": "harmless", "blurred": False}
        held[:] = turn(client, answer, holding=held[1:])["held"]

    for _ in range(6):
        counts.append(queries(label))
    # Every third label also draws three items.
    assert counts == [20, 20, 30] * 2


@pytest.mark.parametrize(
    ("address", "role", "expected"),
    [
        ("/p/forum/label/", Role.ANNOTATOR, 6),
        ("/p/forum/browse/", Role.ANNOTATOR, 10),
        ("/p/forum/browse/", Role.OWNER, 12),
        ("/p/forum/browse/?q=投稿&label=harmless", Role.OWNER, 13),
        ("/api/projects/forum/items/", Role.ANNOTATOR, 8),
        ("/api/projects/forum/items/?limit=1000", Role.OWNER, 8),
        ("/api/projects/forum/items/?q=投稿", Role.OWNER, 8),
        ("/api/projects/forum/items/?state=labelled&limit=10", Role.OWNER, 9),
    ],
)
def test_pages(filled, member, address, role, expected):
    client = member(role)
    assert client.get(address).status_code == 200
    assert queries(lambda: client.get(address)) == expected
