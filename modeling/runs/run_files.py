"""A run's files, in a folder named after the job that made them."""

import os
import shutil
from pathlib import Path
from uuid import uuid4

from django.conf import settings

from annotation.models import Job


def write_file(job: Job, suffix: str, content: bytes) -> str:
    """Returns a name for a `FileField`. It is never used again, so a cache can go by it."""
    path = _folder(job) / f"{uuid4().hex}.{suffix}"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(content)
        # The row that names the file will outlive a power cut, so the file must too.
        file.flush()
        os.fsync(file.fileno())
    return path.relative_to(settings.MEDIA_ROOT).as_posix()


def remove_files(job: Job) -> None:
    """Clears what an attempt that never finished has left."""
    shutil.rmtree(_folder(job), ignore_errors=True)


def _folder(job: Job) -> Path:
    return Path(settings.MEDIA_ROOT, "runs", str(job.project_id), str(job.id))
