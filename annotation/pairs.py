"""Drawing author pairs from a project's posts.

Both kinds of pair are taken from one sample in one way, so that only their texts tell them apart.
"""

import hashlib
import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from random import Random
from typing import NamedTuple

from django.db.models import Count, QuerySet
from django.db.models.functions import Length

from annotation.deciding.consensus import asked_for, recount
from annotation.importing.inserting import insert, insert_references
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Item, Post, Project, Reference

MAX_PAIRS = 10_000
MAX_REFERENCES = 20
# However few pairs are asked for, they come from a sample of this many authors where there are as many.
LEAST_AUTHORS = 100
# The first tries accept only a post that no pair questions yet.
CHOOSY_TRIES = 20
TRIES = 5000


@dataclass(frozen=True)
class Draw:
    count: int = 100
    same_share: float = 0.5
    references: int = 3
    min_length: int = 20
    seed: int = 0

    @property
    def same(self) -> int:
        return round(self.count * self.same_share)


class Text(NamedTuple):
    digest: int
    post_id: int


class Pair(NamedTuple):
    questioned: Text
    references: Sequence[Text]
    same_author: bool


def pool(project: Project) -> QuerySet[Post]:
    return project.posts.filter(source__finished=True).exclude(author="")


def draw_pairs(project: Project, draw: Draw) -> list[int]:
    """Add the pairs to the queue, all or none, and return their items."""
    if project.item_kind != Item.Kind.PAIR:
        raise Refusal("Pairs can be drawn only in a project of author pairs.")
    before = _settled_state(project)
    # Drawing again with the same seed must reach other posts of a large pool.
    random = Random(f"{draw.seed} {project.item_count}")
    pairs = list(_pairs(_sample(project, draw, random), _existing(project), draw, random))
    with locked(project):
        if _settled_state(project) != before:
            raise Refusal("The project's posts or pairs changed meanwhile. Draw again.")
        item_ids = insert(
            Item,
            ["post_id", "same_author", "needed"],
            [
                (pair.questioned.post_id, pair.same_author, asked_for(project, pair.questioned.post_id))
                for pair in pairs
            ],
            project=project,
            kind=Item.Kind.PAIR,
        )
        insert_references(item_ids, ([text.post_id for text in pair.references] for pair in pairs))
        project.visible_through = item_ids[-1]
        project.save(update_fields=["visible_through"])
        recount(project)
    return item_ids


def _settled_state(project: Project) -> tuple[int, set[int]]:
    # Publishing the new items would publish an unfinished import's too.
    if project.importing or project.sources.filter(finished=False).exists():
        raise Refusal("Wait for the import to finish, then draw the pairs.")
    project.refresh_from_db(
        fields=["visible_through", "item_count", "annotations_per_item", "overlap_percent"]
    )
    return project.visible_through, set(project.sources.values_list("id", flat=True))


def _digest(folded: str) -> int:
    """Equal for copies that differ only in width, letter case or white space."""
    return int.from_bytes(hashlib.blake2b("".join(folded.split()).encode(), digest_size=8).digest(), "big")


def _sample(project: Project, draw: Draw, random: Random) -> list[list[Text]]:
    """Random texts of random authors. Its size follows the number of pairs, and not the pool's."""
    if not pool(project).exists():
        raise Refusal("No post has an author. Import posts with an author column first.")
    enough = draw.references + 1
    posts = pool(project).alias(length=Length("text")).filter(length__gte=draw.min_length)
    able = posts.values("author").annotate(texts=Count("folded", distinct=True)).filter(texts__gte=enough)
    names = able.order_by("author").values_list("author", flat=True).iterator()
    chosen = heapq.nsmallest(max(draw.count, LEAST_AUTHORS), names, key=lambda _: random.random())
    each = 2 * enough * math.ceil(draw.count / max(len(chosen), 1))
    kept: dict[str, dict[int, int]] = {name: {} for name in chosen}
    salt = random.getrandbits(64)

    def lowest(texts: dict[int, int]) -> list[tuple[int, int]]:
        return heapq.nsmallest(each, texts.items(), key=lambda text: text[0] ^ salt)

    for post_id, author, folded in posts.values_list("id", "author", "folded").iterator() if kept else ():
        if (texts := kept.get(author)) is not None:
            digest = _digest(folded)
            texts[digest] = min(post_id, texts.get(digest, post_id))
            if len(texts) > 2 * each:
                kept[author] = dict(lowest(texts))
    authors = [[Text(*text) for text in lowest(texts)] for texts in kept.values() if len(texts) >= enough]
    needed = 1 if draw.same == draw.count else 2
    if len(authors) < needed:
        raise Refusal(
            "Authors with %(posts)s different posts of at least %(length)s characters: %(found)s, "
            "and drawing needs %(needed)s. Ask for fewer reference posts or a lower minimum length.",
            posts=enough,
            length=draw.min_length,
            found=len(authors),
            needed=needed,
        )
    return authors


def _key(questioned: int, references: Iterable[int]) -> int:
    """Two posts are one pair whichever of them is questioned."""
    return hash(frozenset([frozenset([questioned]), frozenset(references)]))


def _existing(project: Project) -> dict[int, int]:
    """Each pair's questioned text, by the pair's key."""
    references = Reference.objects.filter(item__project=project).order_by("item_id")
    rows = references.values_list("item_id", "item__post__folded", "post__folded").iterator()
    found = {}
    for (_, folded), group in groupby(rows, itemgetter(0, 1)):
        questioned = _digest(folded)
        found[_key(questioned, (_digest(row[2]) for row in group))] = questioned
    return found


def _pairs(authors: list[list[Text]], existing: dict[int, int], draw: Draw, random: Random) -> Iterator[Pair]:
    answers = [n < draw.same for n in range(draw.count)]
    random.shuffle(answers)
    asked = set(existing.values())
    for done, same in enumerate(answers):
        for attempt in range(TRIES):
            writer, known = [random.choice(authors)] * 2 if same else random.sample(authors, 2)
            questioned = random.choice(writer)
            if attempt < CHOOSY_TRIES and questioned.digest in asked:
                continue
            offered = random.sample(known, draw.references + 1)
            references = [text for text in offered if text.digest != questioned.digest][: draw.references]
            key = _key(questioned.digest, (text.digest for text in references))
            if key not in existing:
                break
        else:
            raise Refusal(
                "The posts ran out after %(count)s new pairs, so none were added. "
                "Ask for fewer pairs, or import more posts.",
                count=done,
            )
        existing[key] = questioned.digest
        asked.add(questioned.digest)
        yield Pair(questioned, references, same)
