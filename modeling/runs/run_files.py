"""A run's files in the store, in a folder named after the job that made them."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from gzip import BadGzipFile
from typing import TypeVar
from uuid import uuid4
from zipfile import BadZipFile

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage

from annotation.messages import Refusal
from annotation.models import Job

T = TypeVar("T")
_UNREADABLE = (FileNotFoundError, BadZipFile, BadGzipFile, zlib.error, EOFError, KeyError, ValueError)


def write_file(job: Job, suffix: str, content: bytes) -> str:
    return write_into(_folder(job), suffix, content, job.attempts)


def write_into(folder: str, suffix: str, content: bytes, attempt: int = 0) -> str:
    """Returns a name for a `FileField`. It is never used again, so a cache can go by it."""
    return default_storage.save(f"{folder}/{attempt}-{uuid4().hex}.{suffix}", ContentFile(content))


@contextmanager
def open_file(name: object) -> Iterator[File]:
    """`name` is a `FileField`'s value, or its text. Parse the file inside the block."""
    try:
        with default_storage.open(str(name)) as file:
            yield file
    except _UNREADABLE as error:
        raise Refusal(
            "The stored file %(name)s is missing or damaged. Check that the server and all workers share "
            "one store, restore a backup, or retrain.",
            name=str(name),
        ) from error


def read_file(name: object, parse: Callable[[bytes], T]) -> T:
    with open_file(name) as file:
        return parse(file.read())


def remove_files(job: Job) -> None:
    """Clears what this attempt and earlier ones have left, but nothing of one that took the job over."""
    folder = _folder(job)
    with suppress(OSError):
        for name in default_storage.listdir(folder)[1]:
            attempt = name.partition("-")[0]
            if not attempt.isdecimal() or int(attempt) <= job.attempts:
                default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


def _folder(job: Job) -> str:
    return f"runs/{job.project_id}/{job.id}"
