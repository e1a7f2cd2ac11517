"""Removing what `finding` found."""

from collections.abc import Callable

from django.db.models import Q
from django.utils.module_loading import import_string

from annotation.deciding.consensus import part_copies
from annotation.deleting import delete_items
from annotation.erasing.cleaning import clean_if_quick, overwriting
from annotation.erasing.finding import Traces
from annotation.erasing.steps import LEARNERS, STEPS, learners
from annotation.folding import fold
from annotation.formats.cells import batches
from annotation.importing import uploads
from annotation.jobs import kinds_that
from annotation.labels import labels_are_authors
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Annotation, Job, Label, LockedUnit, Post, User
from annotation.models.erasures import Erasure
from annotation.relations import delete_rows


def erase(
    traces: Traces,
    by: User | None,
    seal: str | None = None,
    finish: Callable[[Erasure], None] = lambda _: None,
) -> Erasure:
    """With a preview's `seal`, it goes ahead only if the same posts are concerned.

    `finish` is called last in the transaction that erases.
    """
    project = traces.project
    if seal not in (None, traces.seal):
        raise Refusal("Other posts would be affected than the preview showed. Look at it again.")
    _require_quiet(traces)
    digests, runs = list(traces.digests()), traces.runs
    with overwriting():
        uploads.discard_drafts(project)
        for step in (_clear_jobs, _mask_notes, *map(import_string, STEPS)):
            step(traces)
        with locked(project):
            _require_quiet(traces)
            traces.bans.add(digests)
            orphans = delete_items(project, traces.item_ids())
            _delete_posts(traces)
            _mask_posts(traces)
            _drop_titles(traces)
            if traces.request.author:
                _forget_author(traces)
            part_copies(project, orphans)
            erasure = project.erasures.create(
                by=by, posts=len(traces.gone), masked=len(traces.quoting), runs=runs
            )
            finish(erasure)
    clean_if_quick(erasure)
    return erasure


def delete_learners(erasure: Erasure) -> int:
    numbers = [each.number for each in learners(erasure.project, erasure.runs)]
    with overwriting():
        for each in LEARNERS:
            import_string(each.delete)(erasure.project, numbers)
    erasure.compacted = False
    erasure.save(update_fields=["compacted"])
    clean_if_quick(erasure)
    return len(numbers)


def _require_quiet(traces: Traces) -> None:
    """A job that has read the text would store it again."""
    busy = (
        Q(state=Job.State.RUNNING) | Q(state=Job.State.QUEUED, kind="import") | Q(finished__gt=traces.began)
    )
    if traces.project.jobs.filter(busy).exclude(kind__in=kinds_that(lambda kind: kind.textless)).exists():
        raise Refusal("An import or a run is under way. Erase when it has finished.")


def _clear_jobs(traces: Traces) -> None:
    """An import's findings quote rows in part, and even rows that never became posts, so all of them go."""
    jobs, author = traces.project.jobs, traces.request.author
    for job in jobs.filter(kind="import", result__isnull=False):
        added = [name for name in job.result["added_labels"] if name != author]
        jobs.filter(id=job.id).update(result=job.result | {"findings": [], "added_labels": added})
    traces.quotations.mask_rows(jobs.all(), "parameters")
    for name in ("message", "result"):
        traces.quotations.mask_rows(jobs.filter(**{f"{name}__isnull": False}), name)


def _mask_notes(traces: Traces) -> None:
    project, mask = traces.project, traces.quotations.mask_rows
    mask(Annotation.objects.filter(annotator__project=project).exclude(note=""), "note")
    mask(project.gold.all(), "explanation")
    mask(project.examples.all(), "explanation")
    mask(project.guidelines.all(), "text")


def _delete_posts(traces: Traces) -> None:
    for ids in batches(post.id for post in traces.gone):
        LockedUnit.objects.filter(post_key__in=ids).delete()
        delete_rows(Post, ids)


def _mask_posts(traces: Traces) -> None:
    for post in traces.quoting:
        text = traces.quotations.masked(post.text)
        extra = {"extra": traces.quotations.masked(post.extra)} if post.extra else {}
        Post.objects.filter(id=post.id).update(text=text, folded=fold(text), **extra)


def _drop_titles(traces: Traces) -> None:
    units = LockedUnit.objects.filter(locked_set__project=traces.project)
    threads = {}
    for post in traces.titled:
        id_, thread = traces.bans.untitled(post.external_id, post.thread, post.number, post.title)
        Post.objects.filter(id=post.id).update(title="", external_id=id_, thread=thread)
        if thread != post.thread:
            threads[post.thread] = thread
            units.filter(kind=LockedUnit.Kind.POST, name=post.external_id, thread=post.thread).update(
                name=id_, thread=thread
            )
    for before, after in threads.items():
        units.filter(kind=LockedUnit.Kind.THREAD, name=before).update(name=after)
    traces.quotations.mask_rows(units.filter(kind=LockedUnit.Kind.THREAD), "name")


def _forget_author(traces: Traces) -> None:
    """Where authors are the labels, runs still point to theirs, so it stays under another name."""
    project, name = traces.project, traces.request.author
    LockedUnit.objects.filter(locked_set__project=project, kind=LockedUnit.Kind.AUTHOR, name=name).delete()
    for label in project.labels.all() if labels_are_authors(project) else ():
        fields = [field for field in ("key", "name_ja", "name_en") if getattr(label, field) == name]
        if fields or name in label.aliases:
            for field in fields:
                setattr(label, field, traces.bans.stand_in(name))
            label.aliases = [alias for alias in label.aliases if alias != name]
            if label.state == Label.State.ACTIVE and not label.items.exists():
                label.state, label.hotkey = Label.State.RETIRED, ""
            label.save()
