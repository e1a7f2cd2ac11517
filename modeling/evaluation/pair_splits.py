"""Folds for a project's own pairs, which may share posts and authors in any way."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from annotation.messages import Message, Refusal
from modeling.evaluation.authors import Corpus, Post, bare
from modeling.evaluation.cases import ROTATIONS, Author

_BLOCKS = 4


@dataclass(frozen=True)
class Pair:
    item_id: int
    references: tuple[Post, ...]
    questioned: Post
    different: bool

    @property
    def posts(self) -> tuple[Post, ...]:
        return (*self.references, self.questioned)


@dataclass(frozen=True)
class PairSplit:
    folds: np.ndarray
    """Pairs × folds: where a pair has a post or an author. Only a pair within one fold can be tested on."""
    notes: list[Message]

    def within(self, fold: int) -> np.ndarray:
        return np.flatnonzero(self.folds[:, fold] & (self.folds.sum(axis=1) == 1))

    def outside(self, *folds: int) -> np.ndarray:
        return np.flatnonzero(~self.folds[:, folds].any(axis=1))

    def rotation(self, number: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows for training, dev and test."""
        following = (number + 1) % ROTATIONS
        return self.outside(number, following), self.within(following), self.within(number)


def in_order(pairs: Sequence[Pair]) -> list[Pair]:
    """By content, so that neither ids nor the order of import can change a figure."""
    return sorted(pairs, key=lambda pair: ([(post.text, post.author) for post in pair.posts], pair.different))


def split_pairs(pairs: Sequence[Pair], seed: int) -> PairSplit:
    different = np.array([pair.different for pair in pairs])
    for by_author in (True, False):
        split = PairSplit(_folds([_units(pair, by_author) for pair in pairs], different, seed), [])
        sides = [split.rotation(number) for number in range(ROTATIONS)]
        tested = np.concatenate([test for _, _, test in sides])
        if all(len(set(different[rows])) == 2 for rows in (tested, *(training for training, _, _ in sides))):
            break
    else:
        raise Refusal(
            "The pairs share too many posts to keep training and test apart. Label pairs made of other posts."
        )
    if not by_author:
        split.notes.append(
            Message("There are too few authors to keep them apart, so the pairs were split by post.")
        )
    if crossing := len(pairs) - len(tested):
        split.notes.append(
            Message(
                "Pairs not tested on, because they share a post or an author with two folds: %(pairs)s.",
                {"pairs": crossing},
            )
        )
    return split


def strangers(corpus: Corpus, pairs: Sequence[Pair], seed: int) -> list[tuple[list[Author], list[Pair]]]:
    """Batches of pairs, each with at least half the authors: some who wrote nothing in that batch.

    A pair with the posts of more than two authors may fit in no batch.
    """
    owners = {
        unit: index
        for index, texts in enumerate(corpus.authors)
        for text in texts
        for post in corpus.posts[text]
        for unit in _post_units(post, by_author=True)
    }
    waiting = [(pair, {owners[unit] for unit in _units(pair, True) if unit in owners}) for pair in pairs]
    involved = np.random.default_rng(seed).permutation(sorted(set().union(*(own for _, own in waiting))))
    blocks = np.array_split(involved, _BLOCKS if 2 * len(involved) > len(corpus.authors) else 2)
    batches = []
    for one, other in combinations(blocks, 2):
        held = {*one, *other}
        if batch := [pair for pair, own in waiting if own <= held]:
            batches.append(([own for index, own in enumerate(corpus.authors) if index not in held], batch))
            waiting = [(pair, own) for pair, own in waiting if not own <= held]
    return batches


def _post_units(post: Post, by_author: bool) -> list[Hashable]:
    return [bare(post.text), *[(post.author,)] * (by_author and bool(post.author))]


def _units(pair: Pair, by_author: bool) -> list[Hashable]:
    """What must not be on two sides."""
    return [unit for post in pair.posts for unit in _post_units(post, by_author)]


def _folds(units: list[list[Hashable]], different: np.ndarray, seed: int) -> np.ndarray:
    """Ties each pair's units together while the knot fits in a fold, then deals out the knots."""
    knots = DisjointSet([unit for own in units for unit in own])
    order = np.random.default_rng(seed).permutation(len(units))
    # A pair by one author comes first: it cannot chain one person to the next.
    for row in order[np.argsort(different[order], kind="stable")]:
        roots = list(dict.fromkeys(knots[unit] for unit in units[row]))
        if sum(map(knots.subset_size, roots)) <= max(len(knots) / ROTATIONS, len(units[row])):
            for root in roots[1:]:
                knots.merge(roots[0], root)
    answers: dict[Hashable, np.ndarray] = {}
    for row in order:
        for root in dict.fromkeys(knots[unit] for unit in units[row]):
            answers.setdefault(root, np.zeros(2))[int(different[row])] += 1
    loads, fold_of = np.zeros((ROTATIONS, 2)), {}
    for root in sorted(answers, key=lambda root: -answers[root].sum()):
        fold_of[root] = int((loads @ answers[root]).argmin())
        loads[fold_of[root]] += answers[root]
    folds = np.zeros((len(units), ROTATIONS), bool)
    for row, own in enumerate(units):
        folds[row, [fold_of[knots[unit]] for unit in own]] = True
    return folds
