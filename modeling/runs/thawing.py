"""Frozen rows with their texts. A row whose post has since been removed is left out."""

from collections.abc import Iterable, Iterator

from annotation.formats.cells import batches
from annotation.models import Post, Project
from modeling.evaluation.splits import Example
from modeling.runs.frozen import Frozen, Place
from modeling.text.analysis import Text

POSTS_A_BATCH = 500


def post_texts(project: Project, ids: Iterable[int]) -> dict[int, str]:
    # Filtering by project too would tempt SQLite to walk the project's index for every batch.
    posts = Post.objects.values_list("id", "project_id", "text")
    return {
        post: text
        for some in batches(ids, POSTS_A_BATCH)
        for post, project_id, text in posts.filter(id__in=some)
        if project_id == project.id
    }


def thaw(project: Project, places: Iterable[Place], size: int = POSTS_A_BATCH) -> Iterator[dict[int, Text]]:
    """Batches of texts, by item id."""
    for batch in batches(places, size):
        posts = post_texts(project, {place.post for place in batch})
        yield {place.item: _text(posts[place.post], place) for place in batch if place.post in posts}


def examples_of(project: Project, frozen: Frozen) -> list[Example]:
    found = thaw(project, (row.place for row in frozen.labelled))
    texts = {item: text for batch in found for item, text in batch.items()}
    return [
        Example(place.item, texts[place.item], key, place.post, _thread_name(thread), test, testable, kind)
        for place, key, thread, test, testable, kind in frozen.labelled
        if place.item in texts
    ]


def unlabelled_texts(project: Project, frozen: Frozen) -> list[Text]:
    texts = (text for batch in thaw(project, frozen.unlabelled or ()) for text in batch.values())
    return sorted(texts, key=lambda text: text.original)


def _thread_name(rank: int) -> str:
    """Padded, so that the threads sort as their real names did."""
    return f"{rank:010}" if rank else ""


def _text(post: str, at: Place) -> Text:
    return Text(
        post[at.start : at.end], post[at.before_start : at.before_end], post[at.after_start : at.after_end]
    )
