"""Searching and filtering a project's items. Annotators see no label but their own."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet, TextChoices
from django.utils.translation import gettext_lazy as _

from annotation.folding import fold
from annotation.models import Annotation, Item, Label, Project, Role, User

PAGE_SIZE = 30
MAX_SEARCH_LENGTH = 200
MAX_SEARCH_WORDS = 10


class State(TextChoices):
    LABELLED = "labelled", _("Labelled")
    UNLABELLED = "unlabelled", _("Not labelled")
    TIED = "tied", _("Tied")
    FLAGGED = "flagged", _("Flagged")
    SKIPPED = "skipped", _("Skipped")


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


def sees_every_label(project: Project) -> bool:
    return project.role >= Role.REVIEWER


def find_items(project: Project, user: User, filters: Filters) -> QuerySet[Item]:
    items = Item.objects.of(project).order_by("id")
    if words := search_words(filters.q):
        matching = Q(*(Q(folded__contains=word) for word in words)) | Q(external_id=filters.q.strip())
        items = items.filter(post__in=project.posts.filter(matching))
    answers = _visible_annotations(project, user)
    if filters.annotator:
        answers = answers.filter(annotator__name=filters.annotator)
    by_person = bool(filters.annotator) or not sees_every_label(project)

    def answered(**conditions: object) -> Q:
        return Q(id__in=answers.filter(**conditions).values("item_id"))

    if filters.label:
        items = items.filter(answered(label=filters.label) if by_person else Q(label=filters.label))
    labelled = answered(label__isnull=False) if by_person else Q(label__isnull=False)
    tied = Q(label=None, needed=0) if sees_every_label(project) else Q(id__in=[])
    states: dict[str, Q] = {
        "": answered() if filters.annotator else Q(),
        State.LABELLED: labelled,
        State.UNLABELLED: ~labelled,
        State.TIED: tied & (labelled if by_person else Q()),
        State.FLAGGED: answered(flagged=True),
        State.SKIPPED: answered(skipped=True),
    }
    return items.filter(states[filters.state])


def search_words(query: str) -> list[str]:
    return fold(query).split()[:MAX_SEARCH_WORDS]


def page_of(
    project: Project, user: User, items: QuerySet[Item], offset: int, size: int
) -> tuple[list[Row], int]:
    """One page, and how many items there are in all."""
    ids = list(items.values_list("id", flat=True)[offset : offset + size])
    total = offset + len(ids) if 0 < len(ids) < size else items.count()
    return rows(project, user, ids), total


def rows(project: Project, user: User, item_ids: list[int]) -> list[Row]:
    found = {
        item.id: Row(item, item.label if sees_every_label(project) else None, [])
        for item in Item.objects.filter(id__in=item_ids).select_related("post", "label").order_by("id")
    }
    annotations = _visible_annotations(project, user).filter(item_id__in=item_ids)
    for annotation in annotations.select_related("annotator", "label").order_by("id"):
        found[annotation.item_id].annotations.append(annotation)
    return list(found.values())


def _visible_annotations(project: Project, user: User) -> QuerySet[Annotation]:
    given = Annotation.objects.filter(current=True).exclude(label=None, skipped=False, flagged=False)
    return given if sees_every_label(project) else given.filter(annotator__user=user)
