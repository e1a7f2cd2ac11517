"""Everything in a project that holds a post's text, found without changing anything."""

import hashlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from annotation.erasing.bans import Bans, bare
from annotation.erasing.quotations import DISTINCTIVE, Quotations
from annotation.erasing.steps import readers_of
from annotation.formats.cells import batches
from annotation.importing.authors import names_nobody
from annotation.importing.removal import given_answers
from annotation.messages import Refusal
from annotation.models import Item, Post, Project, Reference

BATCH = 5000
# A shorter text is kept out only under its own id: somebody else will write it one day.
TELLING = 8


@dataclass(frozen=True)
class Request:
    """A post's imported id, with its thread if the id is not enough; or a poster's name."""

    post: str = ""
    thread: str = ""
    author: str = ""
    # Leave other posts that repeat or quote the text as they are.
    keep_copies: bool = False


class Found(NamedTuple):
    id: int
    external_id: str
    text: str
    folded: str
    thread: str
    title: str
    number: int | None
    author: str
    extra: dict[str, Any] | None


@dataclass
class Traces:
    project: Project
    request: Request
    began: datetime
    quotations: Quotations
    bans: Bans
    # These two go whole.
    posts: list[Found]
    copies: list[Found] = field(default_factory=list)
    # These stay, with the quotation in their text or another column masked.
    quoting: list[Found] = field(default_factory=list)
    # These stay, and lose their title.
    titled: list[Found] = field(default_factory=list)
    # The `bare` texts that posts which stay have too.
    shared: set[str] = field(default_factory=set)

    @property
    def gone(self) -> list[Found]:
        return self.posts + self.copies

    @property
    def post_ids(self) -> set[int]:
        """Of the posts from which a model may have learnt the text."""
        return {post.id for post in (*self.gone, *self.quoting)}

    @cached_property
    def runs(self) -> list[int]:
        """The numbers of those that read the text."""
        return readers_of(self.project, self.post_ids)

    @property
    def titles(self) -> int:
        return len({post.title for post in self.titled})

    @property
    def seal(self) -> str:
        """Changes if other posts would be touched, so that nothing goes that a preview did not show."""
        return hashlib.sha256(str(sorted(self.post_ids)).encode()).hexdigest()[:16]

    def item_ids(self) -> set[int]:
        """A pair goes whole, and never stays with fewer references."""
        found: set[int] = set()
        for ids in batches(post.id for post in self.gone):
            found.update(Item.objects.filter(post_id__in=ids).values_list("id", flat=True))
            found.update(Reference.objects.filter(post_id__in=ids).values_list("item_id", flat=True))
        return found

    def counts(self) -> dict[str, int]:
        items = self.item_ids()
        return {
            "posts": len(self.posts),
            "copies": len(self.copies),
            "quotations": len(self.quoting),
            "titles": self.titles,
            "items": len(items),
            "labels": sum(
                Item.objects.filter(id__in=ids).exclude(label=None).count() for ids in batches(items)
            ),
            "annotations": sum(
                given_answers(Item.objects.filter(id__in=ids)).count() for ids in batches(items)
            ),
        }

    def digests(self) -> Iterator[str]:
        bans = self.bans
        if self.request.author:
            yield bans.of_author(self.request.author)
        for post in self.gone:
            yield bans.of_post(post.external_id, post.text)
            if len(bare(post.text)) >= TELLING and bare(post.text) not in self.shared:
                yield bans.of_text(post.text)
        for post in self.quoting:
            if self.quotations.masked(post.text) != post.text:
                yield bans.of_text(post.text)
            cells = (post.extra or {}).values()
            yield from (bans.of_cell(cell) for cell in cells if self.quotations.masked(cell) != cell)
        yield from map(bans.of_cell, {post.title for post in self.titled})


def find_traces(
    project: Project, request: Request, report: Callable[[float], None] = lambda _: None
) -> Traces:
    began, posts = timezone.now(), asked_for(project, request)
    quotations = Quotations(post.text for post in posts)
    traces = Traces(project, request, began, quotations, Bans(project), posts)
    own, texts = {post.id for post in posts}, {bare(post.text) for post in posts}
    # Whether each title repeats an erased text.
    titles = {post.title: True for post in posts if _repeats(post.title, post.text)}
    for post in _every_post(project, report):
        if post.id in own:
            continue
        text = "".join(post.folded.split())
        if text in texts:
            if len(text) >= DISTINCTIVE and not request.keep_copies:
                traces.copies.append(post)
                continue
            traces.shared.add(text)
        if not request.keep_copies and (
            quotations.masked(post.text) != post.text
            or (post.extra and quotations.masked(post.extra) != post.extra)
        ):
            traces.quoting.append(post)
        if post.title not in titles:
            titles[post.title] = quotations.masked(post.title) != post.title
        if titles[post.title]:
            traces.titled.append(post)
    return traces


def _repeats(title: str, text: str) -> bool:
    """Boards cut a long first post short to make the title."""
    start = bare(title).rstrip(".")
    return bool(start) and (bare(title) == bare(text) or (len(start) >= TELLING and start in bare(text)))


def asked_for(project: Project, request: Request, limit: int | None = None) -> list[Found]:
    posts = Post.objects.filter(project=project, source__finished=True)
    if bool(request.post) == bool(request.author):
        raise Refusal("Give either a post's id or a poster's name.")
    if request.author:
        if names_nobody(request.author):
            raise Refusal("Many people post under that name. Erase their posts one by one, by id.")
        if found := _rows(posts.filter(author=request.author).exclude(author="").order_by("id")[:limit]):
            return found
        raise Refusal("No post in this project has that author. The name must match exactly.")
    posts = posts.filter(external_id=request.post)
    found = _rows(posts.filter(thread=request.thread) if request.thread else posts)
    if not found:
        raise Refusal("No post in this project has that id.")
    _require_one_thread({post.thread for post in found})
    return found


def _require_one_thread(threads: Collection[str]) -> None:
    if len(threads) > 1:
        raise Refusal(
            "Posts in several threads have that id. Name one of them: %(threads)s.",
            threads=", ".join(sorted(threads)[:10]),
        )


def _every_post(project: Project, report: Callable[[float], None]) -> Iterator[Found]:
    total, done = project.posts.count(), 0
    # Going by source keeps the database on an index that is in the order of ids.
    for source in list(project.sources.all()):
        last = 0
        while batch := _rows(source.posts.filter(id__gt=last).order_by("id")[:BATCH]):
            report(min(done / total, 1))
            yield from batch
            last, done = batch[-1].id, done + len(batch)


def _rows(posts: QuerySet[Post]) -> list[Found]:
    return list(map(Found._make, posts.values_list(*Found._fields)))
