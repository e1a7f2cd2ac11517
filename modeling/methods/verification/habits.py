"""The thesis's four families of features (section 3.3.2), and their weights (equations 3.1 to 3.3)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from sys import intern
from typing import NamedTuple

from modeling.text.analysis import Text
from modeling.text.words import Word

WORD, PARTICLES, POS, COMMA = "word", "particles", "pos", "comma"
# IPAdic files 形容動詞 under 名詞.
_NOT_SPELT = {"名詞", "動詞", "形容詞", "記号"}


class Habit(NamedTuple):
    family: str
    name: str
    words: Sequence[int]
    """The positions of the words that show it."""


def habits(words: Sequence[Word]) -> Iterator[Habit]:
    for at, word in enumerate(words):
        if word.pos not in _NOT_SPELT:
            yield Habit(WORD, _tagged(word), (at,))
    particles = [
        (at, f"{word.surface}_{word.subclass}") for at, word in enumerate(words) if word.pos == "助詞"
    ]
    for (first, one), (second, other) in pairwise(particles):
        yield Habit(PARTICLES, f"{one}-{other}", (first, second))
    for at in range(len(words) - 2):
        yield Habit(POS, f"{words[at].pos}-{words[at + 1].pos}-{words[at + 2].pos}", range(at, at + 3))
    for at, (word, following) in enumerate(pairwise(words)):
        if following.subclass == "読点":
            yield Habit(COMMA, f"{_tagged(word)}-読点", (at, at + 1))


def count_habits(text: Text) -> tuple[list[str], list[int], list[int]]:
    """Each feature as "family name", how often the text has it, and what that count is a share of."""
    if __name__ not in text.findings:
        counts = Counter((habit.family, habit.name) for habit in habits(text.words))
        totals: Counter[str] = Counter()
        for (family, _), count in counts.items():
            totals[family] += count
        totals[WORD] = totals[COMMA] = len(text.words)
        text.findings[__name__] = (
            [intern(f"{family} {name}") for family, name in counts],
            list(counts.values()),
            [totals[family] for family, _ in counts],
        )
    return text.findings[__name__]


def _tagged(word: Word) -> str:
    tags = f"{word.pos}_{word.subclass or '*'}"
    return tags if word.pos in _NOT_SPELT else f"{word.surface}_{tags}"
