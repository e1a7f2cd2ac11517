"""Final labels: from a ruling, else from the votes. The only writer of a visible item's label."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from django.db.models import Max, QuerySet
from django.utils import timezone

from annotation.deciding.ballots import Ballot, read_ballots, read_weights, write_rows
from annotation.deciding.tally import UNDECIDED, Outcome, Weights, asked_of, count_votes, reason_for_review
from annotation.folding import fold
from annotation.formats.cells import batches
from annotation.labelling.duplicates import find_originals
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Annotation, Gold, Item, Label, Project, Ruling, User
from annotation.models.reviewing import Copy, Dispute, Example, LabelChange
from annotation.sarcasm_kinds import KINDS
from annotation.statements import among, rows_for, run, stored_time
from annotation.tasks import TASKS

BATCH = 5000
OUTRIGHT = (Item.Origin.IMPORTED, Item.Origin.RULING)
Route = LabelChange.Route
# Even where the label stays the same.
ALWAYS_TRACED = (Route.RULING, Route.UNDO, Route.RELABELLING)
# By item: its outcome before, and after.
Changes = Mapping[int, tuple[Outcome, Outcome]]

TRACE = """
    INSERT INTO annotation_labelchange
      (item_id, label_id, detail, previous_id, previous_detail, previous_origin, route, who, created, heard)
"""
OUTCOME = "UPDATE annotation_item SET label_id = %s, origin = %s, needed = %s, detail = %s WHERE id IN ({})"
COUNTS = """
    UPDATE annotation_project SET waiting_count = waiting_count + %s, label_changes = label_changes + %s
    WHERE id = %s
"""
FOLLOWERS = f"""
    SELECT item.id, twin.original_id, item.label_id, item.origin, item.needed, item.detail
    FROM annotation_copy twin JOIN annotation_item item ON item.id = twin.item_id
    WHERE twin.original_id IN ({{}}) AND item.origin IN ('{Item.Origin.COPY}', '{Item.Origin.RULE}')
"""


@dataclass(frozen=True)
class Cause:
    """What an item's history says of a change."""

    route: str = Route.VOTE
    who: str = ""
    # In place of `who`, for some items.
    by_item: Mapping[int, str] = field(default_factory=dict)
    # The items belong to an unfinished import, which counts them itself, and whose file is their history.
    hidden: bool = False

    @classmethod
    def of(cls, route: str, by: User | None) -> "Cause":
        return cls(route, by.username if by else "")


AN_ANSWER = Cause()
NEW_ITEMS = Cause(Route.IMPORT, hidden=True)


def votes(project: Project) -> QuerySet[Annotation]:
    """The annotations that count. Relabelling withdraws an answer by making it no longer `current`."""
    return Annotation.objects.filter(
        annotator__project=project,
        annotator__set_aside=False,
        current=True,
        label__isnull=False,
        purpose=Annotation.Purpose.VOTE,
    ).exclude(item_id__gt=project.visible_through)


def asked_for(project: Project, post_id: int) -> int:
    """What a new item of this post needs."""
    return asked_of(post_id, project.annotations_per_item, project.overlap_percent)


def settle(
    project: Project,
    item_ids: Iterable[int],
    cause: Cause = AN_ANSWER,
    starting: Mapping[int, Outcome] | None = None,
) -> None:
    """Bring items, and the review queue, up to date with their annotations. Call it inside `locked`.

    An item in `starting` is treated as if it had that outcome now: this is how one is set or cleared.
    """
    for batch in batches(item_ids, BATCH):
        ballots = read_ballots(batch)
        weights = read_weights(project, ballots.values())
        originals = outcomes_of([ballot.original_id for ballot in ballots.values() if ballot.original_id])
        changes, reasons = {}, {}
        for item_id, ballot in ballots.items():
            standing = starting.get(item_id, ballot.outcome) if starting else ballot.outcome
            if standing.origin in OUTRIGHT:
                after = standing
            elif ballot.original_id and not ballot.votes:
                after = _copied(originals[ballot.original_id])
            else:
                after = _counted(ballot, standing, cause, weights)
            changes[item_id] = ballot.outcome, after
            reason = reason_for_review(after, ballot.votes, ballot.asked, ballot.flagged)
            if reason != ballot.reason:
                reasons[item_id] = reason
        voters = {item_id: ballot.last_voter for item_id, ballot in ballots.items()}
        apply_outcomes(project, changes, replace(cause, by_item=voters) if cause is AN_ANSWER else cause)
        _queue_for_review(project, reasons)


