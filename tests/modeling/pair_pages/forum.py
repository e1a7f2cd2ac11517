"""An invented forum whose accounts each favour a few endings and openers."""

import json
from random import Random

OPENERS = ["まあ", "でも", "しかし", "やっぱり", "ちなみに", "実は", "あと", "そして", "ただ", "正直"]
TOPICS = ["天気", "電車", "料理", "映画", "仕事", "学校", "旅行", "音楽", "野球", "散歩"]
ENDINGS = ["です", "だよ", "だね", "かな", "でしょう", "だわ", "だぜ", "ですね", "かも", "っす"]
MARKS = ["。", "！", "…", "♪", "！！", "。。", "w", "〜"]
SMALL = {"min_length": 60, "min_texts": 5, "max_texts": 8}


def post(author, number):
    habits, random = Random(author), Random(f"{author} {number}")
    openers, endings, marks = habits.sample(OPENERS, 2), habits.sample(ENDINGS, 2), habits.sample(MARKS, 1)

    def pick(own, every):
        return random.choice(own if random.random() < 0.8 else every)

    return "\n".join(
        f"{pick(openers, OPENERS)}、{random.choice(TOPICS)}が好き{pick(endings, ENDINGS)}{pick(marks, MARKS)}"
        for _ in range(7 + number % 3)
    )


def write_forum(path):
    rows = [
        {"id": f"{author}-{number}", "author": f"user{author}", "text": post(author, number)}
        for author in range(30)
        for number in range(8)
    ]
    return write_rows(path, rows)


def write_rows(path, rows):
    path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    return path
