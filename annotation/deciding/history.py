"""All that has been said and decided about an item."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from annotation.browsing import sees_sources
from annotation.models import Annotation, Item, Label, Project

MAX_EVENTS = 500
IMPORTED, ANSWER = "imported", "answer"


@dataclass(frozen=True)
class Event:
    # `IMPORTED`, `ANSWER`, or the route of a change of the final label.
    kind: str
    title: str
    when: datetime
    who: str
    label: Label | None
    detail: str = ""
    previous: Label | None = None
    previous_detail: str = ""
    answer: Annotation | None = None


def history(project: Project, item: Item) -> list[Event]:
    """Newest first: the latest `MAX_EVENTS` answers and changes of each kind, and the import."""
    changes = item.changes.select_related("label", "previous")
    answers = item.annotations.select_related("label", "annotator").order_by("-id")[:MAX_EVENTS]
    events = [
        Event(each.route, each.get_route_display(), each.created, each.who, each.label, each.detail,
              each.previous, each.previous_detail)
        for each in changes.order_by("-id")[:MAX_EVENTS]
    ]  # fmt: skip
    events += [
        Event(
            ANSWER, _answer_title(each), each.given, each.annotator.name, each.label, each.detail, answer=each
        )
        for each in answers
    ]
    first, source = changes.order_by("id").first(), item.post.source
    label, detail = (first.previous, first.previous_detail) if first else (item.label, item.detail)
    title = _("Imported from %(file)s") % {"file": source.name} if sees_sources(project) else _("Imported")
    start = Event(IMPORTED, title, source.created, source.by.username if source.by else "", label, detail)
    return [*sorted(events, key=lambda event: event.when, reverse=True), start]


def _answer_title(answer: Annotation) -> str:
    if answer.purpose:
        return _("Answer on a gold item")
    if not answer.decides:
        return _("Flag or note")
    return _("Answer") if answer.label or answer.skipped or not answer.entry else _("Answer taken back")
