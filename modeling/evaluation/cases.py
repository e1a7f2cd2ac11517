"""Cases for "same author or not", by the protocol of the thesis (sections 3.2 and 4.1).

Authors are dealt into ten groups. Each of five rotations tests on one, tunes on the next, and trains on
the other eight.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modeling.text.analysis import Text

KEYS = ("same", "different")
GROUPS = 10
ROTATIONS = 5
SAME_PER_DIFFERENT = 10
# A "different" case needs a second author in its group.
LEAST_AUTHORS = 2 * GROUPS

Author = tuple[Text, ...]
"""One person's texts."""


@dataclass(frozen=True)
class Case:
    references: tuple[Text, ...]
    """At least one."""
    questioned: Text


@dataclass(frozen=True, eq=False)
class Sample:
    """Cases with their answers: one side of a split."""

    cases: Sequence[Case]
    different: np.ndarray
    authors: Sequence[Author] = ()
    """The people whom the cases were drawn from, if that is known."""


@dataclass(frozen=True)
class Rotation:
    training: Sample
    dev: Sample
    test: Sample


def deal(authors: Sequence[Author], seed: int, groups: int = GROUPS) -> list[list[Author]]:
    order = np.random.default_rng(seed).permutation(len(authors))
    return [[authors[index] for index in order[group::groups]] for group in range(groups)]


def rotation(authors: Sequence[Author], number: int, seed: int) -> Rotation:
    groups, random = deal(authors, seed), np.random.default_rng([seed, number])
    test, dev = groups.pop(2 * number), groups.pop(2 * number)
    return Rotation(
        draw_cases([author for group in groups for author in group], random),
        draw_cases(dev, random, SAME_PER_DIFFERENT),
        draw_cases(test, random, SAME_PER_DIFFERENT),
    )


def untested(authors: Sequence[Author], seed: int) -> tuple[Sample, Sample]:
    """Training and dev cases that use up all the authors."""
    random = np.random.default_rng([seed, ROTATIONS])
    order = [authors[index] for index in random.permutation(len(authors))]
    size = max(2, len(order) // GROUPS)
    return draw_cases(order[size:], random), draw_cases(order[:size], random, SAME_PER_DIFFERENT)


def draw_cases(authors: Sequence[Author], random: np.random.Generator, same_per_different: int = 1) -> Sample:
    """Each text against its author's others; then some of those references against another's text."""
    owners = [index for index, texts in enumerate(authors) for _ in texts]
    cases = [Case(texts[:at] + texts[at + 1 :], text) for texts in authors for at, text in enumerate(texts)]
    same = len(cases)
    for index in random.choice(same, max(1, round(same / same_per_different)), replace=False):
        other = authors[(owners[index] + random.integers(1, len(authors))) % len(authors)]
        cases.append(Case(cases[index].references, other[random.integers(len(other))]))
    return Sample(cases, np.arange(len(cases)) >= same, authors)
