"""Removing a large file as a job, in short steps between which labelling goes on."""

from annotation.deciding.consensus import part_copies
from annotation.deciding.resettling import short_turn
from annotation.deleting import AT_ONCE, delete_items
from annotation.importing.removal import remove_source, require_removable
from annotation.jobs import Progress, queue_job
from annotation.messages import Message
from annotation.models import Item, Job, Post, Source, User
from annotation.relations import delete_rows

KIND = "remove-file"
STEP = 250


def start_removal(source: Source, by: User | None) -> Job | None:
    """None if it is already done."""
    if not source.posts.all()[AT_ONCE:].exists():
        remove_source(source.project, source)
        return None
    require_removable(source)
    return queue_job(source.project, KIND, {"source": source.id}, by)


def latest_removal(source: Source) -> Job | None:
    return source.project.jobs.filter(kind=KIND, parameters__source=source.id).order_by("id").last()


def run_removal(job: Job, progress: Progress) -> None:
    """One that is cut short leaves the rest of the file whole, and can be started again."""
    project, step = job.project, Message("Removing the posts")
    if not (source := project.sources.filter(id=job.parameters["source"]).first()):
        return
    total, done = source.posts.count(), 0
    # The last first, so that a copy mostly goes before its original. Pairs share posts, and go in one step.
    posts = source.posts.order_by("-id").values_list("id", flat=True)
    while project.item_kind != Item.Kind.PAIR and (ids := list(posts[:STEP])):
        progress(done / max(total, done + 1), step)
        with short_turn(project):
            require_removable(source)
            orphans = delete_items(project, Item.objects.filter(post__in=ids).values_list("id", flat=True))
            delete_rows(Post, ids)
            part_copies(project, orphans)
        done += len(ids)
    remove_source(project, source)
