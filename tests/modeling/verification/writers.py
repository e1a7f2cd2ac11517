"""Made-up authors: each has a few endings and conjunctions of their own, and all share the topics."""

import random

from modeling.evaluation.authors import Limits, Post
from modeling.evaluation.pair_splits import Pair

OPENINGS = [
    "でも",
    "しかし",
    "まあ",
    "ところで",
    "そして",
    "なんか",
    "やはり",
    "ええと",
    "さて",
    "つまり",
    "あの",
    "実は",
]
ENDINGS = [
    "です",
    "だよ",
    "だね",
    "である",
    "かな",
    "でしょう",
    "らしい",
    "ですね",
    "だった",
    "じゃん",
    "かも",
    "だぞ",
]
STOPS = ["。", "！", "…", "♪", "。\n", "！！", "？", "〜"]
NOUNS = ["学校", "電車", "料理", "天気", "映画", "旅行", "音楽", "仕事", "公園", "野球", "病院", "写真"]
SMALL = {"min_length": 60, "min_texts": 4, "max_texts": 6}
LIMITS = Limits(**SMALL)


def write(author, number, sentences=8):
    own, draw = random.Random(author), random.Random(f"{author} {number}")
    openings, endings, stops = (own.sample(each, 2) for each in (OPENINGS, ENDINGS, STOPS))
    return "".join(
        "{}、{}は{}{}{}".format(*map(draw.choice, (openings, NOUNS, NOUNS, endings, stops)))
        for _ in range(sentences)
    )


def posts(authors=30, each=6):
    return [
        Post(1 + author * each + number, write(author, number), f"author {author}")
        for author in range(authors)
        for number in range(each)
    ]


def nameless_pairs(count):
    """Every other one is by two people. No post is used twice."""
    return [
        Pair(
            1 + at,
            tuple(Post(3 * at + number, write(at, number)) for number in (1, 2)),
            Post(3 * at + 3, write(at + 1000 * (at % 2), 3)),
            bool(at % 2),
        )
        for at in range(count)
    ]
