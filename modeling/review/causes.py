"""Tagging errors with their causes, and counting the tags in a run."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.db.models import Q, QuerySet

from annotation.folding import fold
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Project, User
from modeling.dashboard.held_out import held_out_predictions
from modeling.models import Run
from modeling.models.causes import MAX_CAUSE_LENGTH, CauseTag
from modeling.review.subjects import Subject, ids_of_cases, ids_of_items


@dataclass(frozen=True)
class CauseCount:
    name: str
    errors: int
    right: int
    """Tagged, and predicted correctly in this run."""


def tags_in(project: Project) -> QuerySet[CauseTag]:
    return CauseTag.objects.filter(project=project)


def tag(project: Project, subject: Subject, name: str, by: User) -> None:
    """A name that differs from one in use only by width or case is that one."""
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_CAUSE_LENGTH or "\0" in name:
        raise Refusal("Name the cause in 1 to %(limit)s characters.", limit=MAX_CAUSE_LENGTH)
    with locked(project):
        in_use = tags_in(project).values_list("name", flat=True).distinct()
        name = next((each for each in in_use if fold(each) == fold(name)), name)
        case = "" if subject.item else subject.case
        CauseTag.objects.get_or_create(
            project=project, name=name, item=subject.item, case=case, defaults={"by": by}
        )


def untag(project: Project, subject: Subject, name: str) -> None:
    tags = _tags(project, [subject])
    tags.filter(id__in=[each.id for each in tags if fold(each.name) == fold(name)]).delete()


def causes_of(project: Project, subjects: Sequence[Subject]) -> list[list[str]]:
    names = defaultdict(list)
    for each in _tags(project, subjects).order_by("id"):
        names[each.item_id or each.case].append(each.name)
    return [names[subject.item.id if subject.item else subject.case] for subject in subjects]


def tagged_ids(run: Run, tags: QuerySet[CauseTag]) -> np.ndarray:
    return _ids(run, list(tags.values_list("item_id", "case")))


def count_causes(run: Run) -> list[CauseCount]:
    """Every cause of the project, at the run's own thresholds. The commonest among its errors is first."""
    tagged = defaultdict(list)
    for name, item_id, case in tags_in(run.project).values_list("name", "item_id", "case"):
        tagged[name].append((item_id, case))
    if not tagged:
        return []
    rows = held_out_predictions(run)
    ids = {name: _ids(run, subjects) for name, subjects in tagged.items()}
    rows = rows.select(np.isin(rows.item_ids, np.concatenate(list(ids.values()))))
    wrong, counts = rows.truth != rows.predicted, []
    for name, own in ids.items():
        has = np.isin(rows.item_ids, own)
        counts.append(CauseCount(name, int((has & wrong).sum()), int((has & ~wrong).sum())))
    return sorted(counts, key=lambda count: (-count.errors, -count.right, count.name))


def _ids(run: Run, subjects: Sequence[tuple[int | None, str]]) -> np.ndarray:
    items = ids_of_items(run, [item_id for item_id, _ in subjects if item_id])
    return np.concatenate([items, ids_of_cases(run, [case for _, case in subjects if case])])


def _tags(project: Project, subjects: Sequence[Subject]) -> QuerySet[CauseTag]:
    items = Q(item__in=[subject.item for subject in subjects if subject.item])
    cases = Q(item=None, case__in=[subject.case for subject in subjects if not subject.item])
    return tags_in(project).filter(items | cases)
