"""The job that sends rulings to a webhook, as the Standard Webhooks specification 1.0.0 describes."""

import base64
import hmac
import random
import socket
import ssl
import threading
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import timedelta
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

import orjson
from django.utils import timezone

from annotation.jobs import Progress
from annotation.messages import Message
from annotation.models import Job
from modeling.models.moderation import Event, Webhook
from modeling.moderation.feed import events_after, payload
from modeling.moderation.webhooks import SECRET_PREFIX

TIMEOUT_SECONDS = 15.0
# After this long, another project's webhook has its turn.
TURN_SECONDS = 5.0
# The last is repeated for ever: a post stays hidden until its ruling arrives.
BACK_OFF_SECONDS = (2, 5, 15, 60, 300, 900, 1800, 3600)


@dataclass(frozen=True)
class Failure:
    problem: Message
    gone: bool = False
    retry_after: int = 0


def signature(secret: str, message_id: str, timestamp: int, body: bytes) -> str:
    key = base64.b64decode(secret.removeprefix(SECRET_PREFIX))
    digest = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return "v1," + base64.b64encode(digest).decode()


def deliver(job: Job, progress: Progress) -> None:
    """The cursor moves only after the receiver's answer, so a worker's death repeats one event at most."""
    hooks, ends = Webhook.objects.filter(project=job.project), time.monotonic() + TURN_SECONDS
    while time.monotonic() < ends and (hook := hooks.filter(due__lte=timezone.now()).first()):
        progress.check()
        if not (events := events_after(job.project, hook.cursor, 1)):
            return
        unchanged = hooks.filter(url=hook.url, secret=hook.secret, cursor=hook.cursor)
        failure, now = send(hook, events[0]), timezone.now()
        if failure:
            pause = BACK_OFF_SECONDS[min(hook.failures, len(BACK_OFF_SECONDS) - 1)] * random.uniform(1, 1.2)
            due = now + timedelta(seconds=max(pause, min(failure.retry_after, BACK_OFF_SECONDS[-1])))
            problem = failure.problem.to_json()
            unchanged.update(failures=hook.failures + 1, problem=problem, due=None if failure.gone else due)
            return
        unchanged.update(cursor=events[0].id, delivered=now, failures=0, problem=None, due=now)


def send(hook: Webhook, event: Event) -> Failure | None:
    body, message_id, timestamp = orjson.dumps(payload(event)), f"msg_{event.uid.hex}", int(time.time())
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Miwake",
        "webhook-id": message_id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": signature(hook.secret, message_id, timestamp, body),
    }
    try:
        status, retry_after = _post(hook.url, body, headers)
    except (OSError, HTTPException) as error:
        # Not its text, which can quote what the other machine said.
        return Failure(Message("The receiver gave no answer (%(cause)s).", {"cause": type(error).__name__}))
    if 200 <= status < 300:
        return None
    if 300 <= status < 400:
        return Failure(Message("The receiver redirects, which is not followed. Set its final address."))
    seconds = int(retry_after[:9]) if retry_after.isdecimal() else 0
    problem = Message("The receiver answered with the status %(status)s.", {"status": status})
    return Failure(problem, status == HTTPStatus.GONE, seconds)


def _post(url: str, body: bytes, headers: dict[str, str]) -> tuple[int, str]:
    """`http.client` follows no redirect, uses no proxy and limits headers. The body is never read."""
    parts = urlsplit(url)
    connection = (
        HTTPSConnection(parts.netloc, timeout=TIMEOUT_SECONDS, context=ssl.create_default_context())
        if parts.scheme == "https"
        else HTTPConnection(parts.netloc, timeout=TIMEOUT_SECONDS)
    )
    with closing(connection):
        connection.connect()
        # A socket's own time-out starts again with every byte.
        deadline = threading.Timer(TIMEOUT_SECONDS, _cut_off, [connection.sock])
        deadline.daemon = True
        deadline.start()
        try:
            connection.request(
                "POST", (parts.path or "/") + (parts.query and f"?{parts.query}"), body, headers
            )
            with connection.getresponse() as response:
                return response.status, response.getheader("Retry-After", "")
        finally:
            deadline.cancel()


def _cut_off(line: socket.socket) -> None:
    with suppress(OSError):
        # Beneath TLS, whose state belongs to the thread that is reading.
        socket.socket.shutdown(line, socket.SHUT_RDWR)
