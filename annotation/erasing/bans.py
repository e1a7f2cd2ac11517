"""What a project has erased, known only by keyed digests."""

import hmac
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from annotation.folding import fold
from annotation.formats import limits
from annotation.formats.cells import as_cell, batches
from annotation.formats.records import Record, numbered_id
from annotation.importing.pairing import reference_id
from annotation.models import Project
from annotation.models.erasures import Ban
from annotation.pseudonyms import project_key


def bare(text: str) -> str:
    """Saving a file again changes spaces, line ends and widths, and not what it says."""
    return "".join(fold(text).split())


class Bans:
    def __init__(self, project: Project) -> None:
        self._project, self._key = project, project_key(project, "erasures")

    @cached_property
    def _digests(self) -> set[str]:
        return set(self._project.bans.values_list("digest", flat=True))

    def __bool__(self) -> bool:
        return self._project.bans.exists()

    def of_text(self, text: str) -> str:
        return self._digest("text", bare(text))

    def of_post(self, id_: str, text: str) -> str:
        return self._digest("post", id_, bare(text))

    def of_author(self, name: str) -> str:
        return self._digest("author", name)

    def of_cell(self, value: Any) -> str:
        """A title, or the value of another column."""
        return self._digest("cell", bare(as_cell(value)))

    def add(self, digests: Iterable[str]) -> None:
        bans = [Ban(project=self._project, digest=digest) for digest in set(digests)]
        Ban.objects.bulk_create(bans, ignore_conflicts=True)

    def stand_in(self, name: str) -> str:
        return f"erased-{self._digest('stand-in', name)[:12]}"

    def untitled(self, id_: str, thread: str, number: int | None, title: str) -> tuple[str, str]:
        """A post's id and thread without its title, of which a file with no thread column makes both."""
        if thread != title[: limits.NAME_CHARACTERS]:
            return id_, thread
        other = self.stand_in(thread)
        return numbered_id(other, number) if id_ == numbered_id(thread, number) else id_, other

    def admitted(self, record: Record) -> Record | None:
        """None if the row holds an erased post. Otherwise the row, less its cells that quote one."""
        return self._admitted(record, self._digests)

    def admitted_among(self, records: Sequence[Record]) -> list[Record | None]:
        """As `admitted`, for a few records: only their own digests are looked up."""
        if not self:
            return list(records)
        marks = {mark for record in records for mark in self._post_marks(record)}
        for record in records:
            for cell in (record.title, record.note, *record.extra.values()):
                marks.update(self._cell_marks(cell))
        digests = self._project.bans.values_list("digest", flat=True)
        banned = {digest for some in batches(marks) for digest in digests.filter(digest__in=some)}
        return [self._admitted(record, banned) if banned else record for record in records]

    def _admitted(self, record: Record, banned: Collection[str]) -> Record | None:
        def quotes(cell: Any) -> bool:
            return any(mark in banned for mark in self._cell_marks(cell))

        if any(mark in banned for mark in self._post_marks(record)):
            return None
        if record.title and quotes(record.title):
            id_, thread = self.untitled(record.id, record.thread, record.number, record.title)
            record = record._replace(id=id_, thread=thread, title="")
        if record.note and quotes(record.note):
            record = record._replace(note="")
        return record._replace(extra={name: cell for name, cell in record.extra.items() if not quotes(cell)})

    def _post_marks(self, record: Record) -> Iterator[str]:
        author = record.reference_author
        yield from (self.of_author(name) for name in (record.author, author) if name)
        references = ((reference_id(text, author), text) for text in record.references)
        for id_, text in ((record.id, record.text), *references):
            yield from (self.of_text(text), self.of_post(id_, text))

    def _cell_marks(self, cell: Any) -> tuple[str, str]:
        return self.of_cell(cell), self.of_text(as_cell(cell))

    def _digest(self, *parts: str) -> str:
        return hmac.digest(self._key, "\0".join(parts).encode(errors="replace"), "sha256").hex()[:32]
