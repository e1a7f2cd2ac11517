"""Times pseudonyms and erasing by their commands' processor time, beside a plain export.

python -m benchmarks.erasing [--posts 200000]
"""

import argparse
import json
import os
import tempfile
from itertools import cycle, islice

from benchmarks.speed import DATA
from tests.server import Server

COMMANDS = (
    "export -o out.jsonl",
    "export -o out.jsonl --pseudonyms",
    "erase --author poster7",
    "erase --author poster7 --confirm",
    "import posts.jsonl",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=200_000)
    count = parser.parse_args().posts
    corpus = map(json.loads, (DATA / "forum_posts.jsonl").read_text(encoding="utf-8").splitlines())
    rows = (
        {"id": number, "text": f"{number} {row['text']}", "author": f"poster{number % 1000}"}
        for number, row in enumerate(islice(cycle(corpus), count))
    )
    with tempfile.TemporaryDirectory() as folder:
        server, times = Server(folder), []
        (server.folder / "posts.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        server.command("import", "posts.jsonl", "--project", "x")
        for command in COMMANDS:
            before = sum(os.times()[2:4])
            server.command(*command.split(), "--project", "x")
            times.append(sum(os.times()[2:4]) - before)
            print(f"| `{command}` | {times[-1]:.1f} s | {times[-1] / times[0]:.1f} |", flush=True)


if __name__ == "__main__":
    main()
