"""The items behind a figure of agreement."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotation import browsing
from annotation.models import Annotator, Label, Project, User
from modeling.agreement.blind import BlindAnswers


@dataclass(frozen=True)
class Compared:
    row: browsing.Row
    # Each label with those who gave it, the commonest first.
    blind: list[tuple[Label, list[str]]]


class ComparedItems:
    """Those that got all these labels and that all these people labelled. A paginator can slice it."""

    def __init__(
        self,
        project: Project,
        user: User,
        version: int | None = None,
        labels: Sequence[Label] = (),
        people: Sequence[Annotator] = (),
        disputed: bool = False,
    ) -> None:
        self.project, self.user = project, user
        self.given = given = BlindAnswers.read(project).under(version)
        ids, place, sizes = np.unique(given.items, return_inverse=True, return_counts=True)
        kept = sizes > 1
        for label in labels:
            kept &= np.bincount(place, given.labels == label.id) > 0
        for person in people:
            kept &= np.bincount(place, given.people == person.id) > 0
        if disputed:
            # Two people's dispute is between themselves; one person's is with anyone.
            rows = np.isin(given.people, [person.id for person in people]) | (len(people) < 2)
            one = np.zeros(len(ids), np.int64)
            one[place[rows]] = given.labels[rows]
            kept &= np.bincount(place, rows & (given.labels != one[place])) > 0
        self.ids = ids[kept]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, page: slice) -> list[Compared]:
        labels, people = self.project.labels.in_bulk(), self.project.annotators.in_bulk()
        found = []
        for row in browsing.rows(self.project, self.user, self.ids[page].tolist()):
            own = slice(*np.searchsorted(self.given.items, [row.item.id, row.item.id + 1]))
            names: dict[Label, list[str]] = {}
            for person, label in zip(self.given.people[own], self.given.labels[own], strict=True):
                names.setdefault(labels[label], []).append(people[person].name)
            found.append(Compared(row, sorted(names.items(), key=lambda entry: -len(entry[1]))))
        return found
