"""Setting a project's webhook, and starting its deliveries."""

import base64
import secrets
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlsplit

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, Max, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.jobs import queue_job
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Job, Project, User
from annotation.wording import say
from modeling.models.moderation import Event, Webhook
from modeling.moderation.feed import events_after
from modeling.serving.choices import require_filter

KIND = "webhook"
SECRET_PREFIX = "whsec_"
MAX_URL_LENGTH = 2000


@dataclass(frozen=True)
class Delivery:
    # Only the host, unless an administrator asks: the rest may hold a key.
    url: str
    undelivered: int
    delivered: datetime | None
    cursor: int
    failures: int
    problem: str | None
    next_attempt: datetime | None
    stopped: bool


def delivery_of(project: Project, viewer: User) -> Delivery | None:
    require_filter(project)
    if not (hook := Webhook.objects.filter(project=project).first()):
        return None
    undelivered = project.events.filter(id__gt=hook.cursor).count()
    return Delivery(
        hook.url if viewer.is_superuser else urlsplit(hook.url).netloc,
        undelivered,
        hook.delivered,
        hook.cursor,
        hook.failures,
        say(hook.problem) if hook.problem else None,
        hook.due if undelivered else None,
        hook.due is None,
    )


def set_webhook(project: Project, url: str, by: User, new_secret: bool = False) -> str | None:
    """Returns a new secret. A first address gets only later rulings; a changed one, the backlog."""
    require_administrator(by)
    require_filter(project)
    if not _is_address(url):
        raise Refusal("Give an http:// or https:// address in ASCII, without a user name, a password or a #.")
    with locked(project):
        hook = Webhook.objects.filter(project=project).first()
        secret = (
            SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()
            if new_secret or not hook
            else None
        )
        hook = hook or Webhook(project=project, cursor=project.events.aggregate(last=Max("id"))["last"] or 0)
        hook.url, hook.secret = url, secret or hook.secret
        hook.failures, hook.problem, hook.due = 0, None, timezone.now()
        hook.save()
    return secret


def remove_webhook(project: Project, by: User) -> None:
    require_administrator(by)
    Webhook.objects.filter(project=project).delete()


def retry_now(project: Project, skip: int | None = None) -> None:
    """`skip` gives up the event with that cursor, if it is still the next. It stays in the feed."""
    with locked(project):
        if not (hook := Webhook.objects.filter(project=project).first()):
            raise Refusal("This project has no webhook.")
        if skip and [event.id for event in events_after(project, hook.cursor, 1)] == [skip]:
            hook.cursor, hook.failures, hook.problem = skip, 0, None
        hook.due = timezone.now()
        hook.save()


def start_due_delivery() -> None:
    """A chore of the sweep. The whole site has one such job at a time, so slow receivers hold one thread."""
    behind = Event.objects.filter(project=OuterRef("project"), id__gt=OuterRef("cursor"))
    hook = Webhook.objects.filter(Exists(behind), due__lte=timezone.now()).order_by("due").first()
    jobs = Job.objects.filter(kind=KIND)
    if hook and not jobs.filter(state__in=Job.UNFINISHED).exists():
        jobs.filter(project_id=hook.project_id).exclude(state__in=Job.UNFINISHED).delete()
        queue_job(hook.project, KIND, {})


def require_administrator(user: User) -> None:
    """The server makes the request, and can reach machines that a project's owner cannot."""
    if not user.is_superuser:
        raise PermissionDenied(_("Only the site's administrator can set or remove a webhook."))


def _is_address(url: str) -> bool:
    if len(url) > MAX_URL_LENGTH or not (url.isascii() and url.isprintable()) or set(url) & set(" #\\"):
        return False
    try:
        parts = urlsplit(url)
        named = bool((parts.hostname or "").encode("idna")) and parts.port != 0
    except ValueError:
        return False
    return named and parts.scheme in ("http", "https") and "@" not in parts.netloc
