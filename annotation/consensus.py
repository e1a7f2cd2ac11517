"""Final labels: from a ruling, else from the votes. The only writer of a visible item's label."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TypeVar

from django.db.models import F, QuerySet

from annotation.folding import fold
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Annotation, Item, Label, Project, Ruling, User
from annotation.sarcasm_kinds import KINDS
from annotation.tasks import TASKS

BATCH = 5000
Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Outcome:
    label_id: int | None
    origin: str
    needed: int
    detail: str = ""


def votes(project: Project) -> QuerySet[Annotation]:
    """The annotations that count. Relabelling withdraws an answer by making it no longer `current`."""
    return Annotation.objects.filter(
        annotator__project=project,
        annotator__set_aside=False,
        current=True,
        label__isnull=False,
        purpose=Annotation.Purpose.VOTE,
    ).exclude(item_id__gt=project.visible_through)


def count_votes(votes: Sequence[int], asked_for: int, details: Sequence[str] = ()) -> Outcome:
    """The commonest label, once there are enough votes. A tie has no final label.

    `details` has one entry a vote. The winning votes choose among theirs in the same way.
    """
    if len(votes) < asked_for:
        return Outcome(None, Item.Origin.NONE, asked_for - len(votes))
    winner = _commonest(votes)
    if winner is None:
        return Outcome(None, Item.Origin.NONE, 0)
    chosen = [detail for vote, detail in zip(votes, details, strict=False) if vote == winner and detail]
    return Outcome(winner, Item.Origin.CONSENSUS, 0, _commonest(chosen) or "")


def _commonest(choices: Sequence[Choice]) -> Choice | None:
    top = Counter(choices).most_common(2)
    return top[0][0] if top and (len(top) == 1 or top[0][1] > top[1][1]) else None


def settle(project: Project, item_ids: Collection[int]) -> None:
    """Bring items up to date with their annotations. Call it inside `locked`."""
    ids = list(item_ids)
    for start in range(0, len(ids), BATCH):
        batch = ids[start : start + BATCH]
        votes, details, withdrawn = defaultdict(list), defaultdict(list), set[int]()
        cast = Annotation.objects.filter(
            item_id__in=batch, current=True, purpose="", annotator__set_aside=False
        )
        for item_id, label_id, detail in cast.values_list("item_id", "label_id", "detail"):
            if label_id is None:
                withdrawn.add(item_id)
            else:
                votes[item_id].append(label_id)
                details[item_id].append(detail)
        changes = {}
        for item_id, before in outcomes_of(batch).items():
            by_rule = before.origin == Item.Origin.RULE
            if before.origin in (Item.Origin.NONE, Item.Origin.CONSENSUS) or (by_rule and votes[item_id]):
                asked_for = project.annotations_per_item
                if before.needed == 0 and not by_rule and votes[item_id] and item_id not in withdrawn:
                    # It was completed when fewer were asked for, and a correction must not reopen it.
                    asked_for = min(asked_for, len(votes[item_id]))
                changes[item_id] = (before, count_votes(votes[item_id], asked_for, details[item_id]))
        apply_outcomes(project, changes)


def rule(project: Project, item: Item, label: Label, by: User | None, detail: str = "") -> None:
    """Set an item's final label outright. The annotators' own labels stay as they were."""
    if label.project_id != project.id or label.state != Label.State.ACTIVE:
        raise Refusal("The label “%(label)s” can no longer be given.", label=label.key)
    detail = checked_detail(project, label.key, detail)
    with locked(project):
        before = outcomes_of([item.id])[item.id]
        # Confirming a label keeps its kind.
        detail = detail or (before.detail if before.label_id == label.id else "")
        after = Outcome(label.id, Item.Origin.RULING, 0, detail)
        if after != before:
            Ruling.objects.create(item=item, label=label, detail=detail, previous_id=before.label_id, by=by)
            apply_outcomes(project, {item.id: (before, after)})
    item.label, item.origin, item.needed, item.detail = label, after.origin, after.needed, detail


def withdraw_ruling(project: Project, item: Item, by: User | None) -> None:
    """Clear a ruling or an imported label. The votes decide again, or the item returns to the queue."""
    with locked(project):
        before = outcomes_of([item.id])[item.id]
        if before.origin in (Item.Origin.RULING, Item.Origin.IMPORTED, Item.Origin.RULE):
            Ruling.objects.create(item=item, label=None, previous_id=before.label_id, by=by)
            reopened = Outcome(None, Item.Origin.NONE, project.annotations_per_item)
            apply_outcomes(project, {item.id: (before, reopened)})
            settle(project, [item.id])


def checked_detail(project: Project, label_key: str | None, detail: str) -> str:
    """A kind's key, from its key or its Japanese name."""
    if not detail:
        return ""
    if label_key is not None and label_key == TASKS[project.task].label_with_kinds:
        for kind in KINDS.values():
            if fold(detail).strip() in (kind.key, kind.name_ja):
                return kind.key
    raise Refusal(
        "“%(kind)s” is not a kind of the label “%(label)s”.", kind=detail[:50], label=label_key or ""
    )


def recount(project: Project) -> None:
    """Refresh the project's counts after items were added or changed in bulk. Call it inside `locked`."""
    project.refresh_from_db(fields=["visible_through"])
    items = Item.objects.of(project)
    project.item_count, project.waiting_count = items.count(), items.filter(needed__gt=0).count()
    project.save(update_fields=["item_count", "waiting_count"])


def outcomes_of(item_ids: Sequence[int]) -> dict[int, Outcome]:
    rows = Item.objects.filter(id__in=item_ids).values_list("id", "label_id", "origin", "needed", "detail")
    return {row[0]: Outcome(*row[1:]) for row in rows}


def apply_outcomes(project: Project, changes: dict[int, tuple[Outcome, Outcome]]) -> None:
    alike = defaultdict(list)
    waiting = relabelled = 0
    for item_id, (before, after) in changes.items():
        if after != before:
            alike[after].append(item_id)
            waiting += (after.needed > 0) - (before.needed > 0)
            relabelled += after.label_id not in (None, before.label_id)
    for outcome, ids in alike.items():
        Item.objects.filter(id__in=ids).update(**vars(outcome))
    if waiting or relabelled:
        Project.objects.filter(id=project.id).update(
            waiting_count=F("waiting_count") + waiting, label_changes=F("label_changes") + relabelled
        )
        project.waiting_count += waiting
        project.label_changes += relabelled
