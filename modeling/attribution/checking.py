"""Whether an attribution run can start. Only the run itself can tell whether the posts are long enough."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Count

from annotation.messages import Refusal
from annotation.models import Project
from modeling.methods.method import Method
from modeling.runs.labelled import labelled_items, training_labels


def check(project: Project, method: Method, parameters: Mapping[str, Any]) -> None:
    items = labelled_items(project, list(training_labels(project)))
    if items.values("label").annotate(posts=Count("id")).filter(posts__gt=1)[:2].count() < 2:
        raise Refusal(
            "Attribution needs two authors with two posts each. Import a file that has an “author” column."
        )
