"""The posts that an item is shown with: those it replies to, or a pair's references."""

import re
from collections import defaultdict
from collections.abc import Collection

from annotation.models import Item, Post, Reference
from annotation.statements import among, fetch

MAX_REPLIED_TO = 5
# Matched in folded text, where full-width marks and digits are already plain.
ANCHOR = re.compile(
    r"(?:>>|≫)([0-9]{1,9}(?:[-~〜ー][0-9]{1,9})?(?:[,、][0-9]{1,9}(?:[-~〜ー][0-9]{1,9})?){0,20})"
)


def attach_posts(items: Collection[Item]) -> list[Post]:
    """Give the items their posts, in one query."""
    posts = {post.id: post for post in fetch(Post, *among("WHERE id IN ({})", {i.post_id for i in items}))}
    for item in items:
        item.post = posts[item.post_id]
    return list(posts.values())


def anchors(folded: str) -> list[int]:
    """The first few numbers named by `>>12`, `>>3-5` and `>>1,4`."""
    numbers: dict[int, None] = {}
    for match in ANCHOR.finditer(folded):
        for part in re.split("[,、]", match[1]):
            ends = [int(end) for end in re.findall("[0-9]+", part)]
            numbers.update(dict.fromkeys(range(min(ends), max(ends) + 1)[:MAX_REPLIED_TO]))
        if len(numbers) >= MAX_REPLIED_TO:
            break
    return list(numbers)[:MAX_REPLIED_TO]


def replied_to(posts: Collection[Post]) -> dict[int, list[Post]]:
    """By post id, for posts of one project; one query a thread that has replies."""
    named = {post.id: anchors(post.folded) for post in posts if post.number is not None}
    wanted: dict[tuple[int, str], set[int]] = defaultdict(set)
    for post in posts:
        wanted[post.project_id, post.thread].update(named.get(post.id, ()))
    found = defaultdict(list)
    for (project_id, thread), numbers in wanted.items():
        if numbers:
            numbered = "WHERE project_id = %s AND thread = %s AND number IS NOT NULL AND number IN ({})"
            for target in fetch(Post, *among(numbered, numbers, project_id, thread)):
                found[thread, target.number].append(target)
    return {
        post.id: [
            target
            for number in named.get(post.id, ())
            for target in found[post.thread, number]
            # Without a thread column, only its own file says which conversation a number belongs to.
            if number != post.number and (post.thread or target.source_id == post.source_id)
        ][:MAX_REPLIED_TO]
        for post in posts
    }


def reference_texts(item_ids: Collection[int]) -> defaultdict[int, list[str]]:
    texts: defaultdict[int, list[str]] = defaultdict(list)
    if not item_ids:
        return texts
    for item_id, text in Reference.objects.filter(item_id__in=item_ids).values_list("item_id", "post__text"):
        texts[item_id].append(text)
    return texts
