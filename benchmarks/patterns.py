"""Times the sarcasm patterns on a file of posts, against parsing every sentence with the same parser.

python benchmarks/patterns.py ../shared/data/forum_posts.jsonl [--sample 2000 | --all] [--hits 100]
"""

import argparse
import json
import random
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from annotation.formats.sentences import sentence_spans
from modeling.text.dependencies import Tree, parse, parse_once
from modeling.text.morphemes import morphemes
from modeling.text.polarity import Lexicon, starter_entries
from modeling.text.sarcasm.matching import PARSED_WORDS, Hit, Matcher, Passage
from modeling.text.sarcasm.patterns import built_in_patterns


def passages_of(post: str) -> list[Passage]:
    texts = ["", *(post[start:end] for start, end in sentence_spans(post)), ""]
    return [Passage(texts[i], texts[i - 1], texts[i + 1]) for i in range(1, len(texts) - 1)]


def match_parsing_all(posts: list[str], lexicon: Lexicon) -> list[list[Hit]]:
    passages = [passage for post in posts for passage in passages_of(post)]
    sentences = [tuple(word.surface for word in morphemes(p.text)[-PARSED_WORDS:]) for p in passages]
    trees = dict(zip(sentences, parse(sentences), strict=True))
    matcher = Matcher(built_in_patterns(), lexicon, lambda asked: [trees[tuple(words)] for words in asked])
    return matcher.match(passages)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("posts", type=Path, help="JSON Lines with `text`")
    options.add_argument("--sample", type=int, default=2000, help="posts that the baseline parses")
    options.add_argument("--all", action="store_true", help="the baseline parses every post")
    options.add_argument("--hits", type=int, default=0, help="print this many random hits")
    options.add_argument("--seed", type=int, default=0)
    arguments = options.parse_args()
    sys.stdout.reconfigure(encoding="utf-8")
    with arguments.posts.open(encoding="utf-8") as lines:
        posts = [json.loads(line)["text"] for line in lines]
    lexicon = Lexicon(starter_entries())
    parse([["準備"]])
    parsed = 0

    def counting(sentences: Sequence[Sequence[str]]) -> list[Tree]:
        nonlocal parsed
        parsed += len(sentences)
        return parse_once(sentences)

    started = time.process_time()
    by_post = [passages_of(post) for post in posts]
    passages = [passage for each in by_post for passage in each]
    answers = Matcher(built_in_patterns(), lexicon, counting).match(passages)
    seconds = time.process_time() - started
    hits = [(passage, found[0]) for passage, found in zip(passages, answers, strict=True) if found]
    print(f"{len(posts):,} posts, {len(passages):,} sentences, {parsed:,} parsed, {len(hits):,} with a hit")
    print(f"patterns: {seconds:.1f} s of CPU")
    for passage, hit in random.Random(arguments.seed).sample(hits, min(arguments.hits, len(hits))):
        text = passage.text
        marked = f"{text[: hit.start]}【{text[hit.start : hit.end]}】{text[hit.end :]}"
        print(hit.pattern.name, marked, *(negative.text for negative in hit.negatives), sep="\t")

    size = len(posts) if arguments.all else min(arguments.sample, len(posts))
    if not size:
        return
    sample = random.Random(arguments.seed).sample(range(len(posts)), size)
    started = time.process_time()
    expected = match_parsing_all([posts[i] for i in sample], lexicon)
    sample_seconds = time.process_time() - started
    baseline = sample_seconds * sum(map(len, posts)) / sum(len(posts[i]) for i in sample)
    print(f"parsing every sentence: {sample_seconds:.1f} s for {size:,} posts, so {baseline:.0f} s for all")
    print(f"{baseline / seconds:.1f} times as fast")
    answer_to = dict(zip(passages, answers, strict=True))
    if [answer_to[passage] for i in sample for passage in by_post[i]] != expected:
        sys.exit("The answers differ.")
    print(f"the same answers on {len(expected):,} sentences, {sum(map(bool, expected)):,} with a hit")


if __name__ == "__main__":
    main()
