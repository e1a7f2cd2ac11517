"""Which items a post makes. In every task so far, one: the whole post."""

from collections.abc import Callable, Sequence

from annotation.importing.inserting import insert
from annotation.importing.planning import NewPosts
from annotation.models import Item, Project


def add_items(
    project: Project, post_ids: Sequence[int], new: NewPosts, label_id: Callable[[str], int]
) -> None:
    """Tell each entry the item that its row's labels belong to."""
    unlabelled = (None, Item.Origin.NONE.value, project.annotations_per_item)
    imported = Item.Origin.IMPORTED.value
    rows = [
        (post_id, label_id(entry.label), imported, 0) if entry.label else (post_id, *unlabelled)
        for post_id, (_, entry) in zip(post_ids, new, strict=True)
    ]
    fields = ["post_id", "label_id", "origin", "needed"]
    item_ids = insert(Item, fields, rows, project=project, kind=Item.Kind.POST.value)
    for item_id, (_, entry) in zip(item_ids, new, strict=True):
        entry.item_id = item_id
