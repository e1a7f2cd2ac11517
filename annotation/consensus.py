"""Final labels: from a ruling, else from the votes. The only writer of a visible item's label."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import F

from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Annotation, Item, Label, Project, Ruling, User

BATCH = 5000


@dataclass(frozen=True)
class Outcome:
    label_id: int | None
    origin: str
    needed: int


def count_votes(votes: Sequence[int], asked_for: int) -> Outcome:
    """The commonest label, once there are enough votes. A tie has no final label."""
    if len(votes) < asked_for:
        return Outcome(None, Item.Origin.NONE, asked_for - len(votes))
    (winner, most), *others = Counter(votes).most_common(2)
    if others and others[0][1] == most:
        return Outcome(None, Item.Origin.NONE, 0)
    return Outcome(winner, Item.Origin.CONSENSUS, 0)


def settle(project: Project, item_ids: Collection[int]) -> None:
    """Bring items up to date with their annotations. Call it inside `locked`."""
    ids = list(item_ids)
    for start in range(0, len(ids), BATCH):
        batch = ids[start : start + BATCH]
        votes, withdrawn = defaultdict(list), set()
        cast = Annotation.objects.filter(item_id__in=batch, current=True).values_list("item_id", "label_id")
        for item_id, label_id in cast:
            if label_id is None:
                withdrawn.add(item_id)
            else:
                votes[item_id].append(label_id)
        changes = {}
        for item_id, before in outcomes_of(batch).items():
            if before.origin in (Item.Origin.NONE, Item.Origin.CONSENSUS):
                asked_for = project.annotations_per_item
                if before.needed == 0 and votes[item_id] and item_id not in withdrawn:
                    # It was completed when fewer were asked for, and a correction must not reopen it.
                    asked_for = min(asked_for, len(votes[item_id]))
                changes[item_id] = (before, count_votes(votes[item_id], asked_for))
        apply_outcomes(project, changes)


def rule(project: Project, item: Item, label: Label, by: User | None) -> None:
    """Set an item's final label outright. The annotators' own labels stay as they were."""
    if label.project_id != project.id or label.state != Label.State.ACTIVE:
        raise Refusal("The label “%(label)s” can no longer be given.", label=label.key)
    with locked(project):
        before = outcomes_of([item.id])[item.id]
        after = Outcome(label.id, Item.Origin.RULING, 0)
        if after != before:
            Ruling.objects.create(item=item, label=label, previous_id=before.label_id, by=by)
            apply_outcomes(project, {item.id: (before, after)})
    item.label, item.origin, item.needed = label, after.origin, after.needed


def recount(project: Project) -> None:
    """Refresh the project's counts after items were added or changed in bulk. Call it inside `locked`."""
    project.refresh_from_db(fields=["visible_through"])
    items = Item.objects.of(project)
    project.item_count, project.waiting_count = items.count(), items.filter(needed__gt=0).count()
    project.save(update_fields=["item_count", "waiting_count"])


def outcomes_of(item_ids: Sequence[int]) -> dict[int, Outcome]:
    rows = Item.objects.filter(id__in=item_ids).values_list("id", "label_id", "origin", "needed")
    return {item_id: Outcome(label_id, origin, needed) for item_id, label_id, origin, needed in rows}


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
