"""Times the main loop through a real server, each step beside the least that plain Python needs for it.

python -m benchmarks.speed [--times 10]
"""

import argparse
import json
import secrets
import shutil
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import psutil
import requests
from playwright.sync_api import Page, Response, sync_playwright

from tests.server import Server, eventually

DATA = Path(__file__).parents[2] / "shared" / "data"
LABELLED = 10_000

# From the last key's own time stamp until another text is laid out and only painting is left.
TIME_KEYS = """(selector) => {
  const text = () => document.querySelector(selector)?.textContent.trim();
  let pressed, shown = text();
  window.times = [];
  addEventListener("keydown", (event) => { pressed = event.timeStamp; }, true);
  new MutationObserver(() => {
    if (!text() || text() === shown) return;
    shown = text();
    document.querySelector(selector).getBoundingClientRect();
    times.push(performance.now() - pressed);
  }).observe(document.body, { subtree: true, childList: true, characterData: true });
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
        self.harmless = 0

    def wait(self, response: requests.Response) -> None:
        job = f"{self.url}/jobs/{response.json()['id']}/"
        eventually(lambda: self.session.get(job).json()["finished"], seconds=3600)
        assert self.session.get(job).json()["state"] == "done"

    def upload(self, path: Path) -> None:
        self.wait(self.session.post(f"{self.url}/imports/", files={"file": (path.name, path.read_bytes())}))

    def retrain(self, method: str) -> None:
        self.wait(self.session.post(f"{self.url}/runs/", json={"method": method}))

    def label(self) -> None:
        """With all that the labelling page sends."""
        self.harmless = self.harmless or self._turn([])["labels"][1]["id"]
        answer = {
            **{"item": self.held[0], "label_id": self.harmless, "detail": "", "skipped": False},
            **{"seconds": 1.5, "blurred": False, "hinted": False, "guideline_version": 0},
            **{"entry": secrets.token_hex(9), "given": datetime.now(UTC).isoformat()},
        }
        assert not self._turn([answer])["refused"]

    def _turn(self, answers: list[dict[str, Any]]) -> Any:
        body = {"tab": "benchmark", "answers": answers, "holding": self.held[1:], "opening": not answers}
        reply = self.session.post(f"{self.url}/queue/", json=body).json()
        self.held = reply["held"]
        return reply

    def get(self, path: str, **query: Any) -> requests.Response:
        response = self.session.get(self.url + path, params=query)
        response.raise_for_status()
        return response


def plain_import(path: Path, database: sqlite3.Connection) -> None:
    with database, path.open(encoding="utf-8") as lines:
        database.execute("CREATE TABLE post (id PRIMARY KEY, text, label)")
        rows = ((row["id"], row["text"], row.get("label")) for row in map(json.loads, lines))
        database.executemany("INSERT INTO post VALUES (?, ?, ?)", rows)


def plain_export(database: sqlite3.Connection) -> str:
    rows = database.execute("SELECT * FROM post WHERE label IS NOT NULL")
    return "\n".join(json.dumps(dict(zip(("id", "text", "label"), row, strict=True))) for row in rows)


@contextmanager
def signed_in_page(url: str, session: requests.Session) -> Iterator[tuple[Page, dict[str, Response]]]:
    """A page that can reach no other host, and the scripts that it has loaded, by address."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        page, scripts = browser.new_page(service_workers="block"), {}
        page.context.add_cookies([{"name": c.name, "value": c.value, "url": url} for c in session.cookies])
        page.route(lambda address: not address.startswith(f"{url}/"), lambda route: route.abort())
        page.on("response", lambda r: r.request.resource_type == "script" and scripts.setdefault(r.url, r))
        yield page, scripts


def open_labelling(page: Page, url: str, project: str) -> None:
    page.goto(f"{url}/p/{project}/label/")
    page.click("dialog[open] button")


def key_to_next(page: Page, selector: str, keys: Sequence[str], repeats: int) -> float:
    """Only the last of the keys is timed. Each is pressed once the page has had time to finish its work."""
    page.wait_for_selector(selector, timeout=120_000)
    page.evaluate(TIME_KEYS, selector)
    for done in range(repeats):
        for key in keys:
            page.wait_for_timeout(700)
            page.keyboard.press(key)
        eventually(lambda done=done: page.evaluate("times.length") > done)
    return statistics.median(page.evaluate("times")) / 1000


def owner_of(server: Server) -> requests.Session:
    session = server.session()
    eventually(lambda: session.get(f"{server.url}/healthz").json()["worker"])
    return session


def invited(server: Server, owner: requests.Session, project: str, number: int) -> Client:
    return Client(server, server.session(server.invite(owner, project), f"annotator{number}"), project)


def forum_posts() -> list[dict[str, str]]:
    return [json.loads(line) for line in (DATA / "forum_posts.jsonl").read_bytes().splitlines()]


def write_posts(folder: Path, posts: Sequence[dict[str, Any]]) -> Path:
    path = folder / "posts.jsonl"
    path.write_text("".join(json.dumps(post, ensure_ascii=False) + "\n" for post in posts), encoding="utf-8")
    return path


def families(pids: Sequence[int]) -> list[psutil.Process]:
    parents = map(psutil.Process, pids)
    return [process for parent in parents for process in (parent, *parent.children(recursive=True))]


def memory_of(pids: Sequence[int]) -> int:
    return sum(process.memory_info().rss for process in families(pids))


def until_idle(pids: Sequence[int]) -> None:
    """Work that goes on in the background, as after an import, must not be timed with the next step."""

    def spent() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in families(pids))

    def idle() -> bool:
        before = spent()
        time.sleep(2)
        return spent() - before < 0.2

    eventually(idle, seconds=900)


def measure(server: Server, times: int) -> None:
    session, processes = owner_of(server), [server.process.pid]
    session.post(f"{server.url}/api/projects/", json={"name": "forum", "task": "harmful"})
    rows = [{**post, "id": f"{copy}-{post['id']}"} for copy in range(times) for post in forum_posts()]
    for row in rows[: LABELLED * times]:
        row["label"] = "harmless"
    client, posts = Client(server, session, "forum"), write_posts(server.folder, rows)
    plain = sqlite3.connect(server.folder / "plain.sqlite3")
    print("| work | Miwake | baseline | ratio |\n| --- | --- | --- | --- |")

    until_idle(processes)
    floor = seconds(lambda: plain_import(posts, plain))
    report("import", seconds(lambda: client.upload(posts)), "`json` and `sqlite3`", floor)
    until_idle(processes)
    memory = memory_of(processes)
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
    annotators = [invited(server, session, "forum", number) for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        together = seconds(lambda: list(pool.map(lambda one: seconds(one.label, 100), annotators)))
    report("a label, with 8 annotators at once", together / 800, *ping)
    with signed_in_page(server.url, session) as (tab, _):
        open_labelling(tab, server.url, "forum")
        report("key to next text", key_to_next(tab, "#text", ["2"], 30), "one frame", 1 / 60)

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
