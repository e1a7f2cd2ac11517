"""Which post a row is: one of the project's, one from an earlier row, or a new one.

A post is its thread and its id. Posts are remembered by 64-bit hashes, on a `Shelf`.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from django.db.models import F

from annotation.formats.cells import batches
from annotation.formats.records import Record, one_line_end
from annotation.formats.sentences import Span
from annotation.formats.shelf import Shelf
from annotation.importing.values import POST_COLUMNS, Column, Digests, digests
from annotation.models import Annotation, Item, Post, Project, Reference

LOOKED_UP_AT_ONCE = 5000


@dataclass(frozen=True, slots=True)
class Answer:
    label: str
    skipped: bool
    flagged: bool
    note: str
    detail: str

    @property
    def is_empty(self) -> bool:
        return not (self.label or self.skipped or self.flagged or self.note)


@dataclass(slots=True, eq=False)
class Entry:
    """An item as the import sees it. Labels are keys, since a preview creates no labels."""

    # 0 until it is written.
    item_id: int = 0
    label: str = ""
    detail: str = ""
    # By annotator.
    answers: dict[str, Answer] | None = None
    in_project: bool = False
    labelled_here: bool = False
    same_author: bool | None = None
    # The label that it has from its original, if it is a copy.
    copied: str = ""
    # If it got a final label after it was written: the label that it had.
    was: str | None = None
    # By each annotator whom the files name: the answer to store, if any.
    given: dict[str, Answer | None] | None = None

    @property
    def new_answers(self) -> dict[str, Answer]:
        return {name: answer for name, answer in (self.given or {}).items() if answer}

    def __reduce__(self) -> tuple[Any, ...]:
        return Entry, _entry_fields(self)


@dataclass(slots=True, eq=False)
class PostEntry:
    length: int
    values: Digests | None
    # 0 until it is written.
    post_id: int = 0
    # Where the task labels whole posts, the one key is None.
    items: dict[Span | None, Entry] = field(default_factory=dict)
    in_project: bool = False
    met: bool = False
    # This import cut it for want of a label, and a later row may know better.
    cut_here: bool = False
    # The pairs that question it, by `references_key`.
    pairs: dict[int, Entry] | None = None
    # Values for columns that it lacked when it was written.
    fillings: dict[Column, Any] | None = None
    # The hash of its text, and its place on the shelf.
    text: int = 0
    key: int = 0
    # The thread in which it turned up, if it has none.
    placed: str | None = None
    marked: bool = False

    @property
    def entries(self) -> Iterable[Entry]:
        return (self.pairs or self.items).values()

    def __reduce__(self) -> tuple[Any, ...]:
        return PostEntry, _post_fields(self)


# Pickled as plain tuples, in a third of the time and space.
_entry_fields, _post_fields = attrgetter(*Entry.__slots__), attrgetter(*PostEntry.__slots__)


def references_key(texts: Iterable[str]) -> int:
    return hash(frozenset(map(one_line_end, texts)))


class Index:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._has_posts = project.sources.filter(finished=True).exists()
        self._looked_up: Shelf[bool] = Shelf()
        # By thread and id. Any further post with these is under its text as well.
        self._posts: Shelf[PostEntry] = Shelf()
        # By id and text, the key of a post that has a thread.
        self._in_any_thread: Shelf[int] = Shelf()
        self._marked = {True: array("q"), False: array("q")}

    def look_up(self, records: Iterable[Record]) -> None:
        """Fetch the project's posts that share an id with these records. Earlier entries are now stale."""
        self._tidy()
        if not self._has_posts:
            return
        ids = [id_ for id_ in {record.id for record in records} if not self._looked_up.peek(hash(id_))]
        self._looked_up.held.update(dict.fromkeys(map(hash, ids), True))
        rows = Post.objects.filter(project=self._project, external_id__in=ids, source__finished=True)
        found = rows.values_list("id", "external_id", "text", "extra", *POST_COLUMNS).iterator()
        for some in batches(found, LOOKED_UP_AT_ONCE):
            self._tidy()
            self._enter(some)

    def _tidy(self) -> None:
        for shelf in (self._looked_up, self._posts, self._in_any_thread):
            shelf.tidy()

    def _enter(self, rows: Sequence[tuple[Any, ...]]) -> None:
        posts = {}
        for post_id, id_, text, extra, *values in rows:
            post = PostEntry(len(text), digests(values, extra), post_id, in_project=True)
            posts[post_id] = self.add(values[0], id_, text, post)
        items = Item.objects.exclude(id__gt=F("project__visible_through")).values_list(
            "id", "post_id", "start", "end", "label__key", "detail", "origin"
        )
        found = {}
        for item_id, post_id, start, end, label, detail, origin in items.filter(post_id__in=posts):
            # A rule's or a copy's label gives way to the file's, as if there were none.
            standing = label if label and origin not in (Item.Origin.RULE, Item.Origin.COPY) else ""
            copied = label if label and origin == Item.Origin.COPY else ""
            found[item_id] = Entry(item_id, standing, detail, in_project=True, copied=copied)
            posts[post_id].items[None if start is None or end is None else (start, end)] = found[item_id]
        if self._project.item_kind == "pair":
            _sort_pairs(posts, found)
        answers = Annotation.objects.filter(current=True).values_list(
            "item_id", "annotator__name", "label__key", "skipped", "flagged", "note", "detail"
        )
        for some in batches(found, LOOKED_UP_AT_ONCE):
            for item_id, name, label, skipped, flagged, note, detail in answers.filter(item_id__in=some):
                entry = found[item_id]
                entry.answers = entry.answers or {}
                entry.answers[name] = Answer(label or "", skipped, flagged, note, detail)

    def find(self, record: Record) -> tuple[PostEntry | None, bool]:
        """The post with this id and text, in this thread or where one side has no thread.

        Also whether the thread has any post with this id.
        """
        thread, id_ = record.thread, record.id
        first = self._posts.get(hash((thread, id_)))
        if first and (post := self._with_text(first, record)):
            return post, True
        if not thread:
            key = self._in_any_thread.peek(hash((id_, hash(one_line_end(record.text)))))
            return None if key is None else self._posts.get(key), bool(first)
        loose = self._posts.get(hash(("", id_)))
        if loose and (post := self._with_text(loose, record)) and post.placed in (None, thread):
            post.placed = thread
            return post, bool(first)
        return None, bool(first)

    def _with_text(self, first: PostEntry, record: Record) -> PostEntry | None:
        text = hash(one_line_end(record.text))
        return first if first.text == text else self._posts.get(hash((first.key, text)))

    def add(self, thread: str, id_: str, text: str, entry: PostEntry) -> PostEntry:
        entry.text, entry.key = hash(one_line_end(text)), hash((thread, id_))
        if (first := self._posts.get(entry.key)) and first.text != entry.text:
            entry.key = hash((entry.key, entry.text))
        self._posts.held[entry.key] = entry
        if thread and self._in_any_thread.peek(key := hash((id_, entry.text))) is None:
            self._in_any_thread.held[key] = entry.key
        return entry

    def mark(self, post: PostEntry) -> None:
        """It holds something that is stored only after the last row."""
        if not post.marked:
            post.marked = True
            self._marked[post.in_project].append(post.key)

    def marked(self, in_project: bool) -> Iterator[PostEntry]:
        return filter(None, map(self._posts.peek, self._marked[in_project]))


def _sort_pairs(posts: dict[int, PostEntry], pairs: dict[int, Entry]) -> None:
    """Enter each pair under its questioned post. Both are given by their ids."""
    for some in batches(pairs):
        texts = defaultdict(list)
        references = Reference.objects.filter(item_id__in=some)
        for item_id, post_id, same_author, text in references.values_list(
            "item_id", "item__post_id", "item__same_author", "post__text"
        ):
            texts[item_id, post_id, same_author].append(text)
        for (item_id, post_id, same_author), of_pair in texts.items():
            post = posts[post_id]
            post.pairs = post.pairs or {}
            post.pairs[references_key(of_pair)] = pairs[item_id]
            pairs[item_id].same_author = same_author
