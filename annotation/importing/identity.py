"""Which post a row is: one of the project's, one from an earlier row, or a new one.

A post is its thread and its id. Posts are remembered by 64-bit hashes, so that no text stays in memory.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import F

from annotation.formats.cells import batches
from annotation.formats.records import Record, one_line_end
from annotation.formats.sentences import Span
from annotation.importing.values import POST_COLUMNS, Digests, digests
from annotation.models import Annotation, Item, Post, Project, Reference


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


def references_key(texts: Iterable[str]) -> int:
    return hash(frozenset(map(one_line_end, texts)))


class Index:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._has_posts = project.sources.filter(finished=True).exists()
        self._looked_up: set[str] = set()
        self._entries: dict[int, PostEntry] = {}
        self._in_any_thread: dict[int, PostEntry] = {}
        self._taken: set[int] = set()
        # The thread in which a post that has none turned up.
        self._placed: dict[PostEntry, str] = {}

    def look_up(self, records: Iterable[Record]) -> None:
        """Fetch the project's posts that share an id with these records."""
        if not self._has_posts:
            return
        ids = {record.id for record in records} - self._looked_up
        self._looked_up |= ids
        rows = Post.objects.filter(project=self._project, external_id__in=ids, source__finished=True)
        posts = {}
        for post_id, id_, text, extra, *values in rows.values_list(
            "id", "external_id", "text", "extra", *POST_COLUMNS
        ).iterator():
            post = PostEntry(len(text), digests(values, extra), post_id, in_project=True)
            posts[post_id] = self.add(values[0], id_, text, post)
        items = Item.objects.exclude(id__gt=F("project__visible_through")).values_list(
            "id", "post_id", "start", "end", "label__key", "detail", "origin"
        )
        found = {}
        for some in batches(posts, 5000):
            for item_id, post_id, start, end, label, detail, origin in items.filter(post_id__in=some):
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
        for some in batches(found, 5000):
            for item_id, name, label, skipped, flagged, note, detail in answers.filter(item_id__in=some):
                entry = found[item_id]
                entry.answers = entry.answers or {}
                entry.answers[name] = Answer(label or "", skipped, flagged, note, detail)

    def find(self, record: Record) -> PostEntry | None:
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

    def add(self, thread: str, id_: str, text: str, entry: PostEntry) -> PostEntry:
        text = one_line_end(text)
        self._entries[hash((thread, id_, text))] = entry
        self._taken.add(hash((thread, id_)))
        if thread:
            self._in_any_thread.setdefault(hash((id_, text)), entry)
        return entry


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
