"""What people have said about predictions: votes, flags and causes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from annotation.models import Annotation, Item, Project
from modeling.review.causes import causes_of
from modeling.review.subjects import Subject


@dataclass(frozen=True)
class Standing:
    id: int
    item: Item | None
    votes: list[Annotation]
    flags: list[Annotation]
    causes: list[str]


def standings(project: Project, subjects: Sequence[Subject]) -> list[Standing]:
    answers = defaultdict(list)
    given = Annotation.objects.filter(item__in=[each.item for each in subjects if each.item], current=True)
    for answer in given.select_related("annotator", "label").order_by("id"):
        answers[answer.item_id].append(answer)
    found = []
    for subject, causes in zip(subjects, causes_of(project, subjects), strict=True):
        own = answers[subject.item.id] if subject.item else []
        votes, flags = [each for each in own if each.label], [each for each in own if each.flagged]
        found.append(Standing(subject.id, subject.item, votes, flags, causes))
    return found
