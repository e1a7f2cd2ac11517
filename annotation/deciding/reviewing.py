"""The review queue: handing disputes to reviewers, and taking their rulings."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import Count, Max, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.browsing import Row, rows
from annotation.deciding.consensus import Cause, Route, rule, settle
from annotation.deciding.review_tabs import EARLIER, Tab
from annotation.deciding.tally import Outcome
from annotation.labelling.context import replied_to
from annotation.labelling.exposure import blurred_posts, exposure_of
from annotation.labelling.leases import LEASE_TIME
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Annotation, Gold, Item, Label, Post, Project, Ruling, User
from annotation.models.reviewing import Copy, Dispute, Example, LabelChange

HAND = 4
REASONS = {reason.name.lower(): reason for reason in Dispute.Reason}
MAX_PASSED = 5000
RULINGS = (Route.RULING, Route.CLEARED, Route.UNDO)


@dataclass(frozen=True)
class Seen:
    """The ids of an item's latest ruling and annotation when it was shown."""

    ruling: int
    annotation: int


@dataclass(frozen=True)
class Case:
    row: Row
    reason: Dispute.Reason | None
    replies: Sequence[Post]
    # How many duplicates follow its label.
    copies: int
    seen: Seen


def disputes(project: Project) -> QuerySet[Dispute]:
    return project.disputes.exclude(item_id__gt=project.visible_through)


def queue_sizes(project: Project) -> dict[Dispute.Reason, int]:
    counts = dict(disputes(project).values_list("reason").annotate(Count("item")))
    return {reason: counts.get(reason, 0) for reason in Dispute.Reason}


def tabs(project: Project) -> list[Tab]:
    own = [Tab(reason.name.lower(), reason.label, size) for reason, size in queue_sizes(project).items()]
    return earlier_tabs(project) + own


def earlier_tabs(project: Project) -> list[Tab]:
    """Cases that cannot wait, such as posts that a filter holds."""
    return [tab for queue in EARLIER for tab in import_string(queue.tabs)(project)]


def draw_earlier(
    project: Project, reviewer: User, only: str, passed: Collection[int], closing: bool
) -> list[str]:
    """The cards that come before any dispute."""
    draws = [import_string(queue.draw) for queue in EARLIER]
    return [card for draw in draws for card in draw(project, reviewer, only, passed, closing)]


def draw_cases(
    project: Project,
    reviewer: User,
    reason: int | None = None,
    passed: Collection[int] = (),
    closing: bool = False,
) -> list[Case]:
    """The next few that no other reviewer holds. `passed` items, and with `closing` all, are given back."""
    now = timezone.now()
    wanted = disputes(project).exclude(item_id__in=passed).filter(Q(reason=reason) if reason else Q())
    with locked(project):
        held = Dispute.objects.filter(reviewer=reviewer)
        # By reviewer alone, or SQLite walks the project's whole queue.
        mine = [
            item_id for item_id, owner in held.values_list("item_id", "project_id") if owner == project.id
        ]
        Dispute.objects.filter(item_id__in=mine).update(reviewer=None, expires=None)
        if closing:
            return []
        free = wanted.filter(Q(expires=None) | Q(expires__lt=now)).order_by("reason", "item_id")
        item_ids = list(free.filter(item_id__in=mine).values_list("item_id", flat=True))
        item_ids += free.exclude(item_id__in=item_ids).values_list("item_id", flat=True)[
            : HAND - len(item_ids)
        ]
        Dispute.objects.filter(item_id__in=item_ids).update(reviewer=reviewer, expires=now + LEASE_TIME)
    return cases(project, reviewer, item_ids)


def cases(project: Project, reviewer: User, item_ids: list[int]) -> list[Case]:
    # Read first, so that nothing counts as seen that the rows do not show.
    rulings = LabelChange.objects.filter(item_id__in=item_ids, route__in=RULINGS)
    ruled = dict(rulings.values_list("item_id").annotate(Max("id")))
    answered = dict(
        Annotation.objects.filter(item_id__in=item_ids).values_list("item_id").annotate(Max("id"))
    )
    found = {row.item.id: row for row in rows(project, reviewer, item_ids)}
    reasons = dict(Dispute.objects.filter(item_id__in=item_ids).values_list("item_id", "reason"))
    copies = dict(
        Copy.objects.filter(original__in=item_ids).values_list("original_id").annotate(Count("item"))
    )
    shown = [found[item_id].item for item_id in item_ids if item_id in found]
    replies = replied_to([item.post for item in shown if item.kind != Item.Kind.PAIR])
    return [
        Case(
            found[item.id],
            Dispute.Reason(reasons[item.id]) if item.id in reasons else None,
            replies.get(item.post_id, []),
            copies.get(item.id, 0),
            Seen(ruled.get(item.id, 0), answered.get(item.id, 0)),
        )
        for item in shown
    ]


def likely_abuse(reviewer: User, drawn: Sequence[Case]) -> set[int]:
    """The items to blur. A reviewer sees the votes, so unlike on the labelling screen these count too."""
    posts = {case.row.item.id: {case.row.item.post_id, *(post.id for post in case.replies)} for case in drawn}
    blurred = blurred_posts(exposure_of(reviewer.id), set().union(*posts.values()))
    voted = Annotation.objects.filter(item_id__in=posts, current=True, label__harmful=True)
    labelled = {case.row.item.id for case in drawn if case.row.item.label and case.row.item.label.harmful}
    return labelled.union(
        voted.values_list("item_id", flat=True), (id_ for id_ in posts if posts[id_] & blurred)
    )


def rule_on_case(
    project: Project, item: Item, label: Label, detail: str, by: User, seen: Seen | None
) -> int | None:
    """A flag that came after `seen` stays in the queue.

    Returns the change, for `undo_ruling`, also on a resend. None if someone else's same ruling stood already.
    """
    rulings = item.changes.filter(route__in=RULINGS).order_by("id")
    with locked(project):
        last = rulings.last()
        if seen and last and last.id > seen.ruling and last.route == Route.RULING and last.who != by.username:
            raise Refusal("%(name)s ruled on this item meanwhile, and that ruling stands.", name=last.who)
        rule(project, item, label, by, detail, heard=seen.annotation if seen else None)
        last = rulings.last()
    return last.id if last and last.who == by.username else None


def undo_ruling(project: Project, item: Item, change_id: int, by: User, anyones: bool = False) -> None:
    """The item gets back what it had, be that votes, an imported label or an earlier ruling."""
    with locked(project):
        change = item.changes.order_by("id").last()
        allowed = change and (anyones or change.who == by.username)
        if not (change and allowed and (change.id, change.route) == (change_id, Route.RULING)):
            raise Refusal("Only your own ruling can be undone, and only while it is the item's last change.")
        previous = (change.previous.merged_into_id or change.previous_id) if change.previous else None
        ruled = change.previous_origin == Item.Origin.RULING
        if not ruled:
            Gold.objects.filter(item=item).delete()
        if not ruled or previous != change.label_id:
            Example.objects.filter(item=item).delete()
        detail = change.previous_detail
        Ruling.objects.create(
            item=item, label_id=previous if ruled else None, detail=detail if ruled else "",
            previous_id=change.label_id, by=by,
        )  # fmt: skip
        item.changes.filter(id=change.id).update(heard=0)
        before = Outcome(previous, change.previous_origin, 0, detail)
        settle(project, [item.id], Cause.of(Route.UNDO, by), {item.id: before})
        Dispute.objects.filter(item=item).update(reviewer=by, expires=timezone.now() + LEASE_TIME)
