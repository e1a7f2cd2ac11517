"""Labels that a rule gave. They are trained on, never tested on, and give way to any person's label."""

from collections.abc import Mapping

from django.db.models import QuerySet

from annotation.consensus import Outcome, apply_outcomes, outcomes_of, recount
from annotation.locking import locked
from annotation.models import Annotation, Item, Project


def rule_labelled(project: Project) -> QuerySet[Item]:
    return Item.objects.of(project).filter(origin=Item.Origin.RULE)


def set_rule_labels(project: Project, verdicts: Mapping[int, int | None]) -> None:
    """By item, the rule's label, or None where it has none. People's labels stay as they are."""
    with locked(project):
        votes = Annotation.objects.filter(item_id__in=verdicts, current=True).values_list(
            "item_id", "label_id"
        )
        voted_on = {item_id for item_id, label_id in votes if label_id}
        changes = {}
        for item_id, before in outcomes_of(list(verdicts)).items():
            label_id = verdicts[item_id]
            if item_id in voted_on or before.origin not in (Item.Origin.NONE, Item.Origin.RULE):
                continue
            if label_id != before.label_id:
                unlabelled = Outcome(None, Item.Origin.NONE, project.annotations_per_item)
                changes[item_id] = before, Outcome(label_id, Item.Origin.RULE, 0) if label_id else unlabelled
        apply_outcomes(project, changes)


def remove_rule_labels(project: Project) -> int:
    return _reopen(project, label=None, origin=Item.Origin.NONE, priority=0)


def queue_rule_labels(project: Project) -> int:
    """They go to the front of the queue, unmarked, and keep the rule's label until someone answers."""
    return _reopen(project, priority=1)


def _reopen(project: Project, **changes: object) -> int:
    with locked(project):
        count = rule_labelled(project).update(needed=project.annotations_per_item, **changes)
        recount(project)
    return count
