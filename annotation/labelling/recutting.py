"""Mending a wrong cut between sentences, while nobody has labelled them.

The old items give way to new ones, so that an answer still on its way is refused, not put on other text.
"""

from django.db.models import Q
from django.utils import timezone

from annotation.deciding.consensus import asked_for, recount
from annotation.labelling.checks import may_recut
from annotation.labelling.leases import Hand
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Annotation, Item, Lease

Span = tuple[int, int]


def split_sentence(hand: Hand, item_id: int, at: int) -> list[int]:
    """Cut after `at` code points of the sentence. Returns the new items."""
    with locked(hand.project):
        item, (start, end) = _sentence(hand, item_id)
        first, second = item.text[:at].rstrip(), item.text[at:].lstrip()
        if not (first and second):
            raise Refusal("Choose a place with text on both sides.")
        return _replace(hand, [item], [(start, start + len(first)), (end - len(second), end)])


def merge_with_next(hand: Hand, item_id: int) -> list[int]:
    with locked(hand.project):
        item, (start, end) = _sentence(hand, item_id)
        following = item.post.items.filter(start__gte=end).order_by("start").first()
        if following is None or following.end is None:
            raise Refusal("This is the last sentence of its post.")
        return _replace(hand, [item, following], [(start, following.end)])


def _sentence(hand: Hand, item_id: int) -> tuple[Item, Span]:
    if not may_recut(hand):
        raise Refusal("In this project only reviewers change a cut. Judge the sentence as it is, or skip it.")
    hand.project.refresh_from_db(fields=["visible_through"])
    item = Item.objects.of(hand.project).filter(id=item_id, kind=Item.Kind.SENTENCE).first()
    if item is None or item.start is None or item.end is None:
        raise Refusal("Item %(item)s is not a sentence of this project.", item=item_id)
    return item, (item.start, item.end)


def _replace(hand: Hand, old: list[Item], spans: list[Span]) -> list[int]:
    project = hand.project
    answered = Annotation.objects.filter(Q(label__isnull=False) | Q(flagged=True), item__in=old, current=True)
    if any(item.label_id for item in old) or answered.exists():
        raise Refusal("A sentence that has a label or a flag cannot be cut again.")
    if (
        Lease.objects.filter(item__in=old, expires__gt=timezone.now())
        .exclude(annotator=hand.annotator)
        .exists()
    ):
        raise Refusal("Someone else is labelling this sentence now.")
    # Publishing the new items would publish an unfinished import's too.
    if project.importing or project.sources.filter(finished=False).exists():
        raise Refusal("Wait for the import to finish, then change this.")
    shared = {"project": project, "post_id": old[0].post_id, "kind": old[0].kind, "priority": old[0].priority}
    new = [
        Item.objects.create(**shared, start=start, end=end, needed=asked_for(project, old[0].post_id)).id
        for start, end in spans
    ]
    Item.objects.filter(id__in=[item.id for item in old]).delete()
    project.visible_through = new[-1]
    project.save(update_fields=["visible_through"])
    recount(project)
    for item_id in new:
        hand.take(item_id)
    return new
