"""A project as a zip of train and test files with a data sheet, which Hugging Face `datasets` loads."""

import io
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.utils import translation

from annotation.exporting import Export
from annotation.formats import jsonl
from annotation.messages import Refusal
from annotation.models import Project

if TYPE_CHECKING:
    from modeling.dataset.sides import Sides

MAX_SEED = 2**31 - 1
CONTENT_TYPE = "application/zip"


class _Pipe(io.RawIOBase):
    """Cannot seek, so `ZipFile` never goes back to what has been sent."""

    def __init__(self) -> None:
        self.waiting = bytearray()

    def write(self, data: Any) -> int:
        self.waiting += data
        return len(data)

    def drain(self) -> bytes:
        data, self.waiting = bytes(self.waiting), bytearray()
        return data


def export_dataset(project: Project, pseudonyms: bool = True, seed: int = 0, language: str = "") -> Export:
    """It refuses before the first chunk. `language` is the data sheet's; by default the reader's."""
    from modeling.dataset.sides import split_dataset

    if not 0 <= seed <= MAX_SEED:
        raise Refusal("The seed must be a whole number from 0 to %(limit)s.", limit=MAX_SEED)
    chunks = _chunks(
        project, split_dataset(project, seed), pseudonyms, language or translation.get_language()
    )
    return Export(f"{project.slug}-dataset.zip", CONTENT_TYPE, filter(None, chunks))


def _chunks(project: Project, sides: "Sides", pseudonyms: bool, language: str) -> Iterator[bytes]:
    from modeling.dataset.rows import Names, dataset_rows
    from modeling.dataset.sheet import data_sheet

    names, pipe = Names(project, pseudonyms), _Pipe()
    counts: dict[str, Counter[tuple[str, str]]] = {"train": Counter(), "test": Counter()}
    with ZipFile(pipe, "w") as archive:
        for side, entries in (("train", sides.train), ("test", sides.test)):
            with archive.open(_member(f"{side}.jsonl"), "w", force_zip64=True) as file:
                for chunk in jsonl.write([], _counted(dataset_rows(project, entries, names), counts[side])):
                    file.write(chunk)
                    yield pipe.drain()
        with translation.override(language):
            archive.writestr(_member("README.md"), data_sheet(project, sides, counts, names))
    yield pipe.drain()


def _counted(rows: Iterable[dict[str, Any]], counts: Counter[tuple[str, str]]) -> Iterator[dict[str, Any]]:
    for row in rows:
        counts[row["label"], row["origin"]] += 1
        yield row


def _member(name: str) -> ZipInfo:
    member = ZipInfo(name, time.localtime()[:6])
    member.compress_type, member.external_attr = ZIP_DEFLATED, 0o644 << 16
    return member
