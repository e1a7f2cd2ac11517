"""Finds the items that would look exactly alike on the labelling screen."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from hashlib import blake2b
from typing import Any, NamedTuple

from django.db import connection

from annotation.formats.cells import batches
from annotation.labelling.context import reference_texts, replied_to
from annotation.models import Item, Post, Project
from annotation.statements import rows_for

BATCH = 5000
LOOKS = """
    SELECT item.id, post.text, post.title, item.start, item."end"
    FROM annotation_item item JOIN annotation_post post ON post.id = item.post_id
"""
CANDIDATES = """
    SELECT item.id, item.post_id, post.text, post.title, item.start, item."end", item.origin, item.label_id,
      item.detail, post.number IS NOT NULL AND (post.folded LIKE '%%>>%%' OR post.folded LIKE '%%≫%%'),
      EXISTS (SELECT 1 FROM annotation_annotation WHERE item_id = item.id)
    FROM annotation_item item JOIN annotation_post post ON post.id = item.post_id
    WHERE item.id IN ({}) AND NOT EXISTS (SELECT 1 FROM annotation_copy WHERE item_id = item.id)
    ORDER BY item.id
"""


class Twin(NamedTuple):
    item_id: int
    # The final label and its kind, unless a word list gave them.
    label: tuple[int, str] | None
    answered: bool


def new_originals(project: Project) -> dict[int, int]:
    """The original of each item of the unfinished import that has one. It needs no lock."""
    hidden = Item.objects.filter(project=project, id__gt=project.visible_through)
    if not hidden.filter(needed__gt=0, annotations=None).exists():
        return {}
    groups = [ids for ids in _alike(_every_look(project)) if max(ids) > project.visible_through]
    free = {item_id for ids in groups for item_id in ids if item_id > project.visible_through}
    return _originals(project, groups, free)


def find_originals(project: Project, item_ids: Collection[int]) -> dict[int, int]:
    """Among these items alone."""
    looks = (rows_for(LOOKS + "WHERE item.id IN ({})", batch) for batch in batches(item_ids, BATCH))
    return _originals(project, _alike(looks), set(item_ids))


def _every_look(project: Project) -> Iterator[list[Any]]:
    # In pages, since PostgreSQL's client would hold a whole answer in memory.
    last = 0
    with connection.cursor() as cursor:
        while True:
            page = "WHERE item.project_id = %s AND item.id > %s ORDER BY item.id LIMIT %s"
            cursor.execute(LOOKS + page, [project.id, last, BATCH])
            if not (rows := cursor.fetchall()):
                return
            last = rows[-1][0]
            yield rows


def _alike(pages: Iterator[list[Any]]) -> list[list[int]]:
    """A quick first pass, which may put too many together."""
    first: dict[int, int] = {}
    later = defaultdict(list)
    for rows in pages:
        for row in rows:
            if (earlier := first.setdefault(hash(row[1:]), row[0])) != row[0]:
                later[earlier].append(row[0])
    return [[earlier, *others] for earlier, others in later.items()]


def _originals(project: Project, groups: list[list[int]], free: set[int]) -> dict[int, int]:
    # There the label is the author, and two people can write the same words.
    if project.task == "attribution":
        return {}
    exact = defaultdict(list)
    for batch in batches(sorted(item_id for ids in groups for item_id in ids), BATCH):
        for look, twin in _twins(project, batch):
            exact[look].append(twin)
    found = {}
    for twins in exact.values():
        labelled = [twin for twin in twins if twin.label]
        # Where the same text has been given different labels, none of them is passed on.
        leaders = labelled if len({twin.label for twin in labelled}) == 1 else []
        leaders = leaders or sorted((t for t in twins if not t.label), key=lambda t: not t.answered)
        for twin in twins:
            if twin.item_id in free and not (twin.label or twin.answered) and twin != leaders[0]:
                found[twin.item_id] = leaders[0].item_id
    return found


def _twins(project: Project, item_ids: list[int]) -> Iterator[tuple[bytes, Twin]]:
    rows = rows_for(CANDIDATES, item_ids)
    references = reference_texts(item_ids if project.item_kind == Item.Kind.PAIR else [])
    replies = replied_to(list(Post.objects.filter(id__in={row[1] for row in rows if row[9]})))
    for item_id, post_id, *look, origin, label_id, detail, _, answered in rows:
        context = [post.text for post in replies.get(post_id, ())], references.get(item_id)
        own = label_id and origin in (Item.Origin.CONSENSUS, Item.Origin.IMPORTED, Item.Origin.RULING)
        digest = blake2b(repr((look, context)).encode(), digest_size=16).digest()
        yield digest, Twin(item_id, (label_id, detail) if own else None, bool(answered))
