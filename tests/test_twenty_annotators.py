"""Twenty people at once, through the real server, on whichever database the tests use."""

import json
import random
import sqlite3
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg2

PEOPLE, ITEMS, EACH = 20, 100, 3
OVERLEASED = """
    SELECT id FROM annotation_item item
    WHERE needed < (SELECT count(*) FROM annotation_lease WHERE item_id = item.id)
"""


def sql(server, statement):
    url = server.environment.get("DATABASE_URL")
    database = (
        psycopg2.connect(url) if url else sqlite3.connect(server.folder / "data/miwake.sqlite3", timeout=60)
    )
    with closing(database), database:
        cursor = database.cursor()
        cursor.execute(statement)
        return cursor.fetchall() if cursor.description else None


def test_every_item_gets_exactly_its_labels_while_the_queue_is_reordered_and_one_person_idles(server):
    owner = server.session()
    posts = server.folder / "posts.txt"
    posts.write_text("\n".join(f"投稿 {number}" for number in range(ITEMS)), encoding="utf-8")
    server.command("import", posts, "--project", "forum", "--task", "harmful")
    sql(server, f"UPDATE annotation_project SET annotations_per_item = {EACH}")
    sql(server, f"UPDATE annotation_item SET needed = {EACH}")
    links = [server.invite(owner, "forum") for _ in range(PEOPLE)]

    def turn(session, *answers):
        response = session.post(f"{server.url}/api/projects/forum/queue/", json={"answers": answers})
        assert response.status_code == 200 and not response.json()["refused"], response.text
        return response.json()["held"]

    def work(session):
        held, labelled = turn(session), []
        while held:
            labelled.append(held[0])
            answer = {"item": held[0], "label": "harmless", "entry": f"on {held[0]}"}
            # Now and then an acknowledgement is lost, and the answer is sent again.
            for _ in range(1 + (held[0] % 10 == 0)):
                held = turn(session, answer)
        return labelled

    finished = threading.Event()

    def reorder_and_watch():
        factors = random.Random(0)
        while not finished.wait(0.2):
            sql(server, f"UPDATE annotation_item SET priority = id * {factors.randrange(1, 101)} % 101")
            assert sql(server, OVERLEASED) == []

    with ThreadPoolExecutor(PEOPLE + 1) as pool:
        people = list(pool.map(server.session, links, (f"person{n}" for n in range(PEOPLE))))
        abandoned = turn(owner)
        watcher = pool.submit(reorder_and_watch)
        try:
            labelled = list(pool.map(work, people))
            waiting = sql(server, "SELECT id, needed FROM annotation_item WHERE needed > 0")
            assert sorted(waiting) == [(item, 1) for item in sorted(abandoned)]
            sql(server, "UPDATE annotation_lease SET expires = '2020-01-01 00:00:00'")
            labelled += pool.map(work, people)
        finally:
            finished.set()
        watcher.result()

    assert list(Counter(item for items in labelled for item in items).values()) == [EACH] * ITEMS
    assert sql(server, "SELECT count(*) FROM annotation_annotation") == [(ITEMS * EACH,)]
    assert turn(owner) == []
    rows = server.command("export", "--project", "forum").splitlines()
    assert [json.loads(row)["label"] for row in rows] == ["harmless"] * ITEMS
