"""Sending an item to a reviewer: a flag with a note, as an annotator's is, and no vote."""

from uuid import uuid4

from django.db.models import QuerySet, Value

from annotation.labelling.answers import MAX_NOTE_LENGTH, Answer, save_answer
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Annotation, Item, Project, User
from annotation.people.members import annotator_of

_ENTRY = "error-review-"


def refer(project: Project, item: Item | None, by: User, note: str = "", flagged: bool = True) -> None:
    """Without `flagged` it takes the person's own flag back. An empty note leaves their earlier one."""
    if item is None:
        raise Refusal("This case belongs to the run, not to the queue, so it has no label to correct.")
    if len(note) > MAX_NOTE_LENGTH or "\0" in note:
        raise Refusal("A note has at most %(limit)s characters, and no NUL.", limit=MAX_NOTE_LENGTH)
    annotator = annotator_of(project, by)
    answer = Answer(_ENTRY + uuid4().hex, item.id, flagged=flagged, note=note.strip() or None)
    with locked(project):
        save_answer(project, annotator, answer)


def referrals(project: Project) -> QuerySet[Annotation]:
    people = project.annotators.filter(user__isnull=False)
    return Annotation.objects.filter(
        annotator__in=people, current=Value(True), flagged=True, entry__startswith=_ENTRY
    )
