"""Invented threads whose labels are sometimes at odds with their text, so that figures are not all 1."""

import random

WORDS = {"harmful": ["馬鹿", "クズ", "無能"], "harmless": ["親切", "素敵", "優秀"]}


def threads(count=30, each=4, first=0):
    chance, rows = random.Random(first), []
    for number in range(first * each, (first + count) * each):
        label = "harmful" if number % 3 == 0 else "harmless"
        tone = label if chance.random() > 0.2 else chance.choice(list(WORDS))
        text = f"{number}番の人は{chance.choice(WORDS[tone])}だ"
        rows.append({"id": f"p{number}", "text": text, "label": label, "thread": f"t{number // each}"})
    return rows
