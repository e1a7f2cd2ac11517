"""Decide what each row means for the project, without writing anything."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from annotation.formats.reading import Layout, Reading, read
from annotation.formats.records import Record
from annotation.formats.table import BadRow, Row, excerpt
from annotation.importing.identity import Answer, Entry, Index
from annotation.importing.naming import LabelNames
from annotation.importing.order import File, Order
from annotation.importing.summary import Finding, Kind, Summary
from annotation.messages import Message, Refusal
from annotation.models import Project

BATCH_ROWS = 2000
BATCH_CHARACTERS = 1_000_000
SHOWN_ROWS = 5

NewPosts = list[tuple[Record, Entry]]


class Plan:
    """Feed it each file's reading. It gives out new posts as it goes, and keeps the rest for the end."""

    def __init__(self, project: Project, order: Order) -> None:
        self.summary = Summary()
        # Items that got a final label after they were written, with the label that they had.
        self.relabelled: dict[Entry, str] = {}
        # The files' annotations that are to be stored, by item and annotator.
        self.answers: dict[Entry, dict[str, Answer]] = {}
        self._answered: set[tuple[Entry, str]] = set()
        self._order = order
        self._index = Index(project)
        self._names = LabelNames(project, order, self.summary)
        self._file = ""

    def take(self, file: File, reading: Reading) -> Iterator[NewPosts]:
        self._file = file.name
        self.summary.layouts.append(reading.layout)
        # With annotators, several rows to a post are the rule and not repeats.
        counts_repeats = "annotator" not in reading.layout.roles
        empty = True
        for batch in _batches(reading.records):
            self._index.look_up(row for row in batch if isinstance(row, Record))
            new: NewPosts = []
            for row in batch:
                if isinstance(row, BadRow):
                    self._note("left_out" if row.harmless else "bad", row, row.cause)
                    empty = empty and row.harmless
                else:
                    self._take_record(row, new, counts_repeats)
                    empty = False
            yield new
        if empty:
            raise Refusal("The file holds no posts.")

    def _take_record(self, record: Record, new: NewPosts, counts_repeats: bool) -> None:
        if entry := self._index.find(record):
            self.summary.known += counts_repeats or not entry.met
        else:
            if self._index.is_taken(record):
                cause = Message("The id %(id)s already belongs to another text.", {"id": record.id})
                self._note("conflicting", record, cause)
                if not self._order.keep_both:
                    return
            entry = self._index.add(record.thread, record.id, record.text, Entry())
            new.append((record, entry))
            self.summary.new += 1
        entry.met = True
        label = record.label and self._names.key_for(record.label)
        if record.annotator:
            self._take_answer(record, entry, Answer(label, record.skipped, record.flagged, record.note))
        elif label:
            self._take_label(record, entry, label)

    def _take_label(self, record: Record, entry: Entry, label: str) -> None:
        first, entry.labelled_here = not entry.labelled_here, True
        if label == entry.label:
            return
        if entry.label:
            values = {"new": label, "old": entry.label}
            self._note(
                "differing", record, Message("Labelled “%(new)s”, but it already is “%(old)s”.", values)
            )
            if not (first and self._order.replace_labels):
                return
            self.summary.replaced += 1
        if entry.item_id:
            self.relabelled[entry] = entry.label
        entry.label = label
        self.summary.labels += 1

    def _take_answer(self, record: Record, entry: Entry, answer: Answer) -> None:
        if answer.is_empty:
            return
        first = (entry, record.annotator) not in self._answered
        self._answered.add((entry, record.annotator))
        before = self.answers.get(entry, {}).get(record.annotator) or (entry.answers or {}).get(
            record.annotator
        )
        if before and not before.is_empty:
            # A file that says nothing of flags and notes takes none away.
            answer = replace(
                answer, flagged=answer.flagged or before.flagged, note=answer.note or before.note
            )
            if answer == before or (record.label and not answer.label):
                return
            cause = Message("%(name)s already answered differently on this post.", {"name": record.annotator})
            self._note("differing", record, cause)
            if not (first and self._order.replace_labels):
                return
            self.summary.replaced += 1
        self.answers.setdefault(entry, {})[record.annotator] = answer
        self.summary.annotations += 1

    def withdraw(self, entry: Entry) -> None:
        """Someone labelled the item while the import ran, and their label stands."""
        self.summary.labels -= 1
        if self.relabelled[entry]:
            self.summary.replaced -= 1
        else:
            self.summary.differing += 1

    def _note(self, kind: Kind, row: Record | BadRow, message: Message) -> None:
        shown = row.excerpt if isinstance(row, BadRow) else excerpt(row.text)
        self.summary.note(Finding(kind, self._file, row.sheet, row.line, message, shown))


def _batches(rows: Iterable[Record | BadRow]) -> Iterator[list[Record | BadRow]]:
    batch: list[Record | BadRow] = []
    characters = 0
    for row in rows:
        batch.append(row)
        characters += len(row.text) if isinstance(row, Record) else 0
        if len(batch) >= BATCH_ROWS or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    yield batch


@dataclass(frozen=True)
class FilePreview:
    file: File
    layout: Layout | None
    sample: Sequence[Row]
    # Why the file cannot be imported as it is read now.
    problem: Message | None


@dataclass(frozen=True)
class Preview:
    files: Sequence[FilePreview]
    summary: Summary

    @property
    def ready(self) -> bool:
        return not any(file.problem for file in self.files)


def preview(project: Project, order: Order) -> Preview:
    """Go through every row, as the import would."""
    plan = Plan(project, order)
    files = []
    for file in order.files:
        layout, sample, problem = None, [], None
        try:
            with file.open() as content:
                reading = read(content, file.name, file.options)
                layout, sample = reading.layout, list(reading.sample[:SHOWN_ROWS])
                for _ in plan.take(file, reading):
                    pass
        except Refusal as refusal:
            problem = refusal.message
        files.append(FilePreview(file, layout, sample, problem))
    return Preview(files, plan.summary)
