"""Which files the storage holds, and which of them the database needs."""

from collections.abc import Iterator
from contextlib import suppress

from django.apps.registry import Apps
from django.core.files.storage import default_storage
from django.db.models import FileField

from annotation.importing import uploads
from annotation.models import Job

# Whatever else shares the storage is not Miwake's to delete.
FOLDERS = (uploads.FOLDER, "runs")


def named_files(apps: Apps) -> set[str]:
    """By a row's file field, or by an import that has yet to read its upload."""
    imports = apps.get_model("annotation.Job").objects.filter(kind="import", state__in=Job.UNFINISHED)
    orders = imports.values_list("parameters", flat=True)
    names = {file["location"] for order in orders for file in order.get("files", ()) if file["uploaded"]}
    for model in apps.get_models():
        for field in model._meta.fields:
            if isinstance(field, FileField):
                names.update(filter(None, model._base_manager.values_list(field.name, flat=True)))
    return names


def stored_files(folders: tuple[str, ...] = FOLDERS) -> Iterator[str]:
    for folder in folders:
        with suppress(FileNotFoundError):
            inner, names = default_storage.listdir(folder)
            yield from (f"{folder}/{name}" for name in names)
            yield from stored_files(tuple(f"{folder}/{name}" for name in inner))
