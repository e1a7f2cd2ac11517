"""Sending a filtered set of items back to the annotators."""

from dataclasses import dataclass

from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from annotation.browsing import Filters, find_items
from annotation.deciding.consensus import Route
from annotation.deciding.resettling import Work, resettle
from annotation.messages import Refusal
from annotation.models import Annotation, Item, Job, Project, User
from annotation.models.reviewing import Copy, LabelChange


@dataclass(frozen=True)
class Sending:
    items: int
    # Among them.
    rulings: int
    imported: int
    # Found, and left as they are.
    gold: int


def preview_relabelling(project: Project, user: User, filters: Filters) -> Sending:
    found = _found(project, user, filters)
    sent = found.filter(gold=None)
    return Sending(
        sent.count(),
        sent.filter(origin=Item.Origin.RULING).count(),
        sent.filter(origin=Item.Origin.IMPORTED).count(),
        found.exclude(gold=None).count(),
    )


def send_for_relabelling(project: Project, user: User, filters: Filters) -> tuple[int, Job | None]:
    """How many items go, and the job that sends them where they are many."""
    if project.importing:
        raise Refusal("Wait for the import to finish, then change this.")
    answer, change = (
        each.objects.aggregate(last=Max("id"))["last"] or 0 for each in (Annotation, LabelChange)
    )
    item_ids = list(_found(project, user, filters).filter(gold=None).values_list("id", flat=True))
    work = Work(Route.RELABELLING, item_ids=item_ids, last_annotation=answer, last_change=change)
    return len(item_ids), resettle(project, work, user)


def _found(project: Project, user: User, filters: Filters) -> QuerySet[Item]:
    """Those with a label or an answer to take back, and their originals, which copies would follow."""
    found = find_items(project, user, filters).order_by()
    following = Q(origin__in=[Item.Origin.COPY, Item.Origin.RULE], copy__isnull=False)
    originals = Copy.objects.filter(item__in=found.filter(gold=None)).values("original_id")
    items = Item.objects.filter(Q(id__in=found.exclude(following).values("id")) | Q(id__in=originals))
    answered = Exists(Annotation.objects.filter(item=OuterRef("id"), current=True))
    return items.filter(Q(label__isnull=False) | answered).order_by("id")
