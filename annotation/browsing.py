"""Searching and filtering a project's items. Annotators see no label but their own."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from django.db.models import Count, Q, QuerySet, TextChoices, Value, Window
from django.db.models.functions import StrIndex
from django.db.models.lookups import GreaterThan
from django.utils.translation import gettext_lazy as _

from annotation.folding import fold
from annotation.labelling.context import attach_posts, reference_texts
from annotation.labelling.exposure import Veil, exposure_of, veil_over
from annotation.models import Annotation, Item, Label, Post, Project, Role, User
from annotation.statements import among, fetch

PAGE_SIZE = 30
MAX_SEARCH_LENGTH = 200
MAX_SEARCH_WORDS = 10


class State(TextChoices):
    LABELLED = "labelled", _("Labelled")
    UNLABELLED = "unlabelled", _("Not labelled")
    TIED = "tied", _("Tied")
    RULE = "rule", _("Labelled by a word list")
    DISPUTED = "disputed", _("Waiting for review")
    RULED = "ruled", _("Ruled on")
    COPY = "copy", _("Exact copy")
    FLAGGED = "flagged", _("Flagged")
    SKIPPED = "skipped", _("Skipped")


# They speak of final labels, so they find nothing for an annotator.
REVIEWERS_STATES = {
    State.TIED: Q(origin=Item.Origin.NONE, needed=0),
    State.RULE: Q(origin=Item.Origin.RULE),
    State.DISPUTED: Q(dispute__isnull=False),
    State.RULED: Q(origin=Item.Origin.RULING),
    State.COPY: Q(copy__isnull=False),
}


@dataclass(frozen=True)
class Filters:
    """With an annotator, `label` and `state` speak of that person's answers; otherwise of the final label."""

    q: str = ""
    label: Label | None = None
    annotator: str = ""
    state: str = ""


@dataclass(frozen=True)
class Row:
    item: Item
    # None also when the reader may not see it.
    final: Label | None
    annotations: list[Annotation]
    # The post for its id, title and number. None where those could tell the reader who wrote it.
    source: Post | None
    references: list[str]

    @property
    def origin(self) -> str:
        return self.item.origin if self.final else ""

    @property
    def detail(self) -> str:
        return self.item.detail if self.final else ""

    @property
    def abusive(self) -> bool:
        """By the labels that the reader sees."""
        return any(label and label.harmful for label in (self.final, *(a.label for a in self.annotations)))


def sees_every_label(project: Project) -> bool:
    return project.role >= Role.REVIEWER


def sees_sources(project: Project) -> bool:
    return project.item_kind != Item.Kind.PAIR or project.role >= Role.RESEARCHER


def find_items(project: Project, user: User, filters: Filters) -> QuerySet[Item]:
    items = Item.objects.of(project)
    if words := search_words(filters.q):
        # LIKE takes a third longer.
        matching = Q(*(GreaterThan(StrIndex("post__folded", Value(word)), 0) for word in words))
        if sees_sources(project):
            matching |= Q(post__external_id=filters.q.strip())
        # By source, so that the posts are read in the order they are stored, and only matches lead to items.
        items = Item.objects.filter(matching, post__source__project=project).published(project)
    if not (filters.label or filters.annotator or filters.state):
        return items.order_by("id")
    answers = _visible_annotations(project, user)
    if filters.annotator:
        answers = answers.filter(annotator__project=project, annotator__name=filters.annotator)
    by_person = bool(filters.annotator) or not sees_every_label(project)

    def answered(**conditions: object) -> Q:
        return Q(id__in=answers.filter(**conditions).values("item_id"))

    if filters.label:
        items = items.filter(answered(label=filters.label) if by_person else Q(label=filters.label))
    labelled = answered(label__isnull=False) if by_person else Q(label__isnull=False)
    if filters.state in REVIEWERS_STATES:
        state = REVIEWERS_STATES[State(filters.state)] if sees_every_label(project) else Q(id__in=[])
        return items.filter(state, labelled if by_person else Q()).order_by("id")
    states: dict[str, Q] = {
        "": answered() if filters.annotator else Q(),
        State.LABELLED: labelled,
        State.UNLABELLED: ~labelled,
        State.FLAGGED: answered(flagged=True),
        State.SKIPPED: answered(skipped=True),
    }
    return items.filter(states[filters.state]).order_by("id")


def search_words(query: str) -> list[str]:
    return fold(query).split()[:MAX_SEARCH_WORDS]


def page_of(project: Project, user: User, filters: Filters, offset: int, size: int) -> tuple[list[Row], int]:
    """One page, and how many items there are in all."""
    items = find_items(project, user, filters)
    if search_words(filters.q):
        # Counted in the same pass, since the search is the slow part.
        found = items.annotate(total=Window(Count("*"))).values_list("id", "total")[offset : offset + size]
        ids, total = [item_id for item_id, _ in found], found[0][1] if found else 0
        if offset and not found:
            total = items.count()
    else:
        ids = list(items.values_list("id", flat=True)[offset : offset + size])
        last_page = len(ids) < size and (ids or not offset)
        total = offset + len(ids) if last_page else _count(project, user, replace(filters, q=""))
    return rows(project, user, ids), total


def _count(project: Project, user: User, filters: Filters) -> int:
    if filters == Filters():
        return project.item_count
    if filters.state == State.UNLABELLED and not filters.label:
        # The labelled ones have an index.
        return project.item_count - _count(project, user, replace(filters, state=State.LABELLED))
    return find_items(project, user, filters).count()


def rows(project: Project, user: User, item_ids: list[int]) -> list[Row]:
    references = reference_texts(item_ids if project.item_kind == Item.Kind.PAIR else [])
    final, source = sees_every_label(project), sees_sources(project)
    items = fetch(Item, *among("WHERE id IN ({}) ORDER BY id", item_ids))
    attach_posts(items)
    given = fetch(Label, *among("WHERE id IN ({})", {item.label_id for item in items if item.label_id}))
    labels: dict[int | None, Label] = {label.id: label for label in given}
    found = {}
    for item in items:
        if item.label_id:
            item.label = labels[item.label_id]
        shown = labels.get(item.label_id) if final else None
        found[item.id] = Row(item, shown, [], item.post if source else None, references[item.id])
    annotations = _visible_annotations(project, user).filter(item_id__in=item_ids)
    for annotation in annotations.select_related("annotator", "label").order_by("id"):
        found[annotation.item_id].annotations.append(annotation)
    return list(found.values())


def veil_of(user: User, shown: Collection[Row]) -> Veil:
    abusive = [row.item.post_id for row in shown if row.abusive]
    return veil_over(exposure_of(user.id), [row.item.post_id for row in shown], abusive)


def _visible_annotations(project: Project, user: User) -> QuerySet[Annotation]:
    given = Annotation.objects.filter(current=True).exclude(label=None, skipped=False, flagged=False)
    return (
        given if sees_every_label(project) else given.filter(annotator__project=project, annotator__user=user)
    )
