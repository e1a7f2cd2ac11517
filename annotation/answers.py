"""Saving what an annotator said about an item."""

from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from annotation.consensus import settle
from annotation.messages import Refusal
from annotation.models import Annotation, Annotator, Item, Project

MAX_NOTE_LENGTH = 2000


@dataclass(frozen=True)
class Decision:
    """With no label and no skip, it withdraws the one before."""

    label_id: int | None = None
    detail: str = ""
    skipped: bool = False


@dataclass(frozen=True)
class Answer:
    """A change to one person's view of an item. What is None stays, so a stale tab erases nothing."""

    entry: str
    item_id: int
    decision: Decision | None = None
    # A skip that leaves a label already given alone.
    passed: bool = False
    flagged: bool | None = None
    note: str | None = None
    given: datetime | None = None
    guideline_version: int | None = None


def save_answer(project: Project, annotator: Annotator, answer: Answer) -> Annotation | None:
    """Call it inside `locked`. None for a resend, and for an answer that a later one has overtaken."""
    if not Item.objects.of(project).filter(id=answer.item_id).exists():
        raise Refusal("Item %(item)s is not in this project.", item=answer.item_id)
    # Filtered by item alone, or SQLite may walk the annotator's whole history.
    earlier = [
        row for row in Annotation.objects.filter(item_id=answer.item_id) if row.annotator_id == annotator.id
    ]
    if any(row.entry == answer.entry for row in earlier):
        return None
    before = next((row for row in earlier if row.current), None) or Annotation()
    decision = Decision(skipped=True) if answer.passed and before.label_id is None else answer.decision
    now = timezone.now()
    given = answer.given or now
    # A decision competes with decisions, and a flag with flags. An imported row may carry any time at all.
    rivals = [row for row in earlier if row.entry and row.decides == (decision is not None)]
    seen = annotator.guideline_read if answer.guideline_version is None else answer.guideline_version
    row = Annotation(
        item_id=answer.item_id,
        annotator=annotator,
        **vars(decision or Decision(before.label_id, before.detail, before.skipped)),
        decides=decision is not None,
        flagged=before.flagged if answer.flagged is None else answer.flagged,
        note=before.note if answer.note is None else answer.note,
        guideline_version=min(seen, project.guideline_version),
        current=all(rival.given <= given for rival in rivals),
        entry=answer.entry,
        # A clock that runs ahead must not block later corrections.
        given=min(given, now),
    )
    if row.current and before.id:
        Annotation.objects.filter(id=before.id).update(current=False)
    row.save()
    if not row.current:
        return None
    settle(project, [answer.item_id])
    return row
