"""Gold items: those whose final label is trusted enough to measure people by."""

import random
from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from django.db.models import Count, Q

from annotation import browsing
from annotation.deciding.ballots import read_ballots
from annotation.deciding.consensus import rule
from annotation.deciding.tally import is_split
from annotation.formats.cells import batches
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Annotation, Gold, Item, Label, Project, User
from annotation.models.reviewing import Copy

MAX_EXPLANATION_LENGTH = 2000
MAX_GOLD = 5000
MAX_SAMPLE = 200
MAX_CHECK_EVERY = 1000
CANDIDATES = 20


def make_gold(
    project: Project, item: Item, by: User | None, practice: bool = False, explanation: str = ""
) -> Gold:
    """Rules on the final label, so that no later vote can move it. An item that is gold already is edited."""
    if len(explanation) > MAX_EXPLANATION_LENGTH:
        raise Refusal("An explanation can have at most %(limit)s characters.", limit=MAX_EXPLANATION_LENGTH)
    with locked(project):
        item.refresh_from_db(fields=["label", "detail", "origin"])
        if item.label is None:
            raise Refusal("Only an item with a final label can be a gold item. Set its label first.")
        if item.label.state != Label.State.ACTIVE:
            raise Refusal("The label “%(label)s” can no longer be given.", label=item.label.key)
        if Copy.objects.filter(item=item).exists() and not project.gold.filter(item=item).exists():
            # Those who labelled the original, or read it in the guidelines, know the answer.
            raise Refusal("This item is an exact copy. Make its original the gold item.")
        if not practice and project.examples.filter(item=item).exists():
            raise Refusal("This item is shown with the guidelines, so it cannot be a hidden check.")
        if project.gold.exclude(item=item).count() >= MAX_GOLD:
            raise Refusal("A project can have at most %(limit)s gold items.", limit=MAX_GOLD)
        if item.origin != Item.Origin.RULING:
            rule(project, item, item.label, by, item.detail)
        fields = {"project": project, "practice": practice, "explanation": explanation.strip()}
        return Gold.objects.update_or_create(item=item, defaults=fields)[0]


def remove_gold(gold: Gold) -> None:
    """The ruling stays. The answers on the item stop counting for or against anyone."""
    with locked(gold.project):
        Gold.objects.filter(item_id=gold.item_id).delete()


def set_check_every(project: Project, every: int) -> None:
    if every != 0 and not 2 <= every <= MAX_CHECK_EVERY:
        raise Refusal("Give a number from 2 to %(limit)s, or 0 for no checks.", limit=MAX_CHECK_EVERY)
    project.check_every = every
    project.save(update_fields=["check_every"])


def candidates(project: Project, user: User, query: str) -> list[browsing.Row]:
    """Items that could be made gold: those with this imported id, then those with these words."""
    usable = Item.objects.published(project).filter(gold=None, copy=None).order_by("id")
    active = project.labels.active()
    named = project.posts.filter(external_id=query.strip())
    words = Q(*(Q(post__folded__contains=word) for word in browsing.search_words(query)))
    found: list[browsing.Row] = []
    for items in (
        usable.filter(post__in=named, label__state=Label.State.ACTIVE),
        usable.filter(words, label__in=active).exclude(post__external_id=query.strip()),
    ):
        ids = items.values_list("id", flat=True)[: CANDIDATES - len(found)]
        found += browsing.rows(project, user, list(ids))
    return found


def sample_gold(project: Project, count: int, by: User | None, practice: bool = False) -> list[Gold]:
    """Items that two or more people all agreed on. Labels take turns, so that no one answer always passes."""
    if not 1 <= count <= MAX_SAMPLE:
        raise Refusal("Give a number from 1 to %(limit)s.", limit=MAX_SAMPLE)
    labels = project.labels.active().filter(trains=True).order_by("?")
    shared = (
        Annotation.objects.filter(current=True).values("item").alias(people=Count("*")).filter(people__gt=1)
    )
    shared_ids = set(shared.values_list("item", flat=True))
    turns = zip_longest(*(_agreed_on(project, label, shared_ids) for label in labels))
    chosen = list(islice(filter(None, chain.from_iterable(turns)), count))
    if not chosen:
        raise Refusal("No item is left that two or more people all agreed on. Add gold items by search.")
    if project.gold.count() + len(chosen) > MAX_GOLD:
        raise Refusal("A project can have at most %(limit)s gold items.", limit=MAX_GOLD)
    return [make_gold(project, item, by, practice) for item in Item.objects.filter(id__in=chosen)]


def _agreed_on(project: Project, label: Label, among: set[int]) -> Iterator[int]:
    """In a random order, and checked only as far as they are asked for."""
    ids = [id_ for id_ in label.items.values_list("id", flat=True) if id_ in among]
    random.shuffle(ids)
    for batch in batches(ids, MAX_SAMPLE):
        settled = Item.objects.filter(id__in=batch, origin=Item.Origin.CONSENSUS, needed=0, copy=None)
        ballots = read_ballots(list(settled.published(project).values_list("id", flat=True)))
        flagged = Annotation.objects.filter(item_id__in=batch, current=True, flagged=True)
        doubted = set(flagged.values_list("item_id", flat=True))
        for item_id in batch:
            votes = ballots[item_id].votes if item_id in ballots else []
            if len(votes) > 1 and not is_split(votes) and item_id not in doubted:
                yield item_id
