"""Speed of the co-occurrence filter on long posts, beside cutting the words alone and plain NumPy.

python benchmarks/cooccurrence.py FOLDER_OF_CORPORA [--posts 20000]

The posts are forum posts joined at random, with made-up labels. Times are processor time, on one thread.
Memory is read as Linux reports it.
"""

import argparse
import json
import resource
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csc_array
from threadpoolctl import threadpool_limits

from modeling.methods.bayes.content import content_keys
from modeling.methods.bayes.filters import Cooccurrence
from modeling.methods.bayes.index import Index
from modeling.text.analysis import Text
from modeling.text.words import cut


def joined(parts: list[tuple[str, set[int]]], words: int) -> Iterator[str]:
    """Posts that stop growing at `words` distinct content words or just over."""
    chance = np.random.default_rng(words)
    while True:
        post, keys = [], set[int]()
        while len(keys) < words:
            text, more = parts[chance.integers(len(parts))]
            post.append(text)
            keys |= more
        yield "\n".join(post)


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def count_plainly(index: Index, size: int, post: str) -> None:
    """The post's columns as a dense table for each class, and a matrix product for each word of a triple."""
    words = np.isin(index.vocabulary, content_keys(Text(post))).nonzero()[0]
    holders = csc_array((np.ones(len(index.rows), bool), index.rows, index.starts))
    table = holders[:, words].toarray("C").astype(np.float32)
    for start, end in pairwise(index.bounds):
        part = table[start:end]
        for rows in [part] if size == 2 else (part[column > 0] for column in part.T):
            _ = rows.T @ rows


def report(work: str, ours: list[float], baseline: str, theirs: list[float]) -> None:
    mine, other = statistics.median(ours), statistics.median(theirs)
    slowest = f" (slowest {max(ours) * 1000:,.0f})" if len(ours) > 1 else ""
    print(
        f"| {work} | {mine * 1000:,.1f}{slowest} | {baseline}, {other * 1000:,.1f} | {mine / other:.2f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--posts", type=int, default=20_000)
    options = parser.parse_args()
    threadpool_limits(1)
    lines = (options.folder / "forum_posts.jsonl").read_bytes().splitlines()
    parts = [
        (text, set(content_keys(Text(text)).tolist())) for text in (json.loads(x)["text"] for x in lines)
    ]
    usual = joined(parts, 56)
    posts = list(islice(usual, options.posts))
    labels = np.arange(len(posts)) % 2
    tried = {"60": list(islice(usual, 50)), "300": list(islice(joined(parts, 300), 5))}
    tried["5,000"] = list(islice(joined(parts, 5000), 1))

    print("| work | ms | baseline, ms | ratio |")
    print("| --- " * 4 + "|")
    cutting = seconds(lambda: sum(len(cut(post)) for post in posts[::10])) * 10
    texts = [Text(post) for post in posts]
    reading = seconds(Cooccurrence().prepare, texts)
    for size in (2, 3):
        model = Cooccurrence(words=size)
        fitting = reading + seconds(model.fit, texts, labels)
        report(f"`words={size}`: cut and fit {len(posts):,}", [fitting], "cutting alone", [cutting])
        plain = partial(count_plainly, Index(*model.index_), size)
        for words, batch in tried.items():
            ours = [seconds(model.predict_proba, [Text(post)]) for post in batch]
            if words == "60":
                theirs = [seconds(plain, post) for post in batch[:10]]
            report(f"`words={size}`: score {words} words", ours, "plain NumPy on 60", theirs)
    mean = statistics.mean(len(content_keys(text)) for text in texts)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"\n{mean:.1f} distinct content words a post. Peak memory {peak:.2f} GB.")


if __name__ == "__main__":
    main()
