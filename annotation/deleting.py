"""Deleting a project, with everything in it."""

from typing import Any

from django.db.models import FileField

from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Job, Project

BATCH = 2000


def delete_project(project: Project) -> None:
    """In short steps, so that other projects' labelling goes on. If it is interrupted, call it again."""
    with locked(project):
        if project.jobs.filter(state__in=Job.UNFINISHED).exists():
            raise Refusal("Cancel the project's imports and runs, or wait for them to finish.")
        project.visible_through = project.item_count = project.waiting_count = 0
        project.save()
    while ids := list(project.posts.values_list("id", flat=True)[:BATCH]):
        with locked(project):
            project.posts.filter(id__in=ids).only("id").delete()
    related: list[Any] = [relation.related_model for relation in Project._meta.related_objects]
    for model in related:
        names = [field.name for field in model._meta.fields if isinstance(field, FileField)]
        for row in model._default_manager.filter(project=project) if names else ():
            for name in names:
                getattr(row, name).delete(save=False)
    project.delete()
