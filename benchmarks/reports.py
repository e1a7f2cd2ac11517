"""Times a test set and a run's files on a real server, by its processor time, beside `/healthz`.

python -m benchmarks.reports [--posts 100000]
"""

import argparse
import json
import tempfile
from itertools import cycle, islice

import psutil

from benchmarks.speed import DATA
from tests.server import Server

TAKE = "/p/x/runs/1/take/"
# Each address, and how many times it is asked for.
ADDRESSES = {
    "/healthz": 50,
    TAKE: 20,
    **{f"{TAKE}{name}": 5 for name in ("tables.tex", "roc.svg", "thresholds.svg", "report.html")},
    f"{TAKE}predictions.csv": 1,
    "/p/x/settings/test-set/": 3,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=100_000)
    count = parser.parse_args().posts
    corpus = map(json.loads, (DATA / "morality.jsonl").read_text(encoding="utf-8").splitlines())
    rows = (
        {"id": number, "text": f"{row['text']}{number}", "label": row["label"], "thread": number // 20}
        for number, row in enumerate(islice(cycle(corpus), count))
    )
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder)
        (server.folder / "posts.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        server.command("import", "posts.jsonl", "--project", "x")
        server.command("train", "--project", "x", "--method", "naive-bayes")
        with server:
            session, process = server.session(), psutil.Process(server.process.pid)
            times = {}
            for address, repeats in ADDRESSES.items():
                session.get(server.url + address).raise_for_status()
                before = sum(process.cpu_times()[:2])
                for _ in range(repeats):
                    session.get(server.url + address)
                times[address] = own = (sum(process.cpu_times()[:2]) - before) / repeats
                print(f"| {address} | {own * 1000:,.0f} ms | {own / times['/healthz']:.0f} |", flush=True)


if __name__ == "__main__":
    main()
