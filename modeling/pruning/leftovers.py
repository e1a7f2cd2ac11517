"""What an installation gathers besides runs, and no longer needs."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from django.apps import apps
from django.core.files.storage import default_storage
from django.db.models import Max, QuerySet
from django.utils import timezone

from annotation.backups.stored_files import named_files, stored_files
from annotation.backups.upgrading import copies, discard_copies
from annotation.erasing.finding import Traces
from annotation.importing.uploads import ABANDONED_AFTER
from annotation.models import Job


def old_jobs(before: datetime) -> QuerySet[Job]:
    """A job stays while its run or comparison does. The latest of each sort says what is still to be done."""
    sorts = Job.objects.values("project", "kind", "state", "parameters__route")
    latest = [sort["last"] for sort in sorts.annotate(last=Max("id"))]
    finished = Job.objects.exclude(state__in=Job.UNFINISHED).filter(finished__lt=before)
    return finished.filter(run=None, comparisons=None).exclude(id__in=latest)


def stray_files() -> Iterator[str]:
    """A file is written before the row that names it, so a young one stays, and so do a running job's."""
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED).values_list("project", "id")
    in_hand = tuple(f"runs/{project}/{job}/" for project, job in unfinished)
    named, before = named_files(apps), timezone.now() - ABANDONED_AFTER
    for name in stored_files():
        if name not in named and not name.startswith(in_hand):
            with suppress(FileNotFoundError):
                if default_storage.get_modified_time(name) < before:
                    yield name


def old_upgrade_copies(before: datetime) -> list[Path]:
    return [copy for copy in copies() if copy.stat().st_mtime < before.timestamp()]


def forget_upgrade_copies(traces: Traces) -> None:
    """A step of an erasure: they hold the text, and going back to one would bring it back."""
    discard_copies()
