"""Sending a filtered set of items back to the annotators."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet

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
    gold, totals = _gold(project), Counter[str]()
    for found in _found(project, user, filters):
        totals.update(
            found.aggregate(
                items=Count("id", filter=~gold),
                rulings=Count("id", filter=Q(origin=Item.Origin.RULING) & ~gold),
                imported=Count("id", filter=Q(origin=Item.Origin.IMPORTED) & ~gold),
                left=Count("id", filter=gold),
            )
        )
    return Sending(totals["items"], totals["rulings"], totals["imported"], totals["left"])


def send_for_relabelling(project: Project, user: User, filters: Filters) -> tuple[int, Job | None]:
    """How many items go, and the job that sends them where they are many."""
    if project.importing:
        raise Refusal("Wait for the import to finish, then change this.")
    answer, change = (
        each.objects.aggregate(last=Max("id"))["last"] or 0 for each in (Annotation, LabelChange)
    )
    sent = (found.exclude(_gold(project)) for found in _found(project, user, filters))
    item_ids = sorted(item_id for found in sent for item_id in found.values_list("id", flat=True))
    work = Work(Route.RELABELLING, item_ids=item_ids, last_annotation=answer, last_change=change)
    return len(item_ids), resettle(project, work, user)


def _gold(project: Project) -> Q:
    return Q(id__in=project.gold.values("item_id"))


def _found(project: Project, user: User, filters: Filters) -> list[QuerySet[Item]]:
    """Those with a label or an answer to take back, and their originals, which copies would follow.

    In two parts with no item in common: joined by OR, they would make PostgreSQL read every item.
    """
    copied = Exists(Copy.objects.filter(item=OuterRef("id")))
    following = Q(origin__in=[Item.Origin.COPY, Item.Origin.RULE]) & copied
    answers = Annotation.objects.filter(current=True)
    if filters == Filters():
        # Starting from the labels and the answers spares reading the items that have neither.
        open_ones = Item.objects.of(project).filter(label=None, id__in=answers.values("item_id"))
        return [each.exclude(following) for each in (Item.objects.labelled(project), open_ones)]
    found = find_items(project, user, filters).order_by()
    touched = Q(label__isnull=False) | Exists(answers.filter(item=OuterRef("id")))
    originals = Copy.objects.filter(Exists(found.filter(id=OuterRef("item_id"), gold=None)))
    own = found.filter(touched).exclude(following)
    others = Item.objects.filter(touched, id__in=originals.values("original_id"))
    return [own, others.exclude(Exists(own.filter(id=OuterRef("id"))))]
