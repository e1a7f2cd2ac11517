"""The labels that agreement is measured on: what each person said on their own, before any review.

This reads the history, not just today's votes. Dropping a blind label because its author came round to the
ruling would take disagreements out, and nothing else.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from django.db import connection
from django.db.models import Aggregate, BigIntegerField, Case, F, QuerySet, TextField, When
from django.db.models.functions import Coalesce

from annotation.labels import current_labels
from annotation.models import Annotation, Project
from modeling.evaluation.agreement import Ids, Ratings

STANDING, OTHER_CURRENT, OTHER = 0, -1, -2


class Joined(Aggregate):
    """A column of numbers as one text, which is read several times faster than its rows."""

    template = "GROUP_CONCAT(%(expressions)s)"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="STRING_AGG((%(expressions)s)::text, ',')")


@dataclass(frozen=True)
class Labels:
    """One entry for an item and a person, in the order of the items."""

    items: Ids
    people: Ids
    labels: Ids

    def ratings(self) -> Ratings:
        return Ratings(self.items, self.people, self.labels)


@dataclass(frozen=True)
class BlindAnswers:
    """By item and person, with each person's last answer last. A skip or an undo has the label 0."""

    items: Ids
    people: Ids
    labels: Ids
    versions: Ids
    # False once the item was sent for relabelling, until that person answers again.
    standing: np.ndarray

    @classmethod
    def read(cls, project: Project) -> Self:
        rows = (
            _answers(project)
            .filter(purpose=Annotation.Purpose.VOTE)
            .exclude(item_id__gt=project.visible_through)
        )
        # An earlier blind answer has its id as its state, which puts it in order.
        state = Case(
            When(blind=True, decides=True, current=True, then=STANDING),
            When(blind=True, decides=True, then="id"),
            When(current=True, then=OTHER_CURRENT),
            default=OTHER,
            output_field=BigIntegerField(),
        )
        columns = ("item_id", "annotator_id", Coalesce("label_id", 0), "guideline_version", state)
        texts = rows.aggregate(**{f"column{at}": Joined(column) for at, column in enumerate(columns)})
        table = [np.fromstring(text or "", np.int64, sep=",") for text in texts.values()]
        items, people, _, _, states = table
        # The current row goes last whatever its id, since a resend may have come late.
        order = np.lexsort((states, states == STANDING, items * (people.max(initial=0) + 1) + people))
        items, people, labels, versions, states = (column[order] for column in table)
        last = _ends(items, people)
        own = np.cumsum(last) - last
        standing = np.bincount(own, (states == STANDING) | (states == OTHER_CURRENT))[own] > 0
        for label_id, label in current_labels(project).items():
            if label.id != label_id:
                labels[labels == label_id] = label.id
        blind = states >= STANDING
        return cls(items[blind], people[blind], labels[blind], versions[blind], standing[blind])

    def under(self, version: int | None) -> Labels:
        """A version of the guidelines keeps the labels given under it, even those since given again."""
        rows = np.flatnonzero(self.standing if version is None else self.versions == version)
        rows = rows[_ends(self.items[rows], self.people[rows])]
        rows = rows[self.labels[rows] > 0]
        return Labels(self.items[rows], self.people[rows], self.labels[rows])

    def is_all_of(self, version: int) -> bool:
        return bool(self.standing.all() and (self.versions == version).all())

    def used_versions(self) -> list[int]:
        return np.flatnonzero(np.bincount(self.versions[self.labels > 0])).tolist()


def _answers(project: Project) -> QuerySet[Annotation]:
    """Where they fill much of the table, SQLite reads it through faster than it goes by annotator."""
    people = project.annotators.filter(set_aside=False)
    theirs = Annotation.objects.filter(annotator__in=people)
    if connection.vendor != "sqlite" or 4 * theirs.count() < Annotation.objects.count():
        return theirs
    # The sum keeps the index out of the plan.
    return Annotation.objects.alias(person=F("annotator_id") + 0).filter(person__in=people.values("id"))


def _ends(items: Ids, people: Ids) -> np.ndarray:
    """Marks the last of each run of one item and one person."""
    return (np.diff(items, append=-1) != 0) | (np.diff(people, append=-1) != 0)
