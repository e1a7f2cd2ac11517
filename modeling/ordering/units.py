"""The queue in units: an item, or a post with all its sentences. Cheap to import."""

from collections.abc import Iterable, Mapping

from django.db import connection
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.formats.cells import batches
from annotation.models import Annotation, Item, Lease, Project
from annotation.models.reviewing import LabelChange
from modeling.locking.test_sets import locked_filter
from modeling.runs.labelled import TEST_SPLIT

# Priorities. The head lies between 0 and `BEGUN`. From `ASKED_FOR` up a person has put the item first.
BEGUN = 0.9
ASKED_FOR = 1


def unit_column(project: Project) -> str:
    return "post_id" if project.item_kind == Item.Kind.SENTENCE else "id"


def waiting(project: Project) -> QuerySet[Item]:
    return Item.objects.of(project).filter(needed__gt=0)


def of_gold_posts(project: Project) -> QuerySet[Item]:
    """A post is blurred by all its items, and a hidden check comes with the rest of its post."""
    return Item.objects.filter(post__in=project.gold.values("item__post")).published(project)


def in_queue_order(project: Project) -> QuerySet[Item]:
    return waiting(project).order_by("-priority", "id")


def head(project: Project) -> QuerySet[Item]:
    return waiting(project).filter(priority__gt=0, priority__lt=BEGUN)


def items_of(project: Project, units: Iterable[int]) -> QuerySet[Item]:
    """The units must be the project's own: naming it too would tempt SQLite to walk its whole queue."""
    return Item.objects.filter(Q((f"{unit_column(project)}__in", list(units))))


def units_of(project: Project, items: QuerySet[Item]) -> QuerySet[Item, int]:
    return items.values_list(unit_column(project), flat=True)


def tested(project: Project) -> Q:
    return locked_filter(project) | Q(post__split=TEST_SPLIT)


def answered() -> Q:
    """On the labelling screen; a skip counts."""
    return Q(Exists(Annotation.objects.filter(item=OuterRef("id")).exclude(entry="")))


def held() -> Q:
    return Q(Exists(Lease.objects.filter(item=OuterRef("id"))))


def those_that(project: Project, units: Iterable[int], condition: Q) -> set[int]:
    """The units that have such an item."""
    return {
        unit
        for some in batches(units)
        for unit in units_of(project, items_of(project, some).filter(condition))
    }


def begun(project: Project) -> set[int]:
    """The waiting units that someone holds, has answered or has sent for relabelling."""
    column, still = f"item__{unit_column(project)}", Q(item__needed__gt=0)
    sources = (
        Annotation.objects.filter(still, annotator__project=project).exclude(entry=""),
        Lease.objects.filter(still, annotator__project=project),
        LabelChange.objects.filter(still, route=LabelChange.Route.RELABELLING, item__project=project),
    )
    return {unit for rows in sources for unit in rows.values_list(column, flat=True)}


def set_priorities(project: Project, priorities: Mapping[int, float]) -> None:
    """Call it inside `locked`. What a person has put first stays there."""
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE annotation_item SET priority = %s WHERE {unit_column(project)} = %s"
            f" AND needed > 0 AND priority < {ASKED_FOR}",
            [(priority, unit) for unit, priority in priorities.items()],
        )
