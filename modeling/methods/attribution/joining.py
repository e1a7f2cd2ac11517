"""Joining an author's posts into texts of one length, as in figure 1 of the attribution paper."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

MOST_TEXTS = 4
LENGTHS = (30_000, 20_000, 15_000, 10_000, 7000, 5000, 3000, 2000, 1500, 1000, 700, 500, 300, 200, 100, 50)
_SERIOUS_LENGTH = 300


@dataclass(frozen=True)
class Work:
    """What never stands on both sides of a comparison: a post, or an author's posts in one thread."""

    author: str
    text: str
    posts: tuple[tuple[int, int], ...] = ()
    """Each post's item id, and its start in `text`."""


@dataclass(frozen=True)
class Joined:
    author: str
    works: tuple[Work, ...]
    length: int

    @property
    def text(self) -> str:
        return "\n".join(work.text[: self.length] for work in self.works)[: self.length]

    @property
    def item_ids(self) -> list[int]:
        """The posts that begin before the cut."""
        ids, offset = [], 0
        for work in self.works:
            ids += [item_id for item_id, start in work.posts if offset + start < self.length]
            offset += len(work.text) + 1
        return ids


def by_author(works: Iterable[Work]) -> dict[str, list[Work]]:
    grouped: dict[str, list[Work]] = {}
    for work in works:
        grouped.setdefault(work.author, []).append(work)
    return grouped


def join(works: Sequence[Work], length: int, seed: Sequence[int], most: int = MOST_TEXTS) -> list[Joined]:
    """An author's works are shuffled and joined until a text is full. Its last work is cut short."""
    random, texts = np.random.default_rng(seed), []
    for own in by_author(works).values():
        shuffled = (own[index] for index in random.permutation(len(own)))
        texts += [text for _, text in zip(range(most), _fill(shuffled, length), strict=False)]
    return texts


def testable_authors(texts: Iterable[Joined]) -> list[str]:
    """Those with a second text to find. The others are only distractors."""
    return [author for author, count in Counter(text.author for text in texts).items() if count > 1]


def choose_length(works: Sequence[Work]) -> int:
    """The longest of `LENGTHS` at which half the authors fill two texts.

    The many who wrote a few lines do not count, unless nobody wrote more.
    """

    def able(length: int) -> int:
        return len(testable_authors(join(works, length, [0], most=2)))

    serious = able(_SERIOUS_LENGTH)
    wanted = max(2, (serious if serious > 1 else able(LENGTHS[-1])) / 2)
    return next((length for length in LENGTHS if able(length) >= wanted), LENGTHS[-1])


def _fill(works: Iterable[Work], length: int) -> Iterator[Joined]:
    taken, size = [], -1
    for work in works:
        taken.append(work)
        size += len(work.text) + 1
        if size >= length:
            yield Joined(work.author, tuple(taken), length)
            taken, size = [], -1
