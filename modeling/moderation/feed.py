"""The rulings, in order, as the feed and the webhook both give them."""

from typing import Any

from django.db.models import Exists, OuterRef, Q

from annotation.models import Project
from modeling.models.moderation import Event, Submission

MADE, UNDONE = "ruling.made", "ruling.undone"
PAGE, MAX_PAGE = 100, 1000
SHOWN = 25
FILTERS = {
    "overturned": Q(reason__in=[Submission.Reason.HELD, Submission.Reason.WATCHED], ruling="restore"),
    "missed": Q(reason=Submission.Reason.SAMPLED, abuse=True),
}


def events_after(project: Project, cursor: int, limit: int = PAGE) -> list[Event]:
    return list(project.events.filter(id__gt=cursor).order_by("id")[:limit])


def payload(event: Event) -> dict[str, Any]:
    return {
        "type": event.type,
        "timestamp": event.created.isoformat(),
        "cursor": event.id,
        "data": event.data,
    }


def latest_rulings(
    project: Project, only: str = "", before: int | None = None
) -> list[tuple[Event, Submission | None]]:
    """Newest first, each with its submission if that is still there. `only` leaves out undone rulings."""
    events = project.events.filter(Q(id__lt=before) if before else Q())
    if only:
        later = Event.objects.filter(submission=OuterRef("submission"), id__gt=OuterRef("id"))
        matching = Submission.objects.filter(FILTERS[only], id=OuterRef("submission"))
        events = events.filter(Exists(matching), ~Exists(later))
    shown = list(events.order_by("-id")[:SHOWN])
    submissions = Submission.objects.select_related("by").in_bulk([event.submission for event in shown])
    return [(event, submissions.get(event.submission)) for event in shown]
