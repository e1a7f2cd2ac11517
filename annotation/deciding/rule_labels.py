"""Labels that a rule gave. They are trained on, never tested on, and give way to any person's label."""

from collections.abc import Callable, Mapping

from django.db.models import QuerySet

from annotation.deciding.ballots import read_ballots
from annotation.deciding.consensus import Cause, Route, settle
from annotation.deciding.resettling import STEP, short_turn
from annotation.deciding.tally import UNDECIDED, Outcome
from annotation.formats.cells import batches
from annotation.locking import locked
from annotation.models import Item, Project, User

Report = Callable[[float], None]


def rule_labelled(project: Project) -> QuerySet[Item]:
    return Item.objects.of(project).filter(origin=Item.Origin.RULE)


def set_rule_labels(project: Project, verdicts: Mapping[int, int | None], by: User | None = None) -> None:
    """By item, the rule's label, or None where it has none. People's labels stay as they are."""
    with locked(project):
        starting = {}
        for item_id, ballot in read_ballots(verdicts).items():
            label_id, before = verdicts[item_id], ballot.outcome
            free = not ballot.votes and before.origin in (Item.Origin.NONE, Item.Origin.RULE)
            if free and label_id != before.label_id:
                starting[item_id] = Outcome(label_id, Item.Origin.RULE, 0) if label_id else UNDECIDED
        settle(project, starting, Cause.of(Route.WORD_LIST, by), starting)


def remove_rule_labels(project: Project, by: User | None = None, report: Report = lambda _: None) -> int:
    item_ids = list(rule_labelled(project).values_list("id", flat=True))
    for number, batch in enumerate(batches(item_ids, STEP)):
        report(number * STEP / len(item_ids))
        with short_turn(project):
            Item.objects.filter(id__in=batch, origin=Item.Origin.RULE).update(priority=0)
            set_rule_labels(project, dict.fromkeys(batch), by)
    return len(item_ids)


def queue_rule_labels(project: Project, report: Report = lambda _: None) -> int:
    """They go to the front of the queue, unmarked, and keep the rule's label until someone answers."""
    item_ids = list(rule_labelled(project).filter(copy=None).values_list("id", flat=True))
    for number, batch in enumerate(batches(item_ids, STEP)):
        report(number * STEP / len(item_ids))
        with short_turn(project):
            items = Item.objects.filter(id__in=batch, origin=Item.Origin.RULE)
            items.update(priority=1)
            waiting = {
                item_id: Outcome(label_id, Item.Origin.RULE, 1)
                for item_id, label_id in items.values_list("id", "label_id")
            }
            settle(project, waiting, Cause(Route.WORD_LIST), waiting)
    return len(item_ids)
