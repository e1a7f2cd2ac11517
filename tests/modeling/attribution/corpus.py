"""Invented authors who share their topics and differ in their habits."""

import json
import random

from modeling.evaluation.splits import Example
from modeling.text.analysis import Text

HABITS = {
    "polite": ("{}は、とても{}と思います。", "わたくしは、{}が{}のでございます。"),
    "rough": ("{}ってマジで{}わｗ", "てか{}とか{}じゃねえかｗ"),
    "kansai": ("ほんま、{}は{}ねん！", "せやけど{}も{}やんか！"),
    "<b>old</b>": ("{}こそ{}のであらう。", "さて、{}は{}のであつた。"),
}
TOPICS = ["電車", "映画", "料理", "野球", "学校", "天気", "音楽", "会社", "猫", "旅行"]
QUALITIES = ["高い", "面白い", "悪い", "新しい", "遅い", "楽しい"]


def write(author, sentences, seed=0):
    draw = random.Random(f"{author} {seed}").choice
    return "".join(draw(HABITS[author]).format(draw(TOPICS), draw(QUALITIES)) for _ in range(sentences))


def rows(posts=20):
    return [{"author": author, "text": write(author, 8, n)} for author in HABITS for n in range(1, posts + 1)]


def examples(given):
    return [
        Example(at, Text(row["text"]), row["author"], at, row.get("thread", ""), row.get("split") == "test")
        for at, row in enumerate(given)
    ]


def save(path, given):
    path.write_text("\n".join(map(json.dumps, given)), encoding="utf-8")
    return str(path)
