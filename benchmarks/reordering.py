"""Times save-and-next through a real server on SQLite, at rest and while a large queue is being scored.

python -m benchmarks.reordering [--times 25] [--seconds 60]
"""

import argparse
import json
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing

import psutil

from benchmarks.speed import DATA, Client, seconds
from tests.server import Server, eventually

PAUSE = 0.05


def database_of(server: Server) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(server.folder / "data" / "miwake.sqlite3", timeout=60))


def multiply(server: Server, times: int) -> int:
    """Copies the waiting posts inside the database, which is much quicker than importing them."""
    with database_of(server) as database, database:
        (last,) = database.execute("SELECT max(id) FROM annotation_item").fetchone()
        waiting = f"SELECT post_id FROM annotation_item WHERE needed > 0 AND id <= {last}"
        for table, post in (("annotation_post", "id"), ("annotation_item", "post_id")):
            names = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
            for copy in range(1, times):
                values = ", ".join(
                    f'"{name}"' + f" + {copy * last}" * (name in ("id", post)) for name in names
                )
                database.execute(
                    f"INSERT INTO {table} SELECT {values} FROM {table} WHERE {post} IN ({waiting})"
                )
                database.commit()
        database.execute(
            "UPDATE annotation_project SET (visible_through, item_count, waiting_count) ="
            " (SELECT max(id), count(*), sum(needed > 0) FROM annotation_item)"
        )
        return int(database.execute("SELECT waiting_count FROM annotation_project").fetchone()[0])


def label_for(client: Client, duration: float) -> list[float]:
    times, end = [], time.monotonic() + duration
    while time.monotonic() < end:
        times.append(seconds(client.label))
        time.sleep(PAUSE)
    return times


def measure(server: Server, times: int, duration: float) -> None:
    session = server.session()
    session.post(f"{server.url}/api/projects/", json={"name": "forum", "task": "harmful"})
    client, keys = Client(server, session, "forum"), {"slander": "harmful", "none": "harmless"}
    court = [json.loads(line) for line in (DATA / "slander_court.jsonl").read_bytes().splitlines()]
    labelled = server.folder / "labelled.jsonl"
    rows = (json.dumps({"id": row["id"], "text": row["text"], "label": keys[row["label"]]}) for row in court)
    labelled.write_text("\n".join(rows), encoding="utf-8")
    client.upload(labelled)
    client.retrain("auto")
    assert server.process
    (worker,) = psutil.Process(server.process.pid).children()

    def order(name: str) -> str:
        return f"{client.url}/jobs/{session.put(f'{client.url}/order/', json={'order': name}).json()['id']}/"

    def stop(job: str) -> None:
        session.delete(job)
        eventually(lambda: session.get(job).json()["finished"])

    def rest(job: str) -> list[float]:
        stop(job)
        return label_for(client, duration / 4)

    order("file")
    client.upload(DATA / "forum_posts.jsonl")
    stop(order("file"))
    print(f"Waiting items: {multiply(server, times):,}", flush=True)
    before = rest(order("file"))
    job, start, used = order("likeliest"), time.monotonic(), sum(worker.cpu_times()[:2])
    during, dealt, memory = [], None, []
    while time.monotonic() < start + duration and not session.get(job).json()["finished"]:
        during += label_for(client, 1)
        memory.append(worker.memory_info().rss / 1e6)
        if dealt is None and has_head(server):
            dealt = f"{time.monotonic() - start:.0f} s ({sum(worker.cpu_times()[:2]) - used:.1f} s of CPU)"
    done, used = session.get(job).json()["progress"], sum(worker.cpu_times()[:2]) - used
    for name, found in (("at rest", before + rest(job)), ("while scoring", during)):
        cuts = statistics.quantiles(found, n=20)
        print(f"Save and next {name}: median {cuts[9] * 1000:.0f} ms, p95 {cuts[18] * 1000:.0f} ms, ", end="")
        print(f"longest {max(found) * 1000:.0f} ms, of {len(found)}")
    print(f"First head after {dealt}. Scored {done:.1%} in {used:.0f} s of CPU.")
    print(
        f"Worker's memory at each quarter, MB: {[round(each) for each in memory[:: len(memory) // 4 or 1]]}"
    )


def has_head(server: Server) -> bool:
    with database_of(server) as database:
        return bool(database.execute("SELECT 1 FROM modeling_pick WHERE why = 'model'").fetchone())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=25, help="copies of the 41,746 forum posts")
    parser.add_argument("--seconds", type=float, default=60)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(folder, DATABASE_URL="") as server:
        measure(server, asked.times, asked.seconds)


if __name__ == "__main__":
    main()
