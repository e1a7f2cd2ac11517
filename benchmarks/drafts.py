"""The draft checker: a warm check through a real server, and what it marks without a project.

python -m benchmarks.drafts
"""

import json
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import requests

from modeling.text.dependencies import parse
from modeling.text.morphemes import morphemes
from tests.server import Server

DATA = Path(__file__).parents[2] / "shared" / "data"
INVENTED = Path(__file__).parent / "data" / "sarcasm.jsonl"
LENGTH, DRAFTS, MOST_TEXTS = 500, 30, 400


def rows(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def forum_drafts() -> Iterator[str]:
    """Real posts run together. None comes twice, so no parse is remembered."""
    text = "\n".join(post["text"] for post in rows(DATA / "forum_posts.jsonl"))
    return (text[start : start + LENGTH] for start in range(0, len(text), LENGTH))


def milliseconds(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - start) * 1000


def speed(server: Server, session: requests.Session) -> None:
    def check(address: str, draft: str) -> None:
        session.post(server.url + address, {"text": draft}).raise_for_status()

    def parse_all(draft: str) -> None:
        parse([[word.surface for word in morphemes(line)] for line in draft.splitlines() if line.strip()])

    drafts = forum_drafts()
    print("| address | median | slowest | parsing every line | ratio |\n" + "| --- " * 5 + "|")
    for address in ("/check/", "/api/check/", "/p/forum/check/", "/api/projects/forum/check/"):
        check(address, "".join(next(drafts) for _ in range(20)))
        parse_all(next(drafts))
        sample = [next(drafts) for _ in range(DRAFTS)]
        ours = [milliseconds(check, address, draft) for draft in sample]
        median = statistics.median(ours)
        theirs = statistics.median(milliseconds(parse_all, draft) for draft in sample)
        times = " | ".join(f"{each:.0f} ms" for each in (median, max(ours), theirs))
        print(f"| `{address}` | {times} | {median / theirs:.2f} |", flush=True)


def marks(server: Server, session: requests.Session) -> None:
    def labels(draft: str) -> list[str]:
        answer = session.post(f"{server.url}/api/check/", {"text": draft}).json()
        return [sentence["label"] for sentence in answer["sentences"]]

    print("\n| texts | number | marked as sarcasm | as slander |\n" + "| --- " * 4 + "|")
    for corpus, label in (
        ("slander_court", "slander"),
        ("slander_court", "none"),
        ("review_polarity", "positive"),
    ):
        texts = [
            r["text"]
            for r in rows(DATA / f"{corpus}.jsonl")
            if r["label"] == label and r.get("split") != "test"
        ]
        texts = texts[:MOST_TEXTS]
        marked = Counter(mark for text in texts for mark in set(labels(text)))
        shares = " | ".join(f"{marked[mark] / len(texts):.1%}" for mark in ("sarcasm", "slander"))
        print(f"| `{corpus}`, {label} | {len(texts):,} | {shares} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        labelled = Path(folder) / "labelled.jsonl"
        sentences = [
            {"text": sentence["text"], "label": sentence["label"], "thread": post["thread"]}
            for post in rows(INVENTED)
            for sentence in post["sentences"]
        ]
        labelled.write_text("\n".join(map(json.dumps, sentences)), encoding="utf-8")
        server.command("import", labelled, "--project", "forum", "--task", "sarcasm-slander")
        server.command("train", "--project", "forum")
        session = server.session()
        speed(server, session)
        marks(server, session)


if __name__ == "__main__":
    main()
