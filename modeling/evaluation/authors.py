"""From posts to each author's texts, within the limits on length and number (the thesis's section 3.2.1)."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from annotation.messages import Message
from modeling.evaluation.cases import Author
from modeling.text.analysis import Text


@dataclass(frozen=True)
class Post:
    id: int
    text: str
    author: str = ""


@dataclass(frozen=True)
class Limits:
    min_length: int = 300
    min_texts: int = 10
    max_texts: int = 20
    join: bool = True
    """Join an author's short posts up to `min_length`, instead of leaving them out."""


@dataclass(frozen=True)
class Corpus:
    authors: list[Author]
    posts: dict[Text, tuple[Post, ...]]
    """What each text was made of."""
    notes: list[Message]


def joined(texts: Iterable[str]) -> Text:
    """The one text that some posts make."""
    return Text("\n".join(texts))


def bare(text: str) -> str:
    """What a text and its copies have in common."""
    return "".join(text.split())


def gather(posts: Iterable[Post], limits: Limits, seed: int) -> Corpus:
    """The result depends on the posts' texts and authors, never on their ids or their order."""
    left: Counter[str] = Counter()
    by_author: dict[str, list[Post]] = defaultdict(list)
    for post in _without_copies(posts, seed, left):
        by_author[post.author].append(post)
    authors, made_of = [], {}
    for _, own in sorted(by_author.items()):
        groups = group_posts(own, limits)
        left["short"] += len(own) - sum(map(len, groups))
        if len(groups) < limits.min_texts:
            left.update(authors=1, few=sum(map(len, groups)))
            continue
        left["many"] += sum(map(len, groups[limits.max_texts :]))
        texts = {joined(post.text for post in group): group for group in groups[: limits.max_texts]}
        left["joined"] += sum(len(group) for group in texts.values() if len(group) > 1)
        authors.append(tuple(texts))
        made_of.update(texts)
    return Corpus(authors, made_of, _notes(len(authors), len(made_of), left, limits))


def group_posts(posts: Iterable[Post], limits: Limits) -> list[tuple[Post, ...]]:
    """One author's posts as texts that are long enough. What is left over belongs to none."""
    groups: list[tuple[Post, ...]] = []
    short: list[Post] = []
    length = 0
    for post in posts:
        if len(post.text) >= limits.min_length:
            groups.append((post,))
        elif limits.join:
            short.append(post)
            length += len(post.text)
            if length >= limits.min_length:
                groups.append(tuple(short))
                short, length = [], 0
    return groups


def _without_copies(posts: Iterable[Post], seed: int, left: Counter[str]) -> list[Post]:
    """Shuffled. An author's repeated text counts once, and one that several authors posted is nobody's."""
    copies: dict[bytes, list[Post]] = defaultdict(list)
    for post in posts:
        if post.author:
            content = f"{seed} {bare(post.text)}".encode(errors="replace")
            copies[hashlib.sha256(content).digest()].append(post)
        else:
            left["anonymous"] += 1
    kept = [
        min(equal, key=lambda post: post.text)
        for _, equal in sorted(copies.items())
        if len({post.author for post in equal}) == 1
    ]
    left["copies"] = sum(map(len, copies.values())) - len(kept)
    return kept


def _notes(authors: int, texts: int, left: Counter[str], limits: Limits) -> list[Message]:
    notes = {
        "joined": Message(
            "Short posts joined into texts of at least %(length)s characters: %(posts)s.",
            {"posts": left["joined"], "length": limits.min_length},
        ),
        "anonymous": Message("Posts left out for having no author: %(posts)s.", {"posts": left["anonymous"]}),
        "copies": Message("Posts left out as copies of another: %(posts)s.", {"posts": left["copies"]}),
        "short": Message(
            "Posts left out for not reaching %(length)s characters: %(posts)s.",
            {"posts": left["short"], "length": limits.min_length},
        ),
        "authors": Message(
            "Authors left out for having fewer than %(texts)s texts: %(authors)s, with %(posts)s more posts.",
            {"authors": left["authors"], "posts": left["few"], "texts": limits.min_texts},
        ),
        "many": Message(
            "Posts left out because their author already had %(texts)s texts: %(posts)s.",
            {"posts": left["many"], "texts": limits.max_texts},
        ),
    }
    used = Message(
        "The cases come from %(texts)s texts by %(authors)s authors. No author is on two sides of a split.",
        {"texts": texts, "authors": authors},
    )
    return [used, *(note for reason, note in notes.items() if left[reason])]
