"""Saving what an annotator said about an item."""

from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from annotation.consensus import settle
from annotation.messages import Refusal
from annotation.models import Annotation, Annotator, Item, Project

MAX_NOTE_LENGTH = 2000


@dataclass(frozen=True)
class Answer:
    """The whole of one person's view of an item. With no label and no skip, it withdraws the one before."""

    entry: str
    item_id: int
    label_id: int | None = None
    skipped: bool = False
    flagged: bool = False
    note: str = ""
    given: datetime | None = None
    guideline_version: int | None = None

    @property
    def closes_item(self) -> bool:
        return self.skipped or self.label_id is not None


def save_answer(project: Project, annotator: Annotator, answer: Answer) -> bool:
    """Call it inside `locked`. False for a resend, and for an answer that a later one has overtaken."""
    if not Item.objects.of(project).filter(id=answer.item_id).exists():
        raise Refusal("Item %(item)s is not in this project.", item=answer.item_id)
    # Filtered by item alone, or SQLite may walk the annotator's whole history.
    earlier = [
        row
        for row in Annotation.objects.filter(item_id=answer.item_id).values_list(
            "annotator_id", "entry", "given", named=True
        )
        if row.annotator_id == annotator.id
    ]
    if any(row.entry == answer.entry for row in earlier):
        return False
    now = timezone.now()
    given = answer.given or now
    # An imported row, which has no entry, may carry any time at all.
    latest = all(row.given <= given for row in earlier if row.entry)
    if latest and earlier:
        Annotation.objects.filter(item_id=answer.item_id, annotator=annotator, current=True).update(
            current=False
        )
    seen = annotator.guideline_read if answer.guideline_version is None else answer.guideline_version
    Annotation.objects.create(
        item_id=answer.item_id,
        annotator=annotator,
        label_id=answer.label_id,
        skipped=answer.skipped,
        flagged=answer.flagged,
        note=answer.note,
        guideline_version=min(seen, project.guideline_version),
        current=latest,
        entry=answer.entry,
        # A clock that runs ahead must not block later corrections.
        given=min(given, now),
    )
    if latest:
        settle(project, [answer.item_id])
    return latest
