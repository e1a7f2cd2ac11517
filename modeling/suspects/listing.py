"""The items whose label of today is likeliest to be wrong."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from django.db.models import QuerySet

from annotation.messages import Refusal
from annotation.models import Item, Label, Project
from modeling.evaluation.suspicion import Doubts, doubts
from modeling.locking.test_sets import locked_filter
from modeling.runs.labelled import TEST_SPLIT
from modeling.suspects.opinions import Opinions

# A page counts no further, since each one counted is checked in the database.
MOST_COUNTED = 1000
_BATCH = 1200


@dataclass(frozen=True)
class Suspect:
    item: Item
    score: float
    """Of its label."""
    suggested: Label
    suggested_score: float

    @property
    def place(self) -> str:
        """Where the list goes on after this one. Page numbers would skip items as others are settled."""
        return f"{self.score!r}_{self.item.id}"


@dataclass(frozen=True)
class SuspectPage:
    suspects: list[Suspect]
    count: int
    """From the first of these on, up to `MOST_COUNTED`."""
    next: str | None


def open_to_doubt(project: Project) -> QuerySet[Item]:
    """A ruling has settled its item. Correcting test labels where a model objects would flatter the model."""
    items = Item.objects.of(project).exclude(origin=Item.Origin.RULING)
    return items.exclude(post__split=TEST_SPLIT).exclude(locked_filter(project))


def every_suspect(project: Project, opinions: Opinions) -> Iterator[Suspect]:
    found = _doubts(opinions)
    rows = _open_rows(project, found, 0)
    while batch := list(islice(rows, _BATCH)):
        yield from _suspects(opinions, found, batch)


def suspect_page(project: Project, opinions: Opinions, size: int, after: str = "") -> SuspectPage:
    found, start = _doubts(opinions), 0
    if after:
        if not (place := re.fullmatch(r"(\d\.?\d{0,30}(?:e-\d{1,3})?)_(\d{1,18})", after)):
            raise Refusal("That is not a place in the list. Start from the first page.")
        score, id = float(place[1]), int(place[2])
        start = int(((found.belief < score) | ((found.belief == score) & (found.ids <= id))).sum())
    rows = list(islice(_open_rows(project, found, start), max(MOST_COUNTED, size + 1)))
    suspects = _suspects(opinions, found, rows[:size])
    following = suspects[-1].place if suspects and len(rows) > size else None
    return SuspectPage(suspects, min(len(rows), MOST_COUNTED), following)


def _doubts(opinions: Opinions) -> Doubts:
    if not opinions.labels:
        return Doubts(*np.zeros((4, 0), int))
    given = np.full(len(opinions.ids), -1)
    for column, label in enumerate(opinions.labels):
        # The index on labels answers this alone.
        holders = Item.objects.filter(label=label).values_list("id", flat=True)
        given[np.isin(opinions.ids, np.fromiter(holders.iterator(_BATCH * 10), int))] = column
    labelled = given >= 0
    return doubts(opinions.ids[labelled], given[labelled], opinions.scores[labelled])


def _open_rows(project: Project, found: Doubts, start: int) -> Iterator[int]:
    items = open_to_doubt(project)
    for first in range(start, len(found.ids), _BATCH):
        ids = found.ids[first : first + _BATCH].tolist()
        still_open = set(items.filter(id__in=ids).values_list("id", flat=True))
        yield from (row for row, id in enumerate(ids, first) if id in still_open)


def _suspects(opinions: Opinions, found: Doubts, rows: list[int]) -> list[Suspect]:
    items = Item.objects.select_related("post", "label").in_bulk(found.ids[rows].tolist())
    return [
        Suspect(
            item,
            float(found.belief[row]),
            opinions.labels[found.suggested[row]],
            float(found.suggested_belief[row]),
        )
        for row in rows
        if (item := items.get(found.ids[row])) and item.label
    ]
