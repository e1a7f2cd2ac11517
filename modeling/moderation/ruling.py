"""A moderator's ruling: an action for the forum and, apart from it, labels for the next run."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.db.models import Max, QuerySet
from django.utils import timezone

from annotation.deciding.consensus import rule
from annotation.deciding.reviewing import undo_ruling
from annotation.formats.sentences import Span
from annotation.labelling.leases import LEASE_TIME
from annotation.labels import current_labels
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Item, Label, Project, User
from modeling.models.moderation import Event, Submission
from modeling.moderation.feed import MADE, UNDONE
from modeling.moderation.parts import Choices, Part, items_by_span, parts_of

Action = Submission.Action
# Nothing: the labels that go with the action. One label: for the post, or its suspect sentences.
Given = Mapping[Span, Label] | Label | None


def rule_on_submission(project: Project, submission_id: int, action: str, given: Given, by: User) -> Event:
    """A resend is answered with the first one's event."""
    with locked(project):
        submission, choices = _submission(project, submission_id), Choices.of(project)
        labels = _labels(parts_of(project, submission, choices), action, given)
        if retired := [label for label in labels.values() if label not in choices.labels]:
            raise Refusal("The label “%(label)s” can no longer be given.", label=retired[0].key)
        stored = [[*span, label.id] for span, label in sorted(labels.items())]
        if submission.ruling:
            if (submission.by_id, submission.ruling, submission.labels) != (by.id, action, stored):
                raise Refusal("This post has a ruling already, and that ruling stands until it is undone.")
            return _events(submission).latest("id")
        held = [label for label in labels.values() if label in choices.held]
        submission.ruling, submission.ruled, submission.by = action, timezone.now(), by
        submission.labels, submission.reviewer, submission.expires = stored, None, None
        submission.abuse = bool(held) if labels else action == Action.DELETE
        submission.save()
        give_labels(project, submission)
        worst = next(iter(held or labels.values()), None)
        sentences = [{"start": s, "end": e, "label": label.key} for (s, e), label in sorted(labels.items())]
        return _tell(
            submission,
            MADE,
            action=str(action),
            visible=action == Action.RESTORE,
            label=worst.key if worst else None,
            sentences=sentences if project.item_kind == Item.Kind.SENTENCE else [],
        )


def undo_moderation(project: Project, submission_id: int, event_id: int, by: User) -> Event:
    """The post is as the filter left it. A label that has been changed since stays."""
    with locked(project):
        submission = _submission(project, submission_id)
        events = list(_events(submission).filter(id__gte=event_id).order_by("id"))
        kinds = [event.type for event in events] if events and events[0].id == event_id else []
        if kinds == [MADE, UNDONE]:
            return events[1]
        if kinds != [MADE]:
            raise Refusal("That is not the post's present ruling, so it was not undone.")
        changes = dict(submission.changes or ())
        for item in Item.objects.filter(id__in=changes):
            with suppress(Refusal):
                undo_ruling(project, item, changes[item.id], by, anyones=True)
        submission.ruling, submission.abuse = "", False
        submission.ruled = submission.by = submission.labels = submission.changes = None
        submission.reviewer, submission.expires = by, timezone.now() + LEASE_TIME
        submission.save()
        visible = submission.reason != Submission.Reason.HELD
        return _tell(submission, UNDONE, action=None, visible=visible, label=None, sentences=[])


def give_labels(project: Project, submission: Submission) -> None:
    """To the items that the post has by now. Call it inside `locked`."""
    items, labels, submission.changes = items_by_span(submission), current_labels(project), []
    for start, end, label_id in submission.labels or ():
        item, label = items.get((start, end)), labels.get(label_id)
        if item and label and label.state == Label.State.ACTIVE:
            before = _last_change(item)
            # An annotator's flag was not on the moderator's screen, so it stays.
            rule(project, item, label, submission.by, heard=0)
            if (change := _last_change(item)) != before:
                submission.changes.append([item.id, change])
    submission.save(update_fields=["changes"])


def _labels(parts: list[Part], action: str, given: Given) -> dict[Span, Label]:
    if isinstance(given, Mapping):
        if given.keys() - {(part.start, part.end) for part in parts}:
            raise Refusal("The post has no sentence at that place. It may have been cut again meanwhile.")
        return dict(given)
    if given and not any(part.on_delete for part in parts) and len(parts) > 1:
        raise Refusal("The filter suspects none of this post's sentences. Say which one gets the label.")
    labels = {}
    for part in parts:
        usual = part.on_delete if action == Action.DELETE else part.on_restore
        if label := given if given and (part.suspect or len(parts) == 1) else usual:
            labels[part.start, part.end] = label
    return labels


def _submission(project: Project, submission_id: int) -> Submission:
    if found := project.submissions.select_related("post").filter(id=submission_id).first():
        return found
    raise Refusal("This project has no submitted post number %(number)s.", number=submission_id)


def _events(submission: Submission) -> QuerySet[Event]:
    return Event.objects.filter(submission=submission.id)


def _last_change(item: Item) -> int | None:
    return item.changes.aggregate(last=Max("id"))["last"]


def _tell(submission: Submission, type_: str, **outcome: Any) -> Event:
    post = submission.post
    names = {"id": post.external_id, "thread": post.thread, "submission": submission.id}
    data = {**names, "revision": submission.revision, **outcome}
    return Event.objects.create(
        project_id=submission.project_id, type=type_, submission=submission.id, data=data
    )
