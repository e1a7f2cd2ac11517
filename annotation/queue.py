"""Hands items to annotators' tabs and takes their answers back."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.answers import Answer, save_answer
from annotation.locking import locked
from annotation.messages import Message, Refusal
from annotation.models import Annotation, Annotator, Item, Lease, Project

LEASE_TIME = timedelta(minutes=10)
HAND = 10
# Drawing several at once costs about as much as drawing one.
DRAW_BELOW = 8


@dataclass(frozen=True)
class Turn:
    # The items now leased to the tab, in the order to show them.
    held: list[int]
    # By entry. Every other answer is stored.
    refused: dict[str, Message]


def take_turn(
    project: Project,
    annotator: Annotator,
    tab: str,
    answers: Sequence[Answer] = (),
    opening: bool = False,
    closing: bool = False,
) -> Turn:
    """Store the answers, renew the tab's leases and refill its hand.

    An opening tab takes over its annotator's leases, so that a reload goes on where it was. A closing tab
    gives its leases back.
    """
    expires = timezone.now() + LEASE_TIME
    mine = Lease.objects.filter(annotator=annotator)
    refused = {}
    with locked(project):
        for answer in answers:
            try:
                counts = save_answer(project, annotator, answer)
            except Refusal as refusal:
                refused[answer.entry] = refusal.message
                continue
            if counts and answer.closes_item:
                mine.filter(item_id=answer.item_id).delete()
            elif counts and _available(project, annotator).filter(id=answer.item_id).exists():
                # An undo: the item comes back to this tab.
                Lease.objects.create(item_id=answer.item_id, annotator=annotator, tab=tab, expires=expires)
        hand = mine if opening else mine.filter(tab=tab)
        if closing:
            hand.delete()
            return Turn([], refused)
        hand.update(tab=tab, expires=expires)
        leased = list(hand.order_by("id").values_list("item_id", "item__needed"))
        held = [item_id for item_id, needed in leased if needed]
        if len(held) < len(leased):
            hand.exclude(item_id__in=held).delete()
        if len(held) < DRAW_BELOW:
            Lease.objects.filter(expires__lt=timezone.now(), annotator__project=project).delete()
            drawn = list(_available(project, annotator).values_list("id", flat=True)[: HAND - len(held)])
            Lease.objects.bulk_create(
                Lease(item_id=item_id, annotator=annotator, tab=tab, expires=expires) for item_id in drawn
            )
            held += drawn
    return Turn(held, refused)


def _available(project: Project, annotator: Annotator) -> QuerySet[Item]:
    """Items with room for one more person, that this one has not seen, in the queue's order."""
    leases = Lease.objects.filter(item=OuterRef("id"))
    lease_count = Subquery(leases.values("item").annotate(count=Count("*")).values("count"))
    answered = Annotation.objects.filter(
        Q(skipped=True) | Q(label__isnull=False), item=OuterRef("id"), annotator=annotator, current=True
    )
    return (
        Item.objects.of(project)
        .filter(needed__gt=0)
        .filter(~Exists(answered), ~Exists(leases.filter(annotator=annotator)))
        .filter(needed__gt=Coalesce(lease_count, 0))
        .order_by("-priority", "id")
    )
