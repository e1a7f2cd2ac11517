"""Uploaded files, which wait in the default storage until their import has ended."""

import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import timedelta

from django.contrib.sessions.models import Session
from django.core.files import File as Content
from django.core.files.storage import default_storage
from django.utils import timezone

from annotation.formats.reading import check_size
from annotation.formats.table import Options
from annotation.importing.order import File
from annotation.messages import Refusal
from annotation.models import Job, Project

FOLDER = "imports"
ABANDONED_AFTER = timedelta(days=1)


def keep(contents: Sequence[Content], options: Options | None = None) -> list[File]:
    if not contents:
        raise Refusal("Choose a file, or paste some text.")
    for content in contents:
        check_size(content.size)
    _discard_abandoned()
    kept: list[File] = []
    try:
        for content in contents:
            location = default_storage.save(f"{FOLDER}/{secrets.token_hex(16)}", content)
            kept.append(File(content.name or "", location, uploaded=True, options=options or Options()))
    except OSError:
        discard(kept)
        raise
    return kept


def discard(files: Iterable[File]) -> None:
    for file in files:
        if file.uploaded:
            # Windows cannot delete a file that a preview still reads; it is then removed as abandoned.
            with suppress(OSError):
                default_storage.delete(file.location)


def draft_key(project: Project, draft: str = "") -> str:
    """Under which a session holds an order until it is queued."""
    return f"import-{project.id}-{draft}"


def discard_drafts(project: Project) -> None:
    """An upload does not say whose it is, so every one goes that no job or other project's preview awaits."""
    _discard_abandoned(
        timedelta(0),
        {
            file["location"]
            for session in Session.objects.filter(expire_date__gt=timezone.now())
            for key, order in session.get_decoded().items()
            if key.startswith("import-") and not key.startswith(draft_key(project))
            for file in order["files"]
        },
    )


def _discard_abandoned(after: timedelta = ABANDONED_AFTER, spared: Iterable[str] = ()) -> None:
    orders = Job.objects.filter(kind="import", state__in=Job.UNFINISHED).values_list("parameters", flat=True)
    awaited = {file["location"] for order in orders for file in order.get("files", ())}.union(spared)
    with suppress(OSError):
        for name in default_storage.listdir(FOLDER)[1]:
            location = f"{FOLDER}/{name}"
            age = timezone.now() - default_storage.get_modified_time(location)
            if age >= after and location not in awaited:
                default_storage.delete(location)
