"""Times scoring over HTTP with `auto`, idle and while a run is training, beside the server's cheapest answer.

python -m benchmarks.serving [--seconds 4]
"""

import argparse
import json
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection
from itertools import count

import psutil
import requests

from benchmarks.speed import DATA, Client
from tests.server import Server, eventually

CORPUS = "review_polarity"
SCORE = "/api/projects/forum/score/"
CLIENTS = 8
BATCH = 200


@dataclass(frozen=True)
class Timing:
    waits: list[float]
    seconds: float
    cpu: float


@dataclass(frozen=True)
class Load:
    server: Server
    token: str
    seconds: float

    def send(self, path: str, bodies: list[bytes], clients: int = 1, every: float = 0) -> Timing:
        """With `every`, requests fall due at that interval, and each wait counts from when it was due."""
        numbers, web = count(), psutil.Process(self.server.process.pid)
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}

        def client(_: int) -> list[float]:
            waits = []
            with closing(HTTPConnection(self.server.host, self.server.port)) as connection:
                while (now := time.perf_counter()) < start + self.seconds:
                    number = next(numbers)
                    due = start + number * every if every else now
                    if due > now:
                        time.sleep(due - now)
                    body = bodies[number % len(bodies)] if bodies else None
                    connection.request("POST" if body else "GET", path, body, headers)
                    response = connection.getresponse()
                    content = response.read()
                    waits.append(time.perf_counter() - due)
                    assert response.status == 200, content
            return waits

        cpu, start = sum(web.cpu_times()[:2]), time.perf_counter()
        with ThreadPoolExecutor(clients) as pool:
            waits = [wait for own in pool.map(client, range(clients)) for wait in own]
        return Timing(waits, time.perf_counter() - start, sum(web.cpu_times()[:2]) - cpu)


def measure(load: Load, texts: list[str], state: str) -> None:
    def bodies(*rows: dict[str, object]) -> list[bytes]:
        return [json.dumps(row, ensure_ascii=False).encode() for row in rows]

    singles = bodies(*({"text": text} for text in texts))
    batches = bodies(*({"texts": texts[at : at + BATCH]} for at in range(0, len(texts) - BATCH, BATCH)))
    floor = load.send("/healthz", [])
    report(f"{state}: `/healthz`", floor, floor)
    report(f"{state}: one post at a time", load.send(SCORE, singles), floor)
    report(f"{state}: 300 a second offered", load.send(SCORE, singles, CLIENTS, 1 / 300), floor)
    report(f"{state}: {CLIENTS} clients, flat out", load.send(SCORE, singles, CLIENTS), floor)
    report(f"{state}: batches of {BATCH}, 2 clients", load.send(SCORE, batches, 2), floor, BATCH)


def report(work: str, timing: Timing, floor: Timing, posts: int = 1) -> None:
    median, done = statistics.median(timing.waits), len(timing.waits) * posts
    p99 = statistics.quantiles(timing.waits, n=100, method="inclusive")[-1]
    print(
        f"| {work} | {median * 1000:.1f} | {p99 * 1000:.1f} | {max(timing.waits) * 1000:.0f} "
        f"| {done / timing.seconds:,.0f} | {timing.cpu / done * 1000:.2f} "
        f"| {median / statistics.median(floor.waits):.1f} |",
        flush=True,
    )


def prepare(server: Server, session: requests.Session) -> Client:
    eventually(lambda: session.get(f"{server.url}/healthz").json()["worker"])
    session.post(f"{server.url}/api/projects/", json={"name": "forum"})
    client = Client(server, session, "forum")
    client.upload(DATA / f"{CORPUS}.jsonl")
    client.retrain("auto")
    session.patch(f"{client.url}/filter/", json={"held": ["negative"]}).raise_for_status()
    return client


def main(server: Server, seconds: float) -> None:
    session = server.session()
    client = prepare(server, session)
    load = Load(server, session.post(f"{client.url}/filter/tokens/", json={}).json()["token"], seconds)
    posts = (json.loads(line)["text"] for line in (DATA / "forum_posts.jsonl").read_bytes().splitlines())
    texts = [text for text in posts if text.strip()]
    print(
        "| work | median, ms | p99, ms | worst, ms | posts a second | CPU a post, ms | median ÷ `/healthz` |"
    )
    print("| --- " * 7 + "|")
    measure(load, texts, "idle")

    def state(job: int) -> str:
        return session.get(f"{client.url}/jobs/{job}/").json()["state"]

    # A project's runs follow one another, so the worker stays busy.
    recipes = ({"method": "auto", "parameters": {"seed": seed}} for seed in range(1, 20))
    jobs = [session.post(f"{client.url}/runs/", json=recipe).json()["id"] for recipe in recipes]
    eventually(lambda: state(jobs[0]) != "queued")
    measure(load, texts, "training")
    assert any(state(job) == "queued" for job in jobs), "The training ended before the measuring did."


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=4, help="for each row")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Server(scratch) as running:
        main(running, arguments.seconds)
