"""Which post a row is: one of the project's, one from an earlier row, or a new one.

A post is its thread and its id. Posts are remembered by 64-bit hashes, so that no text stays in memory.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from annotation.formats.cells import batches
from annotation.formats.records import Record, one_line_end
from annotation.models import Annotation, Item, Project


@dataclass(frozen=True, slots=True)
class Answer:
    label: str
    skipped: bool
    flagged: bool
    note: str

    @property
    def is_empty(self) -> bool:
        return not (self.label or self.skipped or self.flagged or self.note)


@dataclass(slots=True, eq=False)
class Entry:
    """A post's item as the import sees it. Labels are keys, since a preview creates no labels."""

    # 0 until it is written.
    item_id: int = 0
    label: str = ""
    # By annotator.
    answers: dict[str, Answer] | None = None
    in_project: bool = False
    met: bool = False
    labelled_here: bool = False


class Index:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._looked_up: set[str] = set()
        self._entries: dict[int, Entry] = {}
        self._in_any_thread: dict[int, Entry] = {}
        self._taken: set[int] = set()
        # The thread in which a post that has none turned up.
        self._placed: dict[Entry, str] = {}

    def look_up(self, records: Iterable[Record]) -> None:
        """Fetch the project's posts that share an id with these records."""
        if not self._project.visible_through:
            return
        ids = {record.id for record in records} - self._looked_up
        self._looked_up |= ids
        # Filtered through the post alone, so that the database starts from its index on ids.
        items = Item.objects.filter(post__project=self._project, post__external_id__in=ids)
        rows = items.values_list("id", "post__thread", "post__external_id", "post__text", "label__key")
        found = {}
        for item_id, thread, id_, text, label in rows.iterator():
            if item_id <= self._project.visible_through:
                found[item_id] = self.add(thread, id_, text, Entry(item_id, label or "", in_project=True))
        answers = Annotation.objects.filter(current=True).values_list(
            "item_id", "annotator__name", "label__key", "skipped", "flagged", "note"
        )
        for some in batches(found, 5000):
            for item_id, name, label, skipped, flagged, note in answers.filter(item_id__in=some):
                entry = found[item_id]
                entry.answers = entry.answers or {}
                entry.answers[name] = Answer(label or "", skipped, flagged, note)

    def find(self, record: Record) -> Entry | None:
        """The post with this id and text, in this thread or where one side has no thread."""
        text = one_line_end(record.text)
        if entry := self._entries.get(hash((record.thread, record.id, text))):
            return entry
        if not record.thread:
            return self._in_any_thread.get(hash((record.id, text)))
        entry = self._entries.get(hash(("", record.id, text)))
        return entry if entry and self._placed.setdefault(entry, record.thread) == record.thread else None

    def is_taken(self, record: Record) -> bool:
        return hash((record.thread, record.id)) in self._taken

    def add(self, thread: str, id_: str, text: str, entry: Entry) -> Entry:
        text = one_line_end(text)
        self._entries[hash((thread, id_, text))] = entry
        self._taken.add(hash((thread, id_)))
        if thread:
            self._in_any_thread.setdefault(hash((id_, text)), entry)
        return entry
