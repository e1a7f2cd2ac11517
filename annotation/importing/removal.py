"""Undo an import: take a file's posts out of the project, with all that was said about them."""

from dataclasses import dataclass

from django.db import connection

from annotation.consensus import recount
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Annotation, Item, Post, Project, Source


@dataclass(frozen=True)
class Loss:
    posts: int
    labels: int
    annotations: int
    # Annotations given in Miwake, which importing the file again does not bring back.
    given_here: int


def loss_of(source: Source) -> Loss:
    answers = Annotation.objects.filter(item__post__source=source, current=True).exclude(
        label=None, skipped=False, flagged=False, note=""
    )
    return Loss(
        source.posts.count(),
        Item.objects.filter(post__source=source).exclude(label=None).count(),
        answers.count(),
        answers.exclude(entry="").count(),
    )


def remove_source(project: Project, source: Source) -> None:
    with locked(project):
        # A running import has already decided which posts it knows.
        if project.importing:
            raise Refusal("An import is running. Remove the file when it has finished.")
        for relation in Item._meta.related_objects:
            rows = relation.related_model._base_manager  # type: ignore[union-attr]
            rows.filter(**{f"{relation.field.name}__post__source": source}).delete()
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
