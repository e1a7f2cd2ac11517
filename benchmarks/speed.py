"""Times the main loop through a real server, each step beside the least that plain Python needs for it.

python -m benchmarks.speed [--times 10]
"""

import argparse
import json
import shutil
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import psutil
import requests
from playwright.sync_api import sync_playwright

from tests.server import Server, eventually

DATA = Path(__file__).parents[2] / "shared" / "data"
LABELLED = 10_000

# From the key's own time stamp until the next text is laid out and only painting is left.
TIME_KEYS = """() => {
  window.times = [];
  addEventListener("keydown", (event) => {
    document.getElementById("text").getBoundingClientRect();
    times.push(performance.now() - event.timeStamp);
  });
}"""


def seconds(work: Callable[[], Any], repeats: int = 1) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(repeats))


def report(work: str, ours: float, baseline: str, theirs: float) -> None:
    print(
        f"| {work} | {ours * 1000:,.1f} ms | {baseline}, {theirs * 1000:,.1f} ms | {ours / theirs:.1f} |",
        flush=True,
    )


class Client:
    def __init__(self, server: Server, session: requests.Session, project: str) -> None:
        self.session, self.url = session, f"{server.url}/api/projects/{project}"
        self.held: list[int] = []

    def wait(self, response: requests.Response) -> None:
        job = f"{self.url}/jobs/{response.json()['id']}/"
        eventually(lambda: self.session.get(job).json()["finished"], seconds=3600)
        assert self.session.get(job).json()["state"] == "done"

    def upload(self, path: Path) -> None:
        self.wait(self.session.post(f"{self.url}/imports/", files={"file": (path.name, path.read_bytes())}))

    def retrain(self, method: str) -> None:
        self.wait(self.session.post(f"{self.url}/runs/", json={"method": method}))

    def label(self) -> None:
        answers = [{"item": item, "label": "harmless"} for item in self.held[:1]]
        body = {"answers": answers, "holding": self.held[1:]}
        self.held = self.session.post(f"{self.url}/queue/", json=body).json()["held"]

    def get(self, path: str, **query: Any) -> None:
        self.session.get(self.url + path, params=query).raise_for_status()


def plain_import(path: Path, database: sqlite3.Connection) -> None:
    with database, path.open(encoding="utf-8") as lines:
        database.execute("CREATE TABLE post (id PRIMARY KEY, text, label)")
        rows = ((row["id"], row["text"], row.get("label")) for row in map(json.loads, lines))
        database.executemany("INSERT INTO post VALUES (?, ?, ?)", rows)


def plain_export(database: sqlite3.Connection) -> str:
    rows = database.execute("SELECT * FROM post WHERE label IS NOT NULL")
    return "\n".join(json.dumps(dict(zip(("id", "text", "label"), row, strict=True))) for row in rows)


def key_to_next(server: Server, session: requests.Session) -> float:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.context.add_cookies(
            [{"name": one.name, "value": one.value, "url": server.url} for one in session.cookies]
        )
        page.goto(f"{server.url}/p/forum/label/")
        page.click("dialog[open] button")
        page.evaluate(TIME_KEYS)
        for _ in range(100):
            before = page.get_attribute("#card", "data-item")
            page.keyboard.press("2")
            assert page.get_attribute("#card", "data-item") != before
            page.wait_for_timeout(100)
        return statistics.median(page.evaluate("times")) / 1000


def team(server: Server, owner: requests.Session, size: int) -> list[Client]:
    return [
        Client(server, server.session(server.invite(owner, "forum"), f"annotator{n}"), "forum")
        for n in range(size)
    ]


def forum_posts(folder: Path, times: int) -> Path:
    posts = [json.loads(line) for line in (DATA / "forum_posts.jsonl").read_bytes().splitlines()]
    rows = [{**post, "id": f"{copy}-{post['id']}"} for copy in range(times) for post in posts]
    for row in rows[: LABELLED * times]:
        row["label"] = "harmless"
    path = folder / "forum.jsonl"
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path


def measure(server: Server, times: int) -> None:
    session = server.session()
    eventually(lambda: session.get(f"{server.url}/healthz").json()["worker"])
    session.post(f"{server.url}/api/projects/", json={"name": "forum", "task": "harmful"})
    client, posts = Client(server, session, "forum"), forum_posts(server.folder, times)
    plain = sqlite3.connect(server.folder / "plain.sqlite3")
    print("| work | Miwake | baseline | ratio |\n| --- | --- | --- | --- |")

    floor = seconds(lambda: plain_import(posts, plain))
    report("import", seconds(lambda: client.upload(posts)), "`json` and `sqlite3`", floor)
    web = psutil.Process(server.process.pid)
    memory = sum(process.memory_info().rss for process in (web, *web.children(recursive=True)))
    # The worker looks through new posts for listed words, which would be timed along with the next steps.
    time.sleep(2)
    eventually(lambda: sum(child.cpu_percent(0.5) for child in web.children()) < 20)
    floor = seconds(lambda: plain_export(plain), 5)
    report(
        "export the labelled posts",
        seconds(lambda: client.get("/export/", labelled=True), 5),
        "`json` and `sqlite3`",
        floor,
    )
    floor = seconds(
        lambda: plain.execute("SELECT count(*) FROM post WHERE text LIKE '%野球%'").fetchall(), 20
    )
    report(
        "search for 野球, API", seconds(lambda: client.get("/items/", q="野球"), 20), "a bare `LIKE`", floor
    )
    page = f"{server.url}/p/forum/browse/"
    report(
        "search for 野球, page", seconds(lambda: session.get(page + "?q=野球"), 20), "a bare `LIKE`", floor
    )

    ping = "`/healthz`", seconds(lambda: session.get(f"{server.url}/healthz"), 200)
    report("list 30 posts, API", seconds(lambda: client.get("/items/"), 50), *ping)
    report("list 30 posts, page", seconds(lambda: session.get(page), 50), *ping)
    report("save and next", seconds(client.label, 300), *ping)
    annotators = team(server, session, 8)
    with ThreadPoolExecutor(8) as pool:
        together = seconds(lambda: list(pool.map(lambda one: seconds(one.label, 101), annotators)))
    report("a label, with 8 annotators at once", together / 800, *ping)
    report("key to next text", key_to_next(server, session), "one frame", 1 / 60)

    for corpus in ("slander_court", "review_polarity", "morality"):
        session.post(f"{server.url}/api/projects/", json={"name": corpus})
        client = Client(server, session, corpus)
        client.upload(DATA / f"{corpus}.jsonl")
        # The worker's first run also loads the libraries and dictionaries.
        client.retrain("linear" if corpus == "slander_court" else "naive-bayes")
        floor = seconds(partial(client.retrain, "naive-bayes"))
        report(
            f"retrain `auto` on `{corpus}`", seconds(partial(client.retrain, "auto")), "`naive-bayes`", floor
        )
    print(f"\nMemory after the import, all processes: {memory / 1e6:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=1, help="copies of forum_posts.jsonl to import")
    with tempfile.TemporaryDirectory() as scratch, Server(scratch) as running:
        measure(running, parser.parse_args().times)
