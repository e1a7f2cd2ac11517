"""Deleting a project, with everything in it."""

import time

from django.db.models import CASCADE, FileField, Model, QuerySet

from annotation.importing import uploads
from annotation.jobs import cancel_job, kinds_that
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Job, Project
from annotation.relations import relations_to

BATCH = 2000
STOP_SECONDS = 15


def close_project(project: Project) -> None:
    """Stops its jobs and hides its items, or refuses."""
    unfinished = project.jobs.filter(state__in=Job.UNFINISHED)
    if not unfinished.filter(kind__in=kinds_that(lambda kind: kind.holds_project)).exists():
        _stop(unfinished)
    with locked(project):
        if unfinished.exists():
            raise Refusal("Cancel the project's imports and runs, or wait for them to finish.")
        project.visible_through = project.item_count = project.waiting_count = 0
        project.save()


def delete_project(project: Project) -> None:
    """In short steps, so that other projects' labelling goes on. If it is interrupted, call it again."""
    close_project(project)
    while ids := list(project.posts.values_list("id", flat=True)[:BATCH]):
        with locked(project):
            project.posts.filter(id__in=ids).only("id").delete()
    uploads.discard_drafts(project)
    delete_files(project)
    project.delete()


def _stop(jobs: QuerySet[Job]) -> None:
    """Such as reordering the queue, which nobody asked for and so nobody should have to cancel."""
    for job in jobs.all():
        cancel_job(job)
    deadline = time.monotonic() + STOP_SECONDS
    while jobs.exists() and time.monotonic() < deadline:
        time.sleep(0.1)


def delete_files(row: Model) -> None:
    """Its own, and those of the rows that point to it and would be deleted with it."""
    for name in _file_fields(type(row)):
        getattr(row, name).delete(save=False)
    for relation in relations_to(type(row)):
        model = relation.field.model
        if relation.on_delete is CASCADE and _file_fields(model):
            for other in model._base_manager.filter(**{relation.field.name: row}):
                delete_files(other)


def _file_fields(model: type[Model]) -> list[str]:
    return [field.name for field in model._meta.fields if isinstance(field, FileField)]
