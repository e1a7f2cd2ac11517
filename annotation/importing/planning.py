"""Decide what each row means for the project, without writing anything."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import IO, Any

from annotation.deciding.consensus import checked_detail
from annotation.erasing import bans
from annotation.formats.cells import as_cell
from annotation.formats.reading import Layout, Reading, read
from annotation.formats.records import Record
from annotation.formats.table import BadRow, Row, excerpt
from annotation.importing.authors import names_nobody
from annotation.importing.identity import Answer, Entry, Index, PostEntry
from annotation.importing.items import Batch, Sentences, post_item
from annotation.importing.naming import PLACEHOLDER, LabelNames
from annotation.importing.order import File, Order
from annotation.importing.pairing import Pairs
from annotation.importing.summary import Finding, Kind, Summary
from annotation.importing.threads import Threads
from annotation.importing.values import compare, digests, fields_of, name_of
from annotation.labels import comparable, labels_are_authors
from annotation.messages import Message, Refusal
from annotation.models import Project

BATCH_ROWS = 2000
BATCH_CHARACTERS = 1_000_000
SHOWN_ROWS = 5


class Plan:
    """Feed it each file's reading. It gives out new posts as it goes, and keeps the rest for the end."""

    def __init__(self, project: Project, order: Order) -> None:
        self.summary = Summary()
        self._project = project
        self._order = order
        self.index = Index(project)
        self._bans = bans.Bans(project)
        self._threads = Threads(project)
        self._names = LabelNames(project, order, self.summary)
        self._sentences = Sentences(self.summary) if project.item_kind == "sentence" else None
        self._by_author = labels_are_authors(project)
        self.pairs = Pairs(project, self.summary) if project.item_kind == "pair" else None
        self._file = ""

    def read(self, file: File, content: IO[bytes]) -> Reading:
        return read(content, file.name, file.options, self._project.item_kind)

    def take(self, file: File, reading: Reading) -> Iterator[Batch]:
        self._file = file.name
        self.summary.layouts.append(reading.layout)
        roles = reading.layout.roles
        self._names.look_at(as_cell(row.cells.get(roles.get("label", ""))) for row in reading.sample)
        records = self._threads.named(reading.records) if reading.layout.format == "dat" else reading.records
        empty, erased = True, self.summary.erased
        for rows in _batches(self._admitted(records) if self._bans else records):
            self.index.look_up(row for row in rows if isinstance(row, Record))
            batch = Batch()
            for row in rows:
                if isinstance(row, BadRow):
                    self._note("left_out" if row.harmless else "bad", row, row.cause)
                    empty = empty and row.harmless
                else:
                    self._take_record(row, roles, batch)
                    empty = False
            yield batch
        if empty and erased == self.summary.erased:
            raise Refusal("The file holds no posts.")

    def _admitted(self, rows: Iterable[Record | BadRow]) -> Iterator[Record | BadRow]:
        for row in rows:
            if isinstance(row, BadRow):
                # Nothing tells whether a row that could not be read holds an erased text.
                yield replace(row, excerpt="")
            elif record := self._bans.admitted(row):
                yield record
            else:
                self.summary.erased += 1

    def _take_record(self, record: Record, roles: Mapping[str, str], batch: Batch) -> None:
        post, taken = self.index.find(record)
        if taken and not post:
            cause = Message("The id %(id)s already belongs to another text.", {"id": record.id})
            self._note("conflicting", record, cause)
            if not self._order.keep_both:
                return
        if record.label and self._names.is_placeholder(record.label):
            record = record._replace(label="")
        if (self._by_author or self.pairs) and record.author and names_nobody(record.author):
            self.summary.nameless += 1
            record = _as_ordinary(record, "author", roles)
        author = self._names.key_for(record.author) if self._by_author and record.author else ""
        if author and not record.annotator and self._names.means(record.label, author):
            record = record._replace(label="")
        if record.label and ((self.pairs and not record.references) or (author and not record.annotator)):
            record = _as_ordinary(record, "label", roles)
        label = record.label and self._names.key_for(record.label)
        detail = record.kind and self._detail(record, label, roles["kind"])
        if post:
            # With annotators, offsets or references, several rows to a post are the rule and not repeats.
            further = post.met and ("annotator" in roles or "post" in roles or bool(record.references))
            self.summary.known += not further
            self._take_values(record, post, quietly=further)
        else:
            post = PostEntry(len(record.text), digests(fields_of(record), record.extra))
            batch.posts.append((record, self.index.add(record.thread, record.id, record.text, post)))
            self.summary.new += 1
            if self.pairs:
                self.pairs.meet(record.text, record.author, post)
        entry = self._item(record, post, batch)
        post.met = True
        if entry and author:
            self._take_label(record, entry, author, "")
        if entry and record.annotator:
            answer = Answer(label, record.skipped, record.flagged, record.note, detail)
            self._take_answer(record, entry, answer)
        elif entry and label:
            self._take_label(record, entry, label, detail)
        if post.fillings or (entry and (entry.given or entry.was is not None)):
            self.index.mark(post)

    def _item(self, record: Record, post: PostEntry, batch: Batch) -> Entry | None:
        if self.pairs:
            return self._pair(self.pairs, record, post, batch) if record.references else None
        if not self._sentences:
            return post_item(post, batch)
        # A label that the project lacks counts too, so that a later import can still apply it.
        judged = record.label or (record.annotator and (record.skipped or record.flagged or record.note))
        try:
            return self._sentences.item_for(record, post, bool(judged), batch)
        except Refusal as refusal:
            self._note("unapplied", record, refusal.message)
            return None

    def _pair(self, pairs: Pairs, record: Record, post: PostEntry, batch: Batch) -> Entry:
        entry = pairs.item_for(record, post, batch)
        try:
            pairs.take_answer(record, entry)
        except Refusal as refusal:
            self._note("unapplied", record, refusal.message)
        return entry

    def _detail(self, record: Record, label: str, column: str) -> str:
        """A value that is no kind of the row's label is reported, and kept as an ordinary column."""
        name = comparable(record.kind)
        if name in ("none", "なし") or PLACEHOLDER.fullmatch(name):
            return ""
        try:
            return checked_detail(self._project, label or record.label, record.kind)
        except Refusal as refusal:
            self._note("unapplied", record, refusal.message)
            record.extra[column] = record.kind
            return ""

    def _take_values(self, record: Record, post: PostEntry, quietly: bool) -> None:
        held = post.values or {}
        lacking, differing = compare(record, held)
        if lacking:
            post.values = held
            self.summary.filled += post.in_project and not post.fillings
            post.fillings = (post.fillings or {}) | lacking
        if differing and not quietly:
            values = ", ".join(f"{name_of(column)}: {as_cell(value)}" for column, value in differing.items())
            cause = Message("The post keeps its own value, in place of “%(new)s”.", {"new": excerpt(values)})
            self._note("unapplied", record, cause)

    def _take_label(self, record: Record, entry: Entry, label: str, detail: str) -> None:
        first, entry.labelled_here = not entry.labelled_here, True
        # A copy's label that an export brings back must not stop it from following its original.
        if label == (entry.label or entry.copied) and detail in ("", entry.detail):
            return
        if entry.label and (label != entry.label or entry.detail):
            new, old = (detail, entry.detail) if label == entry.label else (label, entry.label)
            cause = Message("Labelled “%(new)s”, but it already is “%(old)s”.", {"new": new, "old": old})
            self._note("differing", record, cause)
            if not (first and self._order.replace_labels):
                return
            self.summary.replaced += 1
        if entry.item_id and entry.was is None:
            entry.was = entry.label
        entry.label, entry.detail = label, detail
        self.summary.labels += 1

    def _take_answer(self, record: Record, entry: Entry, answer: Answer) -> None:
        if answer.is_empty:
            return
        given = entry.given = entry.given or {}
        first = record.annotator not in given
        before = given.setdefault(record.annotator, None) or (entry.answers or {}).get(record.annotator)
        if before and not before.is_empty:
            # A file that says nothing of flags, notes and kinds takes none away.
            answer = replace(
                answer,
                flagged=answer.flagged or before.flagged,
                note=answer.note or before.note,
                detail=answer.detail or (before.detail if answer.label == before.label else ""),
            )
            if answer == before or (record.label and not answer.label):
                return
            cause = Message("%(name)s already answered differently on this post.", {"name": record.annotator})
            self._note("differing", record, cause)
            if not (first and self._order.replace_labels):
                return
            self.summary.replaced += 1
        given[record.annotator] = answer
        self.summary.annotations += 1

    def withdraw(self, entry: Entry) -> None:
        """Someone labelled the item while the import ran, and their label stands."""
        self.summary.labels -= 1
        if entry.was:
            self.summary.replaced -= 1
        else:
            self.summary.differing += 1

    def _note(self, kind: Kind, row: Record | BadRow, message: Message) -> None:
        shown = row.excerpt if isinstance(row, BadRow) else excerpt(row.text[slice(*row.span or [None])])
        self.summary.note(Finding(kind, self._file, row.sheet, row.line, message, shown))


def _as_ordinary(record: Record, role: str, roles: Mapping[str, str]) -> Record:
    """Keep a cell that cannot play its role as an ordinary column."""
    record.extra[roles.get(role, role)] = getattr(record, role)
    emptied: dict[str, Any] = {role: ""}
    return record._replace(**emptied)


def _batches(rows: Iterable[Record | BadRow]) -> Iterator[list[Record | BadRow]]:
    batch: list[Record | BadRow] = []
    characters = 0
    for row in rows:
        batch.append(row)
        characters += sum(map(len, row.references), len(row.text)) if isinstance(row, Record) else 0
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
                reading = plan.read(file, content)
                layout, sample = reading.layout, list(reading.sample[:SHOWN_ROWS])
                for _ in plan.take(file, reading):
                    pass
        except Refusal as refusal:
            problem = refusal.message
        files.append(FilePreview(file, layout, sample, problem))
    return Preview(files, plan.summary)
