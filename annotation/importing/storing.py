"""Write a plan: new things in short batches that nobody sees, then one transaction that shows them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain

from django.db import connection
from django.db.models import F, Max

from annotation.deciding.consensus import (
    NEW_ITEMS,
    Cause,
    Route,
    asked_for,
    follow,
    outcomes_of,
    part_copies,
    recount,
    settle,
)
from annotation.deciding.resettling import short_turn
from annotation.deciding.tally import Outcome
from annotation.folding import fold
from annotation.formats.cells import batches, to_json
from annotation.formats.reading import Layout
from annotation.importing.filling import fill_posts
from annotation.importing.identity import Entry, PostEntry
from annotation.importing.inserting import insert, insert_references
from annotation.importing.items import Batch
from annotation.importing.planning import BATCH_ROWS, Plan
from annotation.importing.values import POST_COLUMNS
from annotation.jobs import Progress
from annotation.labelling.duplicates import new_originals
from annotation.labels import LabelDetails, add_authors, add_label, labels_are_authors
from annotation.locking import locked
from annotation.models import (
    Annotation,
    Annotator,
    Item,
    Job,
    Label,
    Post,
    Project,
    Reference,
    Ruling,
    Source,
)
from annotation.models.reviewing import Copy, Dispute

# New items.
ANALYZE_FROM = 1000
# Holds the lock for some 15 ms.
SETTLED_AT_ONCE = 400
POST_FIELDS = [
    "external_id",
    "text",
    "folded",
    "thread",
    "title",
    "number",
    "author",
    "time",
    "split",
    "extra",
]


class Store:
    def __init__(self, job: Job, plan: Plan, progress: Progress) -> None:
        self._project, self._by, self._plan, self._progress = job.project, job.by, plan, progress
        self._labels = dict(self._project.labels.listed().values_list("key", "id"))
        self._annotators: dict[str, int] = {}
        self._cause = Cause.of(Route.IMPORT, job.by)
        self._added = 0

    @contextmanager
    def _writing(self, pause: bool = False) -> Iterator[None]:
        """`pause` where no reading of the file lets the annotators in between two batches."""
        with (short_turn if pause else locked)(self._project):
            self._progress.check()
            yield

    def add_source(self, name: str, layout: Layout) -> Source:
        placed = layout.role_of
        with self._writing():
            columns = [column for column in layout.columns if column not in placed]
            return self._project.sources.create(name=name, columns=columns, by=self._by)

    def add(self, source: Source | None, batch: Batch) -> None:
        """`source` is None until the file has brought a post."""
        if not (batch.posts or batch.items):
            return
        rows = [
            (r.id, r.text, fold(r.text), r.thread, r.title, r.number, r.author, r.time, r.split,
             to_json(r.extra) if r.extra else None)
            for r, _ in batch.posts
        ]  # fmt: skip
        with self._writing():
            if source:
                self._add_posts(source, batch, rows)
            self._add_items(batch)

    def _add_posts(self, source: Source, batch: Batch, rows: Sequence[Sequence[object]]) -> None:
        # A cell that did not fit its role, such as a post number “n/a”, makes a column of its own.
        if strays := {column for record, _ in batch.posts for column in record.extra} - set(source.columns):
            source.columns += sorted(strays)
            source.save(update_fields=["columns"])
        post_ids = insert(Post, POST_FIELDS, rows, project=self._project, source=source)
        for post_id, (_, post) in zip(post_ids, batch.posts, strict=True):
            post.post_id = post_id

    def _add_items(self, batch: Batch) -> None:
        project = self._project
        unlabelled = (None, "", Item.Origin.NONE.value)
        imported = Item.Origin.IMPORTED.value
        fields = ["post_id", "start", "end", "same_author", "label_id", "detail", "origin", "needed"]
        for ids in batches(batch.dropped, BATCH_ROWS):
            Item.objects.filter(id__in=ids).delete()
        rows = [
            (post.post_id, *(span or (None, None)), entry.same_author,
             *((self._label_id(entry.label), entry.detail, imported, 0) if entry.label
               else (*unlabelled, asked_for(project, post.post_id))))
            for entry, (post, span) in batch.items.items()
        ]  # fmt: skip
        item_ids = insert(Item, fields, rows, project=project, kind=project.item_kind)
        if batch.references:
            insert_references(
                item_ids, ([post.post_id for post in batch.references[entry]] for entry in batch.items)
            )
        self._added += len(item_ids)
        for item_id, entry in zip(item_ids, batch.items, strict=True):
            entry.item_id = item_id

    def complete_new_items(self) -> None:
        """Give them their annotations and the labels that came in later rows, and find the copies."""
        marked = chain(self._plan.index.marked(in_project=True), self._plan.index.marked(in_project=False))
        for posts in batches(marked, SETTLED_AT_ONCE):
            entries = [entry for entry in _changed(posts) if not entry.in_project]
            fillings = {
                post.post_id: post.fillings for post in posts if post.fillings and not post.in_project
            }
            if not (entries or fillings):
                continue
            with self._writing(pause=True):
                fill_posts(fillings)
                self._add_answers(entries)
                labelled = {
                    entry.item_id: Outcome(self._label_id(entry.label), Item.Origin.IMPORTED, 0, entry.detail)
                    for entry in entries
                    if entry.label
                }
                settle(self._project, [entry.item_id for entry in entries], NEW_ITEMS, labelled)
        for originals in new_originals(self._project):
            for ids in batches(originals, SETTLED_AT_ONCE):
                with self._writing(pause=True):
                    follow(self._project, {item_id: originals[item_id] for item_id in ids}, NEW_ITEMS)

    def merge_references(self) -> None:
        """A text that came first as a reference, and then in a row of its own, is stored once."""
        if not (pairs := self._plan.pairs):
            return
        table = connection.ops.quote_name(Reference._meta.db_table)
        for posts in batches(pairs.superseded):
            with self._writing(), connection.cursor() as cursor:
                moves = [(pairs.standing(post).post_id, post.post_id) for post in posts]
                cursor.executemany(f"UPDATE {table} SET post_id = %s WHERE post_id = %s", moves)
                Post.objects.filter(id__in=[post.post_id for post in posts]).only("id").delete()

    def update_statistics(self) -> None:
        """Until its next automatic round, PostgreSQL would plan queries for the tables as they were."""
        if connection.vendor == "postgresql" and self._added >= ANALYZE_FROM:
            tables = (model._meta.db_table for model in (Post, Item, Annotation, Reference, Copy, Dispute))
            with connection.cursor() as cursor:
                cursor.execute(f"ANALYZE {', '.join(tables)}")

    def publish(self) -> None:
        project, plan = self._project, self._plan
        with self._writing():
            parted: set[int] = set()
            for posts in batches(plan.index.marked(in_project=True), BATCH_ROWS):
                entries = [entry for entry in _changed(posts) if entry.in_project]
                self._relabel([entry for entry in entries if entry.was is not None])
                answered = [entry for entry in entries if entry.new_answers]
                self._retire_answers(answered)
                self._add_answers(answered)
                settle(project, [entry.item_id for entry in answered], self._cause)
                fill_posts({post.post_id: post.fillings for post in posts if post.fillings})
                parted |= _set_apart(posts)
            self._part_copies(parted)
            for entries in batches(plan.pairs.answered if plan.pairs else (), BATCH_ROWS):
                for answer in (True, False):
                    ids = [entry.item_id for entry in entries if entry.same_author == answer]
                    Item.objects.filter(id__in=ids).update(same_author=answer)
            hidden = Item.objects.filter(project=project, id__gt=project.visible_through)
            Project.objects.filter(id=project.id).update(
                visible_through=hidden.aggregate(last=Max("id"))["last"] or project.visible_through,
                label_changes=F("label_changes") + hidden.exclude(label=None).count(),
            )
            project.labels.filter(state=Label.State.PENDING).update(state=Label.State.ACTIVE)
            project.sources.filter(finished=False).update(finished=True)
            recount(project)
            self._progress.finish(plan.summary.to_json())

    def _part_copies(self, parted: set[int]) -> None:
        # Their other copies too, or one of them could become the copy of a copy.
        for ids in batches(list(parted), BATCH_ROWS):
            parted.update(Copy.objects.filter(original__in=ids).values_list("item_id", flat=True))
        if parted:
            part_copies(self._project, parted)

    def _relabel(self, entries: Sequence[Entry]) -> None:
        now = outcomes_of([entry.item_id for entry in entries])
        changes, rulings = {}, []
        for entry in entries:
            before, after = now[entry.item_id], self._label_id(entry.label)
            planned_on = entry.was
            borrowed = before.origin == Item.Origin.RULE or (
                before.origin == Item.Origin.COPY and not planned_on
            )
            standing = None if borrowed else before.label_id
            if standing == after and entry.detail in ("", before.detail):
                continue
            if standing != (self._label_id(planned_on) if planned_on else None):
                self._plan.withdraw(entry)
            elif standing is None:
                changes[entry.item_id] = Outcome(after, Item.Origin.IMPORTED, 0, entry.detail)
            else:
                changes[entry.item_id] = Outcome(after, Item.Origin.RULING, 0, entry.detail)
                rulings.append((entry.item_id, after, entry.detail, before.label_id))
        insert(Ruling, ["item_id", "label_id", "detail", "previous_id"], rulings, by=self._by)
        settle(self._project, changes, self._cause, changes)

    def _retire_answers(self, entries: Sequence[Entry]) -> None:
        """Earlier answers of the same people stay as history."""
        answers = {entry.item_id: entry.new_answers for entry in entries}
        current = Annotation.objects.filter(item_id__in=answers, current=True)
        rows = current.values_list("id", "item_id", "annotator__name")
        for ids in batches([id_ for id_, item_id, name in rows if name in answers[item_id]], BATCH_ROWS):
            Annotation.objects.filter(id__in=ids).update(current=False)

    def _add_answers(self, entries: Sequence[Entry]) -> None:
        rows = [
            (entry.item_id, self._annotator_id(name), self._label_id(a.label) if a.label else None,
             a.skipped, a.flagged, a.note, a.detail)
            for entry in entries
            for name, a in entry.new_answers.items()
        ]  # fmt: skip
        insert(
            Annotation, ["item_id", "annotator_id", "label_id", "skipped", "flagged", "note", "detail"], rows
        )

    def _label_id(self, key: str) -> int:
        if key not in self._labels and labels_are_authors(self._project):
            # Every author met so far, and not only this one.
            added = self._plan.summary.added_labels
            self._labels |= add_authors(self._project, [name for name in added if name not in self._labels])
        if key not in self._labels:
            self._labels[key] = add_label(self._project, LabelDetails(key), Label.State.PENDING).id
        return self._labels[key]

    def _annotator_id(self, name: str) -> int:
        if name not in self._annotators:
            self._annotators[name] = Annotator.objects.get_or_create(project=self._project, name=name)[0].id
        return self._annotators[name]


def _changed(posts: Sequence[PostEntry]) -> Iterator[Entry]:
    return (e for post in posts for e in post.entries if e.was is not None or e.new_answers)


def _set_apart(posts: Sequence[PostEntry]) -> set[int]:
    """A title or a number that a post has just been given may set its items apart from their duplicates."""
    shown = {POST_COLUMNS.index(name) for name in ("thread", "title", "number")}
    ids = [post.post_id for post in posts if post.fillings and shown & post.fillings.keys()]
    parted: set[int] = set()
    for side in ("item__post__in", "original__post__in"):
        parted.update(*Copy.objects.filter(**{side: ids}).values_list("item_id", "original_id"))
    return parted


def remove_unfinished(project: Project, check: Callable[[], None] = lambda: None) -> None:
    """Remove whatever an import wrote and did not publish."""
    sources = project.sources.filter(finished=False)
    posts = Post.objects.filter(source__in=sources).values_list("id", flat=True)
    while ids := list(posts[:SETTLED_AT_ONCE]):
        with short_turn(project):
            check()
            Post.objects.filter(id__in=ids).only("id").delete()
    with locked(project):
        check()
        sources.delete()
        # Sentences that it added to posts of earlier imports.
        project.refresh_from_db(fields=["visible_through"])
        Item.objects.filter(project=project, id__gt=project.visible_through).delete()
        project.labels.filter(state=Label.State.PENDING).delete()
        project.annotators.filter(user=None, annotations=None).delete()
