"""Posts as the works that attribution joins, and the sets of texts built from them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from annotation.messages import Message, Refusal
from modeling.evaluation.splits import Example
from modeling.methods.attribution.joining import Joined, Work, choose_length, join, testable_authors

# Each text is compared with every other, so these bound a run's memory whatever the project's size.
MOST_TEXTS = 800
MOST_CHARACTERS = 6_000_000


@dataclass(frozen=True)
class Corpus:
    training: list[Work]
    test: list[Work]
    """Empty unless rows are marked as the test set."""
    notes: list[Message]


def gather(examples: Iterable[Example], length: int) -> Corpus:
    """A `length` of 0 is still to be chosen."""
    rows = sorted(examples, key=lambda row: (not row.test, row.item_id))
    first: dict[tuple[str, str], Example] = {}
    for row in rows:
        if letters := "".join(row.text.original.split()):
            first.setdefault((row.label, letters), row)
    notes = []
    if dropped := len(rows) - len(first):
        notes.append(
            Message("Posts left out as blank, or as an author's own repeats: %(count)s.", {"count": dropped})
        )
    training, test = ([row for row in first.values() if row.test == side] for side in (False, True))
    if test and not (_can_test(_works(test), length) and _can_test(_works(training), length)):
        notes.append(Message("The mark “test” was ignored: one of the two sides has too little text."))
        training, test = training + test, []

    by_thread = _keeps_threads(test or training, length) and _can_test(_works(training, True), length)
    if any(row.thread for row in first.values()):
        notes.append(
            Message("An author's posts in one thread were never on both sides of a comparison.")
            if by_thread
            else Message("Too few authors wrote in several threads, so texts may share a thread's topic.")
        )
    return Corpus(_works(training, by_thread), _works(test, by_thread), notes)


def build_sets(
    works: Sequence[Work], length: int, seed: int, joinings: int, most: int = MOST_TEXTS
) -> list[list[Joined]]:
    """One set of texts a joining, with the authors in one random order. Those past the limits are cut."""
    sets = [join(works, length, [seed, number]) for number in range(joinings)]
    sizes: Counter[str] = Counter()
    for texts in sets:
        sizes |= Counter(text.author for text in texts)
    authors = list(sizes)
    shuffled = [authors[at] for at in np.random.default_rng(seed).permutation(len(authors))]
    shuffled.sort(key=lambda author: sizes[author] < 2)
    totals = accumulate(sizes[author] for author in shuffled)
    room = min(most, MOST_CHARACTERS // length)
    place = {author: total for author, total in zip(shuffled, totals, strict=True) if total <= room}
    sets = [sorted((t for t in texts if t.author in place), key=lambda t: place[t.author]) for texts in sets]
    return [texts for texts in sets if len(testable_authors(texts)) > 1]


def too_little_text(length: int) -> Refusal:
    return Refusal(
        "Attribution needs two authors who each fill two texts of %(length)s characters from different "
        "posts. Import more posts, or set a shorter length.",
        length=length,
    )


def _works(rows: Iterable[Example], by_thread: bool = False) -> list[Work]:
    grouped: dict[tuple[str, str | int], list[Example]] = {}
    for row in rows:
        grouped.setdefault((row.label, (by_thread and row.thread) or row.item_id), []).append(row)
    works = []
    for (author, _), own in grouped.items():
        texts = [row.text.original for row in own]
        starts = accumulate((len(text) + 1 for text in texts), initial=0)
        posts = tuple(zip((row.item_id for row in own), starts, strict=False))
        works.append(Work(author, "\n".join(texts), posts))
    return works


def _testable(works: Sequence[Work], length: int) -> int:
    return len(testable_authors(join(works, length or choose_length(works), [0], most=2)))


def _can_test(works: Sequence[Work], length: int) -> bool:
    return _testable(works, length) > 1


def _keeps_threads(rows: Sequence[Example], length: int) -> bool:
    """Whether whole threads leave at least half of the authors whom single posts would test."""
    if not any(row.thread for row in rows):
        return False
    threads = _works(rows, True)
    length = length or choose_length(threads)
    return _testable(threads, length) >= max(2, _testable(_works(rows), length) / 2)
