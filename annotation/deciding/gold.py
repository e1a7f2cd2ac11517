"""Gold items: those whose final label is trusted enough to measure people by."""

import random
from collections import defaultdict
from itertools import chain, zip_longest

from django.db.models import Count, F, Max, Min, Q

from annotation import browsing
from annotation.deciding.consensus import rule, votes
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Gold, Item, Label, Post, Project, User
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
    labelled = Item.objects.published(project).filter(label__state=Label.State.ACTIVE)
    usable = labelled.filter(gold=None, copy=None).order_by("id")
    words = Q(*(Q(folded__contains=word) for word in browsing.search_words(query)))
    found: list[browsing.Row] = []
    for posts in (
        project.posts.filter(external_id=query.strip()),
        Post.objects.filter(words, source__project=project).exclude(external_id=query.strip()),
    ):
        ids = usable.filter(post__in=posts).values_list("id", flat=True)[: CANDIDATES - len(found)]
        found += browsing.rows(project, user, list(ids))
    return found


def sample_gold(project: Project, count: int, by: User | None, practice: bool = False) -> list[Gold]:
    """Items that two or more people all agreed on. Labels take turns, so that no one answer always passes."""
    if not 1 <= count <= MAX_SAMPLE:
        raise Refusal("Give a number from 1 to %(limit)s.", limit=MAX_SAMPLE)
    agreed = (
        votes(project)
        .filter(item__origin=Item.Origin.CONSENSUS, item__needed=0, item__copy=None)
        .values("item_id", "item__label_id")
        .annotate(people=Count("id"), flags=Count("id", filter=Q(flagged=True)))
        .annotate(lowest=Min("label_id"), highest=Max("label_id"))
        .filter(people__gt=1, flags=0, lowest=F("highest"))
    )
    by_label = defaultdict(list)
    for item_id, label_id in agreed.values_list("item_id", "item__label_id"):
        by_label[label_id].append(item_id)
    pools = [by_label[label.id] for label in project.labels.active().filter(trains=True).order_by("?")]
    turns = zip_longest(*(random.sample(pool, min(count, len(pool))) for pool in pools))
    chosen = list(filter(None, chain.from_iterable(turns)))[:count]
    if not chosen:
        raise Refusal("No item is left that two or more people all agreed on. Add gold items by search.")
    if project.gold.count() + len(chosen) > MAX_GOLD:
        raise Refusal("A project can have at most %(limit)s gold items.", limit=MAX_GOLD)
    return [make_gold(project, item, by, practice) for item in Item.objects.filter(id__in=chosen)]
