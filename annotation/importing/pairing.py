"""Which pair a row is, and which posts its references are. Equal reference texts are one post."""

import hashlib

from annotation.formats.records import Record, one_line_end
from annotation.importing.authors import names_nobody
from annotation.importing.identity import Entry, PostEntry, references_key
from annotation.importing.items import Batch
from annotation.importing.summary import Summary
from annotation.messages import Refusal
from annotation.models import Post, Project

REFERENCE_PREFIX = "reference-"


def reference_id(text: str, author: str) -> str:
    """The id of a post that came only as a reference, with no row of its own."""
    content = f"{author}\0{one_line_end(text)}".encode()
    return REFERENCE_PREFIX + hashlib.blake2b(content, digest_size=8).hexdigest()


class Pairs:
    def __init__(self, project: Project, summary: Summary) -> None:
        # Posts made for a reference, and the post with more to it that a later row brought for that text.
        self.superseded: dict[PostEntry, PostEntry] = {}
        # Pairs that got their known answer after they were written.
        self.answered: list[Entry] = []
        self._summary = summary
        self._unread: Project | None = project
        # By the hash of a text and its author. Under no author stands any post with the text.
        self._posts: dict[int, PostEntry] = {}
        # The posts that this import made for references, with their authors.
        self._bare: dict[PostEntry, str] = {}

    def meet(self, text: str, author: str, post: PostEntry) -> None:
        """Offer a new post to the references of earlier and later rows."""
        text = one_line_end(text)
        for name in {author, ""}:
            held = self._posts.setdefault(hash((text, name)), post)
            if held is not post and self._bare.get(held) in (author, ""):
                self.superseded.setdefault(held, post)

    def standing(self, post: PostEntry) -> PostEntry:
        while post in self.superseded:
            post = self.superseded[post]
        return post

    def item_for(self, record: Record, post: PostEntry, batch: Batch) -> Entry:
        post.pairs = post.pairs or {}
        key = references_key(record.references)
        if key not in post.pairs:
            entry = post.pairs[key] = Entry()
            batch.items[entry] = post, None
            author = _reference_author(record)
            batch.references[entry] = [self._post(text, author, batch) for text in record.references]
            self._summary.pairs += 1
        return post.pairs[key]

    def take_answer(self, record: Record, entry: Entry) -> None:
        """The answer column outranks the authors, since an account is not always one person."""
        answer, author = record.answer, _reference_author(record)
        if answer is None and record.author and author:
            answer = record.author == author
        if answer is None or answer == entry.same_author:
            return
        if entry.same_author is not None:
            raise Refusal("The pair keeps its own known answer, which is the opposite.")
        entry.same_author = answer
        self._summary.filled += entry.in_project
        if entry.item_id:
            self.answered.append(entry)

    def _post(self, text: str, author: str, batch: Batch) -> PostEntry:
        self._read_project()
        if post := self._posts.get(hash((one_line_end(text), author))):
            return post
        post = PostEntry(len(text), None)
        batch.posts.append((Record(0, "", text, reference_id(text, author), {}, author=author), post))
        self._bare[post] = author
        self.meet(text, author, post)
        return post

    def _read_project(self) -> None:
        """No index finds a post by its text, so all are read, once and only if a new pair needs them."""
        if self._unread:
            posts = Post.objects.filter(project=self._unread, source__finished=True)
            for post_id, text, author in posts.values_list("id", "text", "author").iterator():
                self.meet(text, author, PostEntry(len(text), None, post_id, in_project=True))
            self._unread = None


def _reference_author(record: Record) -> str:
    return "" if names_nobody(record.reference_author) else record.reference_author
