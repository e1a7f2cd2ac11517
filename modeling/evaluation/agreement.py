"""How far people agree on nominal labels, where anyone may have missed any item.

Alpha follows Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011). With m labels on an item, of
which m_c are c, and n_c of each label among all n: 1 - (n - 1) · Σ (m² - Σ m_c²) / (m - 1) / (n² - Σ n_c²).
Fleiss's kappa assumes the same m everywhere; here each item weighs the same whatever its m, which gives his
figure when they are equal. An item with one label takes no part in anything.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, triu

from modeling.evaluation.bootstrap import Resamples, interval

Ids = NDArray[np.int64]
Numbers = NDArray[Any]
# Pairs grow with the square of the people, so only the busiest of a crowd are compared two by two.
MAX_PAIRED_PEOPLE = 50


@dataclass(frozen=True)
class Overall:
    items: int
    annotations: int
    people: int
    alpha: float | None = None
    interval: list[float] | None = None
    fleiss_kappa: float | None = None
    # The chance that two people gave an item the same label.
    observed: float | None = None
    disputed: int = 0


@dataclass(frozen=True)
class OfLabel:
    """The label against all the others together."""

    label: int
    items: int
    alpha: float | None
    interval: list[float] | None
    # Where one person gave it, the chance that a second did.
    observed: float


@dataclass(frozen=True)
class OfPerson:
    """Each of their labels against each other person's label on that item."""

    person: int
    items: int
    observed: float
    kappa: float | None
    alpha_without: float | None


@dataclass(frozen=True)
class OfPair:
    first: int
    second: int
    items: int
    observed: float
    kappa: float | None


@dataclass(frozen=True)
class Confusion:
    first: int
    second: int
    # The items that got both.
    items: int
    # Of all disagreement.
    share: float


