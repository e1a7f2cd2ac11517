"""The job that makes a run again from its frozen labels."""

import time
from typing import Any

from annotation.jobs import Progress
from annotation.locked_rows import current_lock
from annotation.messages import Message, Refusal
from annotation.models import Job
from modeling.families import family_of
from modeling.runs.frozen import Frozen
from modeling.runs.running import begin_run, publish_run
from modeling.taking.again import matched, version_changes


def repeat(job: Job, progress: Progress) -> dict[str, Any]:
    """The new run stays out of the history, and is never activated by itself: its labels are old."""
    started, project = time.monotonic(), job.project
    run, method, parameters = begin_run(job, progress)
    original = project.runs.get(number=job.parameters["again"])
    run.original, run.listed = original, False
    frozen = Frozen.read(original.frozen_file)
    removed = len(frozen.post_ids().difference(project.posts.values_list("id", flat=True).iterator()))
    try:
        family_of(project).call("train_on", frozen, job, run, method, parameters, progress)
    except Refusal:
        if not removed:
            raise
        raise Refusal(
            "Too little is left to make this run again. Its posts that have since been removed: %(count)s.",
            count=removed,
        ) from None
    changes = version_changes(original)
    if removed:
        changes.append(Message("Posts removed since the first run: %(count)s.", {"count": removed}))
    if (lock := current_lock(project)) and lock.id != frozen.lock_id:
        changes.append(Message("Like the first run, it has seen rows that are now in the locked test set."))
    made = Message("It was made from the frozen labels of run %(number)s.", {"number": original.number})
    run.report["changes"] = [note.to_json() for note in changes]
    run.notes = [made.to_json(), *run.report["changes"], *run.notes]
    run.seconds = time.monotonic() - started
    return publish_run(run, progress, again=original.number, matched=matched(run), removed_posts=removed)
