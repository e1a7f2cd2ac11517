"""The final labels that a classifier can learn from."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Q, QuerySet

from annotation.locked_rows import current_lock, locked_items
from annotation.models import Item, Label, Project
from modeling.evaluation.enough import FOLDS, require_enough
from modeling.methods.method import Method

TEST_SPLIT = "test"


def training_labels(project: Project) -> QuerySet[Label]:
    return project.labels.active().filter(trains=True)


def labelled_items(project: Project, labels: list[Label]) -> QuerySet[Item]:
    project.refresh_from_db(fields=["visible_through"])
    return Item.objects.published(project).filter(label__in=labels)


def check(project: Project, method: Method, parameters: Mapping[str, Any]) -> None:
    labels = list(training_labels(project))
    method.require_answers([label.key for label in labels])
    if method.learns:
        tested = Q(post__split=TEST_SPLIT) | locked_items(current_lock(project))
        project.refresh_from_db(fields=["visible_through"])
        items = Item.objects.published(project).exclude(tested).exclude(origin=Item.Origin.RULE)
        counts: dict[str, int] = {}
        # Every dashboard asks, so no more is counted than decides it.
        for label in labels:
            if list(counts.values()).count(FOLDS) < 2:
                counts[label.name] = items.filter(label=label)[:FOLDS].count()
        require_enough(counts)
