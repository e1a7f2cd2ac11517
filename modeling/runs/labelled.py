"""The final labels that a classifier can learn from."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Count, Q, QuerySet

from annotation.locked_rows import current_lock, locked_items
from annotation.models import Item, Label, Project
from modeling.evaluation.enough import require_enough
from modeling.methods.method import Method

TEST_SPLIT = "test"


def training_labels(project: Project) -> QuerySet[Label]:
    return project.labels.active().filter(trains=True)


def labelled_items(project: Project, labels: list[Label]) -> QuerySet[Item]:
    project.refresh_from_db(fields=["visible_through"])
    return Item.objects.of(project).filter(label__in=labels)


def check(project: Project, method: Method, parameters: Mapping[str, Any]) -> None:
    labels = list(training_labels(project))
    method.require_answers([label.key for label in labels])
    if method.learns:
        tested = Q(post__split=TEST_SPLIT) | locked_items(current_lock(project))
        items = labelled_items(project, labels).exclude(tested).exclude(origin=Item.Origin.RULE)
        counts = dict(items.values_list("label").annotate(Count("id")))
        require_enough({label.name: counts.get(label.id, 0) for label in labels})