class Ratings:
    """Three arrays of ids, with at most one entry for an item and a person."""

    def __init__(self, items: Ids, people: Ids, labels: Ids) -> None:
        _, place, sizes = np.unique(items, return_inverse=True, return_counts=True)
        shared = sizes[place] > 1
        self.item = (np.cumsum(sizes > 1) - 1)[place[shared]]
        self.sizes = sizes[sizes > 1].astype(float)
        self.people, self.person = np.unique(people[shared], return_inverse=True)
        self.labels, self.label = np.unique(labels[shared], return_inverse=True)
        self.counts = _table(self.item, self.label, (len(self.sizes), len(self.labels)))
        self.totals = self.counts.sum(axis=0)
        self.squares = self.counts.power(2).sum(axis=1)
        self.discord = _discord(self.sizes, self.squares)

    def overall(self) -> Overall:
        if not len(self.sizes):
            return Overall(0, 0, 0)
        observed = 1 - (self.discord / self.sizes).mean()
        chance = (((1 / self.sizes) @ self.counts / len(self.sizes)) ** 2).sum()
        discord, totals = self._resampled(self.discord[:, None], self.counts)
        return Overall(
            len(self.sizes),
            len(self.item),
            len(self.people),
            _figure(_alpha(self.discord.sum(), self.totals.sum(), (self.totals**2).sum())),
            self._interval(_alpha(discord[:, 0], totals.sum(axis=1), (totals**2).sum(axis=1))),
            _figure(_kappa(observed, chance)) if len(self.labels) > 1 else None,
            float(observed),
            int(np.count_nonzero(self.discord)),
        )

    def by_label(self) -> list[OfLabel]:
        if not len(self.sizes):
            return []
        cells = self.counts.tocoo()
        sizes = self.sizes[cells.row]
        each = _discord(sizes, cells.data**2 + (sizes - cells.data) ** 2)
        discord = _table(cells.row, cells.col, self.counts.shape, each)

        def alphas(discord: Numbers, totals: Numbers) -> Numbers:
            total = totals.sum(axis=-1, keepdims=True)
            return _alpha(discord, total, totals**2 + (total - totals) ** 2)

        summed = discord.sum(axis=0)
        found, drawn = alphas(summed, self.totals), alphas(*self._resampled(discord, self.counts))
        items, observed = np.bincount(cells.col), 1 - summed / 2 / self.totals
        return [
            OfLabel(
                label, int(items[at]), _figure(found[at]), self._interval(drawn[:, at]), observed[at].item()
            )
            for at, label in enumerate(self.labels.tolist())
        ]

    def by_person(self) -> list[OfPerson]:
        if not len(self.sizes):
            return []
        sizes, alike = self.sizes[self.item], self.counts[self.item, self.label]

        def own_labels(weights: Numbers | None = None) -> csr_array:
            return _table(self.person, self.label, (len(self.people), len(self.labels)), weights)

        def others_labels(weights: Numbers | None = None) -> csr_array:
            seen = _table(self.person, self.item, (len(self.people), len(self.sizes)), weights)
            return seen @ self.counts - own_labels(weights)

        pairs = np.bincount(self.person, sizes - 1)
        observed = np.bincount(self.person, alike - 1) / pairs
        kappa = _kappa(observed, (own_labels(sizes - 1) * others_labels()).sum(axis=1) / pairs**2)

        # On an item of two, the other person's label goes too.
        gone = own_labels() + others_labels(sizes == 2)
        left = _discord(sizes - 1, self.squares[self.item] - 2 * alike + 1)
        without = _alpha(
            self.discord.sum() + np.bincount(self.person, left - self.discord[self.item]),
            self.totals.sum() - gone.sum(axis=1),
            (self.totals**2).sum() - 2 * (gone @ self.totals) + gone.power(2).sum(axis=1),
        )
        items = np.bincount(self.person)
        return [
            OfPerson(person, int(items[at]), float(observed[at]), _figure(kappa[at]), _figure(without[at]))
            for at, person in enumerate(self.people.tolist())
        ]

    def by_pair(self) -> Iterator[OfPair]:
        """Cohen's kappa, on the items that both labelled."""
        busiest = np.sort(np.argsort(-np.bincount(self.person), kind="stable")[:MAX_PAIRED_PEOPLE])
        size, width = len(busiest), len(self.labels)
        if not size:
            return
        kept = np.isin(self.person, busiest)
        answer = np.searchsorted(busiest, self.person[kept]) * width + self.label[kept]
        answers = _table(self.item[kept], answer, (len(self.sizes), size * width))
        cells = (answers.T @ answers).tocoo()
        (one, own), (other, theirs) = divmod(cells.row, width), divmod(cells.col, width)
        pair, shape = one * size + other, (size * size, width)
        margins = _table(pair, own, shape, cells.data), _table(pair, theirs, shape, cells.data)
        items, chances = margins[0].sum(axis=1), (margins[0] * margins[1]).sum(axis=1)
        agreed = np.bincount(pair, cells.data * (own == theirs), size * size)
        for at in np.flatnonzero(items):
            first, second = self.people[busiest[list(divmod(at, size))]].tolist()
            if first < second:
                observed = agreed[at] / items[at]
                kappa = _kappa(observed, chances[at] / items[at] ** 2)
                yield OfPair(first, second, int(items[at]), float(observed), _figure(kappa))

    def confusions(self, limit: int) -> list[Confusion]:
        """The pairs of labels that cost alpha most."""
        if not self.discord.any():
            return []
        coincidences = triu(self.counts.T @ (self.counts * (1 / (self.sizes - 1))[:, None]), 1, format="coo")
        both = (self.counts.sign().T @ self.counts.sign()).tocsr()
        shares = 2 * coincidences.data / self.discord.sum()
        top = np.lexsort((coincidences.col, coincidences.row, -shares.round(12)))[:limit]
        return [
            Confusion(int(self.labels[one]), int(self.labels[other]), int(both[one, other]), float(share))
            for one, other, share in zip(
                coincidences.row[top], coincidences.col[top], shares[top], strict=True
            )
        ]

    def _resampled(self, *by_item: Numbers | csr_array) -> list[Numbers]:
        """Each table's column sums in every resample of the items."""
        items = np.arange(len(self.sizes))
        drawn = Resamples.draw(items, seed=0)
        blocks = _table(drawn.blocks, items, (drawn.weights.shape[1], len(items)))
        return [drawn.weights @ (blocks @ table) for table in by_item]

    def _interval(self, drawn: Numbers) -> list[float] | None:
        return interval(drawn) if len(self.sizes) > 1 else None


def _table(
    rows: Numbers, columns: Numbers, shape: tuple[int, int], weights: Numbers | None = None
) -> csr_array:
    """The sum of the weights in each cell."""
    return csr_array((np.ones(len(rows)) if weights is None else weights, (rows, columns)), shape, float)


def _discord(sizes: Numbers, squares: Numbers) -> Numbers:
    return (sizes**2 - squares) / np.maximum(sizes - 1, 1)


def _alpha(discord: Numbers, total: Numbers, squares: Numbers) -> Numbers:
    expected = total**2 - squares
    return 1 - (total - 1) * discord / np.where(expected > 0, expected, np.nan)


def _kappa(observed: Numbers, chance: Numbers) -> Numbers:
    return (observed - chance) / np.where(chance < 1, 1 - chance, np.nan)


def _figure(value: Numbers) -> float | None:
    return None if np.isnan(value) else float(value)
