"""A project's items, lexicon and patterns as a run sees them. Labelling can go on meanwhile."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from django.db.models import QuerySet

from annotation.folding import fold
from annotation.formats.cells import batches
from annotation.locked_rows import current_lock, locked_items
from annotation.models import Item, LockedSet, Project
from modeling.runs.frozen import Frozen, FrozenLabel, Place
from modeling.runs.labelled import TEST_SPLIT, labelled_items, training_labels
from modeling.runs.thawing import POSTS_A_BATCH, thaw
from modeling.sarcasm.lexicons import project_entries
from modeling.sarcasm.patterns import project_patterns

MAX_UNLABELLED = 200_000


def freeze(project: Project, with_rules: bool = False) -> Frozen:
    labels, lock = list(training_labels(project)), current_lock(project)
    keys = {label.id: label.key for label in labels}
    posts = labelled_items(project, labels).values("post")
    items = Item.objects.of(project).filter(post__in=posts)
    columns = ("label_id", "detail", "origin", "post__thread", "post__split")
    rows = [(place, row) for place, row in placed(items, *columns) if row.label_id in keys]
    # Read second, so that an item that is labelled in between cannot pass for unlocked.
    locked = set(Item.objects.of(project).filter(locked_items(lock)).values_list("id", flat=True))
    threads = {name: rank for rank, name in enumerate(sorted({"", *(row.post__thread for _, row in rows)}))}
    labelled = [
        FrozenLabel(
            place,
            keys[row.label_id],
            threads[row.post__thread],
            row.post__split == TEST_SPLIT or row.id in locked,
            row.origin != Item.Origin.RULE,
            row.detail,
        )
        for place, row in rows
    ]
    kept = _apart_from(project, lock, locked, labelled) if lock else labelled
    return Frozen(
        {label.key: label.id for label in labels},
        lock.id if lock else None,
        kept,
        freeze_rules(project) if with_rules else "",
        withheld=len(labelled) - len(kept),
        marked=any(row.post__split == TEST_SPLIT for _, row in rows),
    )


def freeze_rules(project: Project) -> str:
    # It brings scikit-learn, which ordering a queue without a model must not load.
    from modeling.methods.cues import write_rules

    return write_rules(project_entries(project), project_patterns(project))


def freeze_unlabelled(project: Project, frozen: Frozen) -> list[Place]:
    """None from a labelled text's thread or the locked test set, nor a copy: those may be tested on."""
    places = [row.place for row in frozen.labelled]
    labelled = {text.original for batch in thaw(project, places) for text in batch.values()}
    threads = {
        thread
        for ids in batches({place.post for place in places}, POSTS_A_BATCH)
        for thread in project.posts.filter(id__in=ids).exclude(thread="").values_list("thread", flat=True)
    }
    lock = project.locked_sets.filter(id=frozen.lock_id or 0).first()
    locked = locked_texts(project, lock)
    items = Item.objects.of(project).filter(label=None).exclude(post__split=TEST_SPLIT)
    rows = items.exclude(locked_items(lock)).order_by("id")[:MAX_UNLABELLED]
    found: dict[str, Place] = {}
    columns = ("id", "post_id", "start", "end", "post__text", "post__thread")
    for item, post, start, end, whole, thread in rows.values_list(*columns).iterator():
        text = whole[start:end]
        if thread not in threads and text not in labelled and not (locked and copy_key(text) in locked):
            found.setdefault(text, Place(item, post, start, end))
    return list(found.values())


def freeze_everything(project: Project) -> list[Place]:
    project.refresh_from_db(fields=["visible_through"])
    return [place for place, _ in placed(Item.objects.of(project))]


def placed(items: QuerySet[Item], *columns: str) -> Iterator[tuple[Place, Any]]:
    """`items` must hold whole posts. One query reads them all, so they are of one moment."""
    rows = items.order_by("post_id", "start").values_list(
        "id", "post_id", "start", "end", *columns, named=True
    )
    for post, group in groupby(rows, lambda row: row.post_id):
        own = list(group)
        spans = [(0, 0), *((row.start, row.end) for row in own), (0, 0)]
        for at, row in enumerate(own, 1):
            yield Place(row.id, post, *spans[at], *spans[at - 1], *spans[at + 1]), row


def _apart_from(
    project: Project, lock: LockedSet, locked: set[int], labelled: list[FrozenLabel]
) -> list[FrozenLabel]:
    """Without what would be learnt from, and is locked or the copy of a locked text, labelled yet or not."""
    texts = locked_texts(project, lock)
    learnt = [row.place for row in labelled if not (row.test and row.testable)]
    left_out = {
        item
        for batch in thaw(project, learnt)
        for item, text in batch.items()
        if item in locked or copy_key(text.original) in texts
    }
    return [row for row in labelled if row.place.item not in left_out]


def locked_texts(project: Project, lock: LockedSet | None) -> set[int]:
    rows = Item.objects.of(project).filter(locked_items(lock)).values_list("post__text", "start", "end")
    return {copy_key(text[start:end]) for text, start, end in rows.iterator()}


def copy_key(text: str) -> int:
    """Width, case and spacing make no difference. `Text.letters` would need MeCab for every post."""
    return hash("".join(fold(text).split()))
