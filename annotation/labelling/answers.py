"""Saving what an annotator said about an item."""

from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from annotation.deciding.consensus import settle
from annotation.labelling.hints import hints
from annotation.labelling.leases import BESIDE_CHECK
from annotation.messages import Refusal
from annotation.models import Annotation, Annotator, Item, Project
from annotation.statements import fetch, run, stored_time

MAX_NOTE_LENGTH = 2000
Purpose = Annotation.Purpose

_ITEM = f"""
    SELECT item.origin, coalesce(gold.practice, CASE WHEN {BESIDE_CHECK} THEN FALSE END)
    FROM annotation_item item
    LEFT JOIN annotation_gold gold ON gold.item_id = item.id
    WHERE item.id = %s AND item.project_id = %s AND item.id <= %s
"""
_COLUMNS = [field.attname for field in Annotation._meta.fields if not field.primary_key]
_INSERT = f"""
    INSERT INTO annotation_annotation ({", ".join(f'"{column}"' for column in _COLUMNS)})
    VALUES ({", ".join(["%s"] * len(_COLUMNS))}) RETURNING id
"""
_NO_ANSWER = Annotation()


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
    # How the screen showed the item: for how long, blurred at first, with a suggestion or votes.
    seconds: float | None = None
    blurred: bool = False
    hinted: bool = False


def save_answer(project: Project, annotator: Annotator, answer: Answer) -> Annotation | None:
    """Call it inside `locked`. None for a resend, and for an answer that a later one has overtaken."""
    found = run(_ITEM, [answer.item_id, project.id, project.visible_through])
    if not found:
        raise Refusal("Item %(item)s is not in this project.", item=answer.item_id)
    # Filtered by item alone, or SQLite may walk the annotator's whole history.
    rows = fetch(Annotation, "WHERE item_id = %s", [answer.item_id])
    earlier = [row for row in rows if row.annotator_id == annotator.id]
    if any(row.entry == answer.entry for row in earlier):
        return None
    before = next((row for row in earlier if row.current), _NO_ANSWER)
    decision = Decision(skipped=True) if answer.passed and before.label_id is None else answer.decision
    [(origin, practice)] = found
    purpose = _purpose(earlier, before, practice)
    # The feedback has given the answer away, so the first one stands.
    told = before.purpose == Purpose.PRACTICE and before.label_id is not None and decision is not None
    hinted = answer.hinted or bool(hints(project, annotator, [answer.item_id]))
    ruled = origin == Item.Origin.RULING and purpose == Purpose.VOTE
    times = [seconds for seconds in (before.seconds, answer.seconds) if seconds is not None]
    now = timezone.now()
    given = answer.given or now
    # A decision competes with decisions, and a flag with flags. An imported row may carry any time at all.
    rivals = [row for row in earlier if row.entry and row.decides == (decision is not None)]
    seen = annotator.guideline_read if answer.guideline_version is None else answer.guideline_version
    row = Annotation(
        item_id=answer.item_id,
        annotator_id=annotator.id,
        **vars(decision or Decision(before.label_id, before.detail, before.skipped)),
        decides=decision is not None,
        flagged=before.flagged if answer.flagged is None else answer.flagged,
        note=before.note if answer.note is None else answer.note,
        guideline_version=min(seen, project.guideline_version),
        current=not told and all(rival.given <= given for rival in rivals),
        purpose=purpose,
        blind=before.blind and (decision is None or not (hinted or ruled or told)),
        blurred=before.blurred or answer.blurred,
        seconds=sum(times) if times else None,
        entry=answer.entry,
        # A clock that runs ahead must not block later corrections.
        given=min(given, now),
    )
    if row.current and before.id:
        Annotation.objects.filter(id=before.id).update(current=False)
    values = vars(row) | {"purpose": str(purpose), "given": stored_time(row.given)}
    [(row.id,)] = run(_INSERT, [values[column] for column in _COLUMNS])
    if not row.current:
        return None
    settle(project, [answer.item_id])
    return row


def _purpose(earlier: list[Annotation], before: Annotation, practice: bool | None) -> str:
    """`practice` is None for an ordinary item. A correction serves what the first answer served."""
    if before.label_id:
        return before.purpose
    if practice is None or any(row.label_id and row.purpose == Purpose.VOTE for row in earlier):
        return Purpose.VOTE
    return Purpose.PRACTICE if practice else Purpose.CHECK
