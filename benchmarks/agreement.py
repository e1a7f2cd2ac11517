"""Times the Team pages and the dataset on a real server, by its processor time, beside `/healthz`.

python -m benchmarks.agreement [--annotations 200000] [--overlap 5]
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator
from itertools import cycle
from statistics import fmean
from typing import Any

import psutil

from benchmarks.speed import DATA
from tests.server import Server

PEOPLE, LABELS = [f"person{number}" for number in range(20)], ("harmful", "harmless", "unknown")
ADDRESSES = {
    "/p/x/team/agreement/": 5,
    "/p/x/team/agreement/items/?disputed=1": 5,
    "/p/x/team/annotators/": 5,
    "/p/x/team/annotators/1/aside/": 3,
    "/p/x/team/gold/?q=する": 5,
    "/p/x/export/dataset/?download=": 1,
}


def votes(items: int, overlap: int) -> Iterator[dict[str, Any]]:
    """Real texts with simulated labels: each person gives the item's own four times in five."""
    chance = random.Random(0)
    corpus = map(json.loads, (DATA / "morality.jsonl").read_text(encoding="utf-8").splitlines())
    for number, post in zip(range(items), cycle(corpus)):
        truth = chance.choice(LABELS[:2])
        for person in chance.sample(PEOPLE, overlap):
            label = truth if chance.random() < 0.8 else chance.choice(LABELS)
            yield {"id": number, "text": f"{post['text']}{number}", "annotator": person, "label": label}


def measure(server: Server) -> None:
    session, process = server.session(), psutil.Process(server.process.pid)

    def milliseconds(address: str) -> float:
        start = sum(process.cpu_times()[:2])
        session.get(server.url + address).raise_for_status()
        return 1000 * (sum(process.cpu_times()[:2]) - start)

    session.get(f"{server.url}/")
    baseline = fmean(milliseconds("/healthz") for _ in range(100))
    for address, repeats in ADDRESSES.items():
        first, *rest = (milliseconds(address) for _ in range(1 + repeats))
        later = fmean(rest)
        print(f"| {address} | first {first:,.0f} ms | {later:,.0f} ms | {later / baseline:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--annotations", type=int, default=200_000)
    parser.add_argument("--overlap", type=int, default=5)
    options = parser.parse_args()
    rows = votes(options.annotations // options.overlap, options.overlap)
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder)
        (server.folder / "votes.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        server.command("import", "votes.jsonl", "--project", "x", "--task", "harmful")
        with server:
            measure(server)


if __name__ == "__main__":
    main()
