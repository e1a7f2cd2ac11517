"""Finds the items that would look exactly alike on the labelling screen."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple

from django.db import connection

from annotation.formats.cells import batches
from annotation.labelling.context import reference_texts, replied_to
from annotation.models import Item, Post, Project
from annotation.statements import rows_for

BATCH = 5000
# The ids of each group of items that look alike. Replies and references are compared later. One pass, since
# PostgreSQL, which takes a new project for an empty one, would nest the loops of a second.
ALIKE = """
    SELECT {joined}(CAST(item.id AS text), ' ')
    FROM annotation_item item JOIN annotation_post post ON post.id = item.post_id WHERE item.project_id = %s
    GROUP BY post.text, post.title, item.start, item."end" HAVING count(*) > 1 AND max(item.id) > %s
    ORDER BY min(item.id)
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


def new_originals(project: Project) -> Iterator[dict[int, int]]:
    """The original of each item of the unfinished import that has one, some at a time. It needs no lock."""
    hidden = Item.objects.filter(project=project, id__gt=project.visible_through)
    if not hidden.filter(needed__gt=0, annotations=None).exists():
        return
    # Read to the end, since the caller writes in between.
    ids, ends = array("q"), [0]
    alike = ALIKE.format(joined="group_concat" if connection.vendor == "sqlite" else "string_agg")
    with connection.chunked_cursor() as cursor:
        cursor.execute(alike, [project.id, project.visible_through])
        for (group,) in cursor:
            if len(ids) - ends[-1] >= BATCH:
                ends.append(len(ids))
            ids.extend(map(int, group.split()))
    for start, end in pairwise([*ends, len(ids)]):
        yield _originals(project, ids[start:end], lambda item_id: item_id > project.visible_through)


def find_originals(project: Project, item_ids: Collection[int]) -> dict[int, int]:
    """Among these items alone."""
    return _originals(project, item_ids, lambda _: True)


def _originals(
    project: Project, item_ids: Iterable[int], may_follow: Callable[[int], bool]
) -> dict[int, int]:
    # There the label is the author, and two people can write the same words.
    if project.task == "attribution":
        return {}
    exact = defaultdict(list)
    for batch in batches(sorted(item_ids), BATCH):
        for look, twin in _twins(project, batch):
            exact[look].append(twin)
    found = {}
    for twins in exact.values():
        labelled = [twin for twin in twins if twin.label]
        # Where the same text has been given different labels, none of them is passed on.
        leaders = labelled if len({twin.label for twin in labelled}) == 1 else []
        leaders = leaders or sorted((t for t in twins if not t.label), key=lambda t: not t.answered)
        for twin in twins:
            if may_follow(twin.item_id) and not (twin.label or twin.answered) and twin != leaders[0]:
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
