"""Undo an import: take a file's posts out of the project, with all that was said about them."""

from dataclasses import dataclass

from django.db import connection
from django.db.models import SET_NULL, Count, Exists, Model, OuterRef, Q, QuerySet
from django.utils.module_loading import import_string

from annotation.deciding.consensus import recount
from annotation.formats.cells import batches
from annotation.importing.pairing import REFERENCE_PREFIX
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Annotation, Item, Post, Project, Reference, Source
from annotation.relations import relations_to

# Dotted paths that other apps add: (source) -> None, or a `Refusal` if it must stay for now.
OBJECTIONS: list[str] = []


@dataclass(frozen=True)
class Loss:
    posts: int
    labels: int
    annotations: int
    # Annotations given in Miwake, which importing the file again does not bring back.
    given_here: int
    # Author pairs that have one of the posts, questioned or as a reference.
    pairs: int = 0
    gold: int = 0
    examples: int = 0


def _shared(source: Source) -> QuerySet[Reference]:
    """A later file of pairs brought these reference texts too. They were stored once, and must stay."""
    return Reference.objects.filter(
        post__source=source, post__external_id__startswith=REFERENCE_PREFIX, item__post__source__gt=source.id
    )


def _lost_items(source: Source) -> QuerySet[Item]:
    if source.project.item_kind != Item.Kind.PAIR:
        return Item.objects.filter(post__source=source)
    staying = _shared(source).values("post_id")
    broken = Reference.objects.filter(post__source=source).exclude(post_id__in=staying)
    return Item.objects.filter(Q(post__in=source.posts.all()) | Q(id__in=broken.values("item_id")))


def given_answers(items: QuerySet[Item]) -> QuerySet[Annotation]:
    return Annotation.objects.filter(item__in=items, current=True).exclude(
        label=None, skipped=False, flagged=False, note=""
    )


def loss_of(source: Source) -> Loss:
    project, items = source.project, _lost_items(source)
    counts = items.aggregate(labels=Count("label"), pairs=Count("id", filter=Q(kind=Item.Kind.PAIR)))
    answers = given_answers(items).aggregate(all=Count("id"), here=Count("id", filter=~Q(entry="")))
    lost = Exists(items.filter(id=OuterRef("item")))
    kept = _shared(source).values("post_id").distinct().count() if project.item_kind == Item.Kind.PAIR else 0
    return Loss(
        source.posts.count() - kept,
        counts["labels"],
        answers["all"],
        answers["here"],
        counts["pairs"],
        project.gold.filter(lost).count(),
        project.examples.filter(lost).count(),
    )


def require_removable(source: Source) -> None:
    # A running import has already decided which posts it knows.
    if source.project.importing:
        raise Refusal("An import is running. Remove the file when it has finished.")
    for objection in OBJECTIONS:
        import_string(objection)(source)


def remove_source(project: Project, source: Source) -> None:
    with locked(project):
        require_removable(source)
        if project.item_kind == Item.Kind.PAIR:
            _remove_pairs(source)
        _release(Item, "post__source", source)
        _release(Post, "source", source)
        # `delete()` would first load every item and post, with the project locked meanwhile.
        items, posts = (connection.ops.quote_name(model._meta.db_table) for model in (Item, Post))
        with connection.cursor() as cursor:
            cursor.execute(
                f"DELETE FROM {items} WHERE post_id IN (SELECT id FROM {posts} WHERE source_id = %s)",
                [source.id],
            )
            cursor.execute(f"DELETE FROM {posts} WHERE source_id = %s", [source.id])
        source.delete()
        project.annotators.filter(user=None, annotations=None).delete()
        recount(project)


def _release(model: type[Model], path: str, source: Source) -> None:
    """Do to the rows that point to the source's items or posts what `delete()` would."""
    for relation in relations_to(model):
        name = relation.field.name
        rows = relation.field.model._base_manager.filter(**{f"{name}__{path}": source})
        if relation.on_delete is SET_NULL:
            rows.update(**{name: None})
        elif relation.field.model is not Item:
            rows.delete()


def _remove_pairs(source: Source) -> None:
    """A pair goes whole, and never stays with fewer references."""
    heirs = dict(_shared(source).values_list("post_id", "item__post__source_id").order_by("-item_id"))
    for ids in batches(list(_lost_items(source).values_list("id", flat=True))):
        Item.objects.filter(id__in=ids).only("id").delete()
    for heir in set(heirs.values()):
        for ids in batches(post_id for post_id, source_id in heirs.items() if source_id == heir):
            Post.objects.filter(id__in=ids).update(source_id=heir)