def _counted(ballot: Ballot, standing: Outcome, cause: Cause, weights: Weights | None) -> Outcome:
    if standing.origin == Item.Origin.RULE and not ballot.votes:
        return replace(standing, needed=ballot.asked if standing.needed else 0)
    # Asking for more annotations takes no final label away. Taking an annotation back does.
    taken_back = cause.route == Route.ASIDE or (cause.route == Route.VOTE and ballot.undone)
    keep = standing.origin == Item.Origin.CONSENSUS and not taken_back
    return count_votes(ballot.votes, ballot.asked, ballot.extra, ballot.flagged, keep, weights)


def _copied(original: Outcome) -> Outcome:
    # A word list's label must stay marked as one, so that it is never tested on.
    origin = Item.Origin.RULE if original.origin == Item.Origin.RULE else Item.Origin.COPY
    return Outcome(original.label_id, origin, 0, original.detail)


def _queue_for_review(project: Project, reasons: Mapping[int, int | None]) -> None:
    if closed := [item_id for item_id, reason in reasons.items() if reason is None]:
        Dispute.objects.filter(item_id__in=closed).delete()
    write_rows(
        "INSERT INTO annotation_dispute (item_id, project_id, reason) VALUES (%s, %s, %s)"
        " ON CONFLICT (item_id) DO UPDATE SET reason = excluded.reason",
        [(item_id, project.id, int(reason)) for item_id, reason in reasons.items() if reason],
    )


def rule(
    project: Project, item: Item, label: Label, by: User | None, detail: str = "", heard: int | None = None
) -> None:
    """Set an item's final label outright. The annotators' own labels stay as they were.

    It answers the item's flags: all of them, or those up to the annotation `heard`.
    """
    if label.project_id != project.id or label.state != Label.State.ACTIVE:
        raise Refusal("The label “%(label)s” can no longer be given.", label=label.key)
    detail = checked_detail(project, label.key, detail)
    with locked(project):
        ballot = read_ballots([item.id]).get(item.id)
        if ballot is None:
            raise Refusal("Item %(item)s is not in this project.", item=item.id)
        before = ballot.outcome
        # Confirming a label keeps its kind.
        detail = detail or (before.detail if before.label_id == label.id else "")
        after = Outcome(label.id, Item.Origin.RULING, 0, detail)
        if after != before or ballot.flagged:
            Ruling.objects.create(item=item, label=label, detail=detail, previous_id=before.label_id, by=by)
            apply_outcomes(project, {item.id: (before, after)}, Cause.of(Route.RULING, by))
            last = item.annotations.aggregate(last=Max("id"))["last"] or 0
            heard = last if heard is None else min(heard, last)
            item.changes.filter(id=item.changes.latest("id").id).update(heard=heard)
            settle(project, [item.id])
    item.label, item.origin, item.needed, item.detail = label, after.origin, after.needed, detail


def withdraw_ruling(project: Project, item: Item, by: User | None) -> None:
    """Clear a ruling or an imported label. The votes decide again, or the item returns to the queue."""
    with locked(project):
        before = outcomes_of([item.id]).get(item.id, UNDECIDED)
        if before.origin in (*OUTRIGHT, Item.Origin.RULE):
            if Gold.objects.filter(item=item).exists():
                raise Refusal("A gold item needs its label. Remove it from the gold items first.")
            Ruling.objects.create(item=item, label=None, previous_id=before.label_id, by=by)
            item.changes.update(heard=0)
            Example.objects.filter(item=item).delete()
            settle(project, [item.id], Cause.of(Route.CLEARED, by), {item.id: UNDECIDED})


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


def follow(project: Project, originals: Mapping[int, int], cause: Cause) -> None:
    """Make items the copies of others. Call it inside `locked`."""
    for batch in batches(originals, BATCH):
        present = outcomes_of(list({originals[item_id] for item_id in batch}))
        pairs = [(item_id, originals[item_id]) for item_id in batch if originals[item_id] in present]
        write_rows("INSERT INTO annotation_copy (item_id, original_id) VALUES (%s, %s)", pairs)
        settle(project, batch, cause)


