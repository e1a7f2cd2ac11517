"""The import as a job: queued for the worker, or run in this process."""

import io
from pathlib import Path

from annotation.importing import uploads
from annotation.importing.order import File, Order
from annotation.importing.planning import Plan
from annotation.importing.storing import Store, remove_unfinished
from annotation.importing.summary import Summary
from annotation.jobs import Progress, Watcher, queue_job, run_now
from annotation.messages import Message, Refusal
from annotation.models import Job, Project, User

# The share of the progress bar that reading and writing posts takes.
READING = 0.9


def queue_import(project: Project, order: Order, by: User | None = None) -> Job:
    return queue_job(project, "import", order.to_json(), by)


def import_now(
    project: Project, order: Order, by: User | None = None, watcher: Watcher | None = None
) -> Summary:
    job = run_now(project, "import", order.to_json(), by, watcher)
    project.refresh_from_db()
    return Summary.from_json(job.result or {})


def import_file(project: Project, path: str | Path, *, by: User | None = None) -> Summary:
    """Import one file in this process, with everything about it guessed."""
    return import_now(project, Order([File.at(path)]), by)


def run_import(job: Job, progress: Progress) -> None:
    order = Order.from_json(job.parameters)
    job.project.refresh_from_db()
    remove_unfinished(job.project, progress.check)
    plan = Plan(job.project, order)
    store = Store(job, plan, progress)
    for done, file in enumerate(order.files):
        step = Message("Importing %(file)s", {"file": file.name})
        progress(READING * done / len(order.files), step)
        try:
            with file.open() as content:
                size = content.seek(0, io.SEEK_END)
                reading = plan.read(file, content)
                source = None
                for batch in plan.take(file, reading):
                    if batch.posts:
                        source = source or store.add_source(file.name, reading.layout)
                    store.add(source, batch)
                    progress(READING * (done + content.tell() / max(size, 1)) / len(order.files), step)
        except Refusal as refusal:
            # For a command's one line; pages show the stored message, translated.
            refusal.args = (f"{file.name}: {refusal}",)
            raise
    progress(READING, Message("Saving labels"))
    store.update_statistics()
    store.complete_new_items()
    store.merge_references()
    store.update_statistics()
    store.publish()
    uploads.discard(order.files)


def clean_up(job: Job) -> None:
    remove_unfinished(job.project)
    uploads.discard(Order.from_json(job.parameters).files)
