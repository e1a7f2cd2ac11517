"""Which items a post makes, and which of them a row speaks of."""

from dataclasses import dataclass, field

from annotation.formats.records import Record
from annotation.formats.sentences import Span, sentence_spans
from annotation.importing.identity import Entry, PostEntry
from annotation.importing.summary import Summary
from annotation.messages import Refusal


@dataclass
class Batch:
    """What some rows add to the project."""

    posts: list[tuple[Record, PostEntry]] = field(default_factory=list)
    items: dict[Entry, tuple[PostEntry, Span | None]] = field(default_factory=dict)
    # The ids of sentences from earlier batches that these rows cut otherwise.
    dropped: list[int] = field(default_factory=list)
    # The reference posts of the items that are pairs.
    references: dict[Entry, list[PostEntry]] = field(default_factory=dict)


def post_item(post: PostEntry, batch: Batch) -> Entry:
    return post.items.get(None) or _add(post, None, batch)


class Sentences:
    def __init__(self, summary: Summary) -> None:
        self._summary = summary

    def item_for(self, record: Record, post: PostEntry, judged: bool, batch: Batch) -> Entry | None:
        """None for a row that only brings a post. Refuses a row that fits none of the post's items."""
        if not (record.span or judged):
            if not (post.in_project or post.met):
                self._cut(post, record.text, batch)
            return None
        if post.cut_here:
            self._uncut(post, batch)
        start, end = span = record.span or (0, post.length)
        # With other line ends than the stored post's, the same offsets mean other text.
        if not record.span or len(record.text) == post.length:
            if span in post.items:
                return post.items[span]
            if not any(other and other[0] < end and start < other[1] for other in post.items):
                self._summary.sentences += 1
                return _add(post, span, batch)
        if record.span:
            raise Refusal("The project cuts this post at other places, so the row was not applied.")
        if len(post.items) == 1 and len(sentence_spans(record.text)) == 1:
            return next(iter(post.items.values()))
        raise Refusal("The post is already cut into sentences, so a label for all of it was not applied.")

    def _cut(self, post: PostEntry, text: str, batch: Batch) -> None:
        for span in sentence_spans(text):
            _add(post, span, batch)
        post.cut_here = True
        self._summary.sentences += len(post.items)
        self._summary.without_sentences += not post.items

    def _uncut(self, post: PostEntry, batch: Batch) -> None:
        self._summary.sentences -= len(post.items)
        self._summary.without_sentences -= not post.items
        for entry in post.items.values():
            if entry.item_id:
                batch.dropped.append(entry.item_id)
            batch.items.pop(entry, None)
        post.items, post.cut_here = {}, False


def _add(post: PostEntry, span: Span | None, batch: Batch) -> Entry:
    entry = post.items[span] = Entry()
    batch.items[entry] = post, span
    return entry