def part_copies(project: Project, item_ids: Collection[int]) -> None:
    """Match copies anew, because their originals went or a context changed. Call it inside `locked`."""
    cause = Cause(Route.ORPHANED)
    for batch in batches(item_ids, BATCH):
        Copy.objects.filter(item_id__in=batch).delete()
    originals = find_originals(project, item_ids)
    settle(project, [item_id for item_id in item_ids if item_id not in originals], cause)
    follow(project, originals, cause)


def recount(project: Project) -> None:
    """Refresh the project after items were added, changed or removed in bulk. Call it inside `locked`."""
    project.refresh_from_db(fields=["visible_through"])
    if orphans := list(
        Item.objects.filter(project=project, origin=Item.Origin.COPY, copy=None).values_list("id", flat=True)
    ):
        part_copies(project, orphans)
    items = Item.objects.of(project)
    project.item_count, project.waiting_count = items.count(), items.filter(needed__gt=0).count()
    project.save(update_fields=["item_count", "waiting_count"])


def outcomes_of(item_ids: Sequence[int]) -> dict[int, Outcome]:
    statement = "SELECT id, label_id, origin, needed, detail FROM annotation_item WHERE id IN ({})"
    return {row[0]: Outcome(*row[1:]) for row in rows_for(statement, item_ids)} if item_ids else {}


def apply_outcomes(project: Project, changes: Changes, cause: Cause = AN_ANSWER) -> None:
    """Write them, enter them in the items' histories, and pass them on to copies."""
    alike, traced = defaultdict(list), {}
    waiting = relabelled = 0
    for item_id, (before, after) in changes.items():
        if after != before:
            alike[after].append(item_id)
            waiting += (after.needed > 0) - (before.needed > 0)
            relabelled += after.label_id not in (None, before.label_id)
        if cause.route in ALWAYS_TRACED or _shown(after) != _shown(before):
            traced[item_id] = before, after
    for outcome, ids in alike.items():
        run(*among(OUTCOME, ids, outcome.label_id, str(outcome.origin), outcome.needed, outcome.detail))
    if cause.hidden:
        return
    if reopened := [
        item_id for item_id, (before, after) in changes.items() if after.needed and not before.needed
    ]:
        # Those who met it as a check have cast no vote, and may be the only people left to ask.
        met = Annotation.objects.filter(item_id__in=reopened, current=True, flagged=False)
        met.exclude(purpose=Annotation.Purpose.VOTE).update(current=False)
    if traced:
        _trace(traced, cause)
        _pass_on(project, traced, cause)
    if waiting or relabelled:
        run(COUNTS, [waiting, relabelled, project.id])
        project.waiting_count += waiting
        project.label_changes += relabelled


def move_labels(label: Label, into: Label, by: User | None) -> None:
    """Give all the items of one label another. Call it inside `locked`."""
    run(
        f"{TRACE} SELECT id, %s, detail, label_id, detail, origin, %s, %s, %s, 0"
        " FROM annotation_item WHERE label_id = %s",
        [into.id, Route.MERGE.value, by.username if by else "", stored_time(timezone.now()), label.id],
    )
    Item.objects.filter(label=label).update(label=into)


def _shown(outcome: Outcome) -> tuple[int, str, str] | None:
    return (outcome.label_id, outcome.detail, outcome.origin) if outcome.label_id else None


def _trace(changes: Changes, cause: Cause) -> None:
    now, route = stored_time(timezone.now()), str(cause.route)
    rows = [
        (item_id, after.label_id, after.detail, before.label_id, before.detail, str(before.origin), route,
         cause.by_item.get(item_id, cause.who), now)
        for item_id, (before, after) in changes.items()
    ]  # fmt: skip
    write_rows(f"{TRACE} VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, 0)", rows)


def _pass_on(project: Project, changes: Changes, cause: Cause) -> None:
    for batch in batches(rows_for(FOLLOWERS, changes), BATCH):
        copied = {row[0]: (Outcome(*row[2:]), _copied(changes[row[1]][1])) for row in batch}
        who = {row[0]: cause.by_item.get(row[1], cause.who) for row in batch}
        apply_outcomes(project, copied, Cause(Route.COPY, by_item=who))
