"""Deleting a project, with everything in it."""

import time
from collections.abc import Callable, Iterable

from django.db.models import CASCADE, Exists, FileField, Model, OuterRef, QuerySet

from annotation.deciding.resettling import short_turn
from annotation.formats.cells import batches
from annotation.importing import uploads
from annotation.jobs import Progress, cancel_job, kinds_that, queue_job
from annotation.locking import locked
from annotation.messages import Message, Refusal
from annotation.models import Item, Job, Project, Role, User
from annotation.models.reviewing import Copy
from annotation.relations import delete_rows, relations_to

KIND = "delete-project"
AT_ONCE = 2000
STEP = 500
STOP_SECONDS = 15


def start_deletion(project: Project, by: User | None) -> Job | None:
    """None if it is already done. Until then only its owners see the project, and it shows no post."""
    if job := project.jobs.filter(kind=KIND, state__in=Job.UNFINISHED).first():
        return job
    if not project.posts.all()[AT_ONCE:].exists():
        delete_project(project)
        return None
    _close(project)
    with locked(project):
        project.memberships.exclude(role=Role.OWNER).delete()
        project.invitations.all().delete()
        return queue_job(project, KIND, {}, by)


def being_deleted() -> Exists:
    """On projects."""
    return Exists(Job.objects.filter(project=OuterRef("id"), kind=KIND, state__in=Job.UNFINISHED))


def run_deletion(job: Job, progress: Progress) -> None:
    """The job's own row goes with the project."""
    step = Message("Deleting the project")
    delete_project(job.project, lambda done: progress(done, step))


def delete_project(project: Project, report: Callable[[float], None] = lambda _: None) -> None:
    """In short steps, so that other projects' labelling goes on. If it is interrupted, call it again."""
    _close(project)
    items, done = Item.objects.filter(project=project), 0
    total = items.count() + project.posts.count()
    for rows in (items, project.posts.all()):
        while ids := list(rows.values_list("id", flat=True)[:STEP]):
            report(done / max(total, done + 1))
            with short_turn(project):
                delete_rows(rows.model, ids)
            done += len(ids)
    _close(project)
    uploads.discard_drafts(project)
    delete_files(project)
    project.delete()


def delete_items(project: Project, item_ids: Iterable[int]) -> list[int]:
    """Call it inside `locked`, and give the items that it returns to `part_copies`.

    The project's counts are adjusted, since counting a large one again would hold up its labelling.
    """
    gone, orphans = set(item_ids), set[int]()
    project.refresh_from_db(fields=["visible_through", "item_count", "waiting_count"])
    for ids in batches(gone):
        needs = list(Item.objects.filter(id__in=ids).published(project).values_list("needed", flat=True))
        project.item_count -= len(needs)
        project.waiting_count -= sum(map(bool, needs))
        copies = Copy.objects.filter(original__in=ids, item__origin=Item.Origin.COPY)
        orphans.update(copies.values_list("item_id", flat=True))
        delete_rows(Item, ids)
    project.save(update_fields=["item_count", "waiting_count"])
    return sorted(orphans - gone)


def _close(project: Project) -> None:
    unfinished = project.jobs.filter(state__in=Job.UNFINISHED).exclude(kind=KIND)
    if not unfinished.filter(kind__in=kinds_that(lambda kind: kind.holds_project)).exists():
        _stop(unfinished)
    with locked(project):
        if unfinished.exists():
            raise Refusal("Cancel the project's imports and runs, or wait for them to finish.")
        project.visible_through = project.item_count = project.waiting_count = 0
        project.save()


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
