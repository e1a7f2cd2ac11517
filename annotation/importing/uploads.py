"""Uploaded files, which wait in the default storage until their import has ended."""

import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import timedelta

from django.core.files import File as Content
from django.core.files.storage import default_storage
from django.utils import timezone

from annotation.formats.reading import check_size
from annotation.formats.table import Options
from annotation.importing.order import File
from annotation.messages import Refusal
from annotation.models import Job

FOLDER = "imports"
ABANDONED_AFTER = timedelta(days=1)


def keep(contents: Sequence[Content], options: Options | None = None) -> list[File]:
    if not contents:
        raise Refusal("Choose a file, or paste some text.")
    for content in contents:
        check_size(content.size)
    _discard_abandoned()
    return [
        File(
            name=content.name or "",
            location=default_storage.save(f"{FOLDER}/{secrets.token_hex(16)}", content),
            uploaded=True,
            options=options or Options(),
        )
        for content in contents
    ]


def discard(files: Iterable[File]) -> None:
    for file in files:
        if file.uploaded:
            # Windows cannot delete a file that a preview still reads; it is then removed as abandoned.
            with suppress(OSError):
                default_storage.delete(file.location)


def _discard_abandoned() -> None:
    orders = Job.objects.filter(kind="import", state__in=Job.UNFINISHED).values_list("parameters", flat=True)
    awaited = {file["location"] for order in orders for file in order.get("files", ())}
    with suppress(OSError):
        for name in default_storage.listdir(FOLDER)[1]:
            location = f"{FOLDER}/{name}"
            age = timezone.now() - default_storage.get_modified_time(location)
            if age > ABANDONED_AFTER and location not in awaited:
                default_storage.delete(location)
