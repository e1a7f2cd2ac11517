"""What an export says of an author pair, and which posts its rows leave out."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from annotation.importing.pairing import reference_id
from annotation.models import Item, Project, Reference

PAIR_COLUMNS = ("references", "answer", "reference_author")
ANSWERS = {True: "same", False: "different", None: None}


def pair_cells(item_ids: Collection[int]) -> dict[int, dict[str, Any]]:
    texts, authors = defaultdict(list), defaultdict(set)
    references = Reference.objects.filter(item_id__in=item_ids).order_by("position")
    for item_id, text, author in references.values_list("item_id", "post__text", "post__author"):
        texts[item_id].append(text)
        authors[item_id].add(author)
    cells = {}
    pairs = Item.objects.filter(id__in=item_ids).values_list("id", "same_author", "post__author")
    for item_id, same, questioned_author in pairs:
        # An import would read two authors as an answer, which this pair does not have.
        named = len(authors[item_id]) == 1 and (same is not None or not questioned_author)
        author = authors[item_id].pop() if named else ""
        cells[item_id] = dict(zip(PAIR_COLUMNS, (texts[item_id], ANSWERS[same], author or None), strict=True))
    return cells


def carried(project: Project, posts: Sequence[tuple[int, str, str, str]]) -> set[int]:
    """Of posts given as key, id, text and author, those that the pairs' rows hold in full."""
    questioned = Item.objects.published(project).filter(post_id__in=[post[0] for post in posts])
    bare = [key for key, id_, text, author in posts if id_ == reference_id(text, author)]
    referred = Reference.objects.filter(post_id__in=bare, item_id__lte=project.visible_through)
    return {*questioned.values_list("post_id", flat=True), *referred.values_list("post_id", flat=True)}
