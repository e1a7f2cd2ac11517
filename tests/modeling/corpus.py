"""Small invented posts whose label shows in one word."""

from itertools import product

from annotation.deciding.consensus import recount
from annotation.folding import fold
from annotation.models import Item, Post, Source

OPENINGS = ["あの店の店員は", "昨日の試合の監督は", "このスレの主は", "隣の部署の課長は", "新しい先生は"]
ENDINGS = ["だと思う", "だよね", "らしいよ"]
TELLING = {
    "harmful": ["馬鹿", "クズ", "無能"],
    "harmless": ["親切", "素敵", "優秀"],
    "unknown": ["長身", "左利き", "関西出身"],
}


def posts(*labels):
    """45 (text, label) pairs for each label."""
    return [
        (opening + word + ending, label)
        for label in labels or ("harmful", "harmless")
        for opening, word, ending in product(OPENINGS, TELLING[label], ENDINGS)
    ]


def add_posts(project, rows, **fields):
    """Adds (text, label key or None) pairs as imported posts, and returns their items."""
    source = Source.objects.create(project=project, name="posts", finished=True)
    labels = {label.key: label for label in project.labels.all()}
    items = []
    for number, (text, key) in enumerate(rows):
        post = Post.objects.create(
            project=project,
            source=source,
            external_id=f"{source.id}-{number}",
            text=text,
            folded=fold(text),
            **fields,
        )
        origin = Item.Origin.IMPORTED if key else Item.Origin.NONE
        items.append(
            Item.objects.create(
                project=project, post=post, label=labels.get(key), origin=origin, needed=not key
            )
        )
    project.visible_through = items[-1].id
    project.save(update_fields=["visible_through"])
    recount(project)
    return items
