"""A forum of any size, made of real posts. Its labels are simulated."""

import json
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

CORPUS = Path(__file__).parents[3] / "shared" / "data" / "forum_posts.jsonl"
RUDE = ("アホ", "バカ", "馬鹿", "死ね", "クソ", "糞", "ゴミ", "カス", "クズ", "雑魚", "キモ", "嫌い")
BOARDS = ("news", "baseball", "games", "anime", "money", "life")
# Of all posts: repeats of a real one as it is, as forums have.
REPEATED = 0.03
A_FILE = 250_000


def posts(count: int, prefix: str = "p") -> Iterator[dict[str, Any]]:
    """Each joins a real post to the start of another. A few people write much, and most write little."""
    chance = random.Random(prefix)
    texts = [json.loads(line)["text"] for line in CORPUS.read_bytes().splitlines()]
    thread = number = length = 0
    for at in range(count):
        if number == length:
            thread, number, length = thread + 1, 0, min(int(chance.expovariate(1 / 80)) + 2, 1000)
            title, board = chance.choice(texts).splitlines()[0][:40], chance.choice(BOARDS)
        number += 1
        text = chance.choice(texts)
        if chance.random() > REPEATED:
            text += "\n" + chance.choice(texts)[: chance.randint(4, 30)]
        if number > 1 and chance.random() < 0.1:
            text = f">>{chance.randrange(1, number)}\n{text}"
        yield {
            "id": f"{prefix}{at}",
            "text": text,
            "thread": f"{prefix}t{thread}",
            "title": title,
            "number": number,
            "author": f"poster{int((count // 20) * chance.random() ** 2):05}",
            "time": f"{datetime(2024, 1, 1) + timedelta(seconds=30 * at):%Y-%m-%d %H:%M:%S}",
            "board": board,
        }


def write_posts(folder: Path, count: int, prefix: str = "p") -> list[Path]:
    """In as many files as the limit on a file's size asks for."""
    rows, paths = posts(count, prefix), [folder / f"{prefix}{at}.jsonl" for at in range(0, count, A_FILE)]
    for path in paths:
        with path.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in islice(rows, A_FILE))
    return paths


def truth(text: str, chance: random.Random) -> str:
    return (
        "harmful" if chance.random() < (0.85 if any(word in text for word in RUDE) else 0.05) else "harmless"
    )
