"""Drawing a test set at random, and counting what it holds."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, QuerySet

from annotation.formats.cells import batches
from annotation.messages import Refusal
from annotation.models import Item, Label, LockedUnit, Post, Project, Reference
from modeling.runs.labelled import TEST_SPLIT

POSTS_A_BATCH = 900
# Each becomes a `LockedUnit`: kind, name, thread and post key.
Unit = tuple[str, str, str, int | None]


@dataclass(frozen=True)
class Sample:
    units: list[Unit]
    singles: set[int]
    """The ids of the posts that are locked on their own."""
    sizes: dict[str, int]
    """The project's `group_sizes`."""

    @property
    def groups(self) -> set[str]:
        return {name for kind, name, *_ in self.units if kind != LockedUnit.Kind.POST}


@dataclass(frozen=True)
class Counts:
    """The items of one label, or with `label` None the unlabelled."""

    label: Label | None
    locked: int
    marked: int
    """Not locked, and tested on all the same: they came marked `test`."""
    training: int
    neither: int
    """Pairs that are partly locked, and locked items with a rule's label."""


@dataclass(frozen=True)
class Tally:
    threads: int
    authors: int
    single_posts: int
    posts: int
    all_posts: int
    labels: list[Counts]

    @property
    def has_marked(self) -> bool:
        return any(each.marked for each in self.labels)

    @property
    def has_neither(self) -> bool:
        return any(each.neither for each in self.labels)


def visible_posts(project: Project) -> QuerySet[Post]:
    return project.posts.filter(source__finished=True)


def grouped_by(project: Project) -> LockedUnit.Kind:
    """Its value also names the field of a post."""
    return LockedUnit.Kind.AUTHOR if project.item_kind == Item.Kind.PAIR else LockedUnit.Kind.THREAD


def group_sizes(project: Project) -> dict[str, int]:
    """The posts of each thread or author, and under "" those that have none."""
    name, sources = grouped_by(project).value, list(project.sources.filter(finished=True))
    named = project.posts.filter(source__in=sources).exclude(**{name: ""})
    sizes = dict(named.values_list(name).annotate(posts=Count("*")))
    rest = Post.objects.filter(source__in=sources).count() - sum(sizes.values())
    return sizes | ({"": rest} if rest > 0 else {})


def draw(project: Project, percent: int, seed: int) -> Sample:
    """It depends on names and imported ids alone, so the same file gives the same sample anywhere."""
    kind, sizes, single = grouped_by(project), group_sizes(project), {}
    if "" in sizes:
        rows = visible_posts(project).filter(**{kind.value: ""}).order_by("id")
        single = {
            post: (name, thread) for post, name, thread in rows.values_list("id", "external_id", "thread")
        }
    chosen = _choose({name: name for name in sizes if name}, percent, seed)
    if kind == LockedUnit.Kind.AUTHOR:
        singles = _posts_of_pairs(project, _posts_by(project, set(chosen)), single, percent, seed)
    else:
        singles = _choose({post: name for post, (name, _) in single.items()}, percent, seed)
    if not (chosen or singles):
        raise Refusal(
            "There is too little to lock that share of. Import more posts, or choose another share."
        )
    units: list[Unit] = [(kind, name, "", None) for name in chosen]
    units += [(LockedUnit.Kind.POST, *single[post], post) for post in singles]
    return Sample(units, set(singles), sizes)


def tally(project: Project, sample: Sample) -> Tally:
    count = _count_pairs if project.item_kind == Item.Kind.PAIR else _count_items
    counts, sides = count(project, sample), ("locked", "marked", "training", "neither")
    labels = [
        Counts(label, *found)
        for label in (*project.labels.active().filter(trains=True), None)
        if any(found := [counts[label.id if label else None, side] for side in sides])
    ]
    units = Counter(str(unit[0]) for unit in sample.units)
    posts = len(sample.singles) + sum(sample.sizes.get(name, 0) for name in sample.groups)
    return Tally(units["thread"], units["author"], units["post"], posts, sum(sample.sizes.values()), labels)


def _count_items(project: Project, sample: Sample) -> Counter[tuple[int | None, str]]:
    """The database counts by thread; the single posts are then moved to the locked side."""
    counts: Counter[tuple[int | None, str]] = Counter()
    columns, threads = ("label_id", "origin", "post__split"), sample.groups
    for thread, label, origin, split, count in _by_thread(project, sample, columns):
        counts[label, _side(thread in threads, origin, split)] += count
    for posts in batches(sorted(sample.singles), POSTS_A_BATCH):
        items = Item.objects.published(project).filter(post__in=posts)
        for label, origin, split, count in items.values_list(*columns).annotate(Count("id")):
            counts[label, _side(False, origin, split)] -= count
            counts[label, _side(True, origin, split)] += count
    return counts


def _by_thread(project: Project, sample: Sample, columns: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """Where a post is one item, only the labelled are read: each is taken off its thread's unlabelled."""
    whole = project.item_kind == Item.Kind.POST
    items = Item.objects.labelled(project) if whole else Item.objects.of(project)
    for thread, label, origin, split, count in items.values_list("post__thread", *columns).annotate(
        Count("id")
    ):
        yield thread, label, origin, split, count
        if whole:
            yield thread, None, "", split, -count
    if whole:
        yield from ((thread, None, "", "", count) for thread, count in sample.sizes.items())
        for thread, count in Counter(
            visible_posts(project).filter(split=TEST_SPLIT).values_list("thread", flat=True)
        ).items():
            yield from ((thread, None, "", "", -count), (thread, None, "", TEST_SPLIT, count))


def _count_pairs(project: Project, sample: Sample) -> Counter[tuple[int | None, str]]:
    references, posts = _references(project), sample.singles | _posts_by(project, sample.groups)
    counts: Counter[tuple[int | None, str]] = Counter()
    for item, post, label, origin in Item.objects.of(project).values_list("id", "post", "label", "origin"):
        partly = any((other in posts) != (post in posts) for other in references.get(item, ()))
        counts[label, "neither" if partly else _side(post in posts, origin)] += 1
    return counts


def _side(held: bool, origin: str, split: str = "") -> str:
    if origin == Item.Origin.RULE:
        return "neither" if held else "training"
    return "locked" if held else "marked" if split == TEST_SPLIT else "training"


def _posts_by(project: Project, authors: set[str]) -> set[int]:
    named = visible_posts(project).exclude(author="").values_list("id", "author")
    return {post for post, author in named if author in authors}


def _choose(names: dict[Any, str], percent: int, seed: int) -> list[Any]:
    """The keys of that share of the names, to the nearest whole number, and never all of them."""
    ranked = sorted(names, key=lambda key: hashlib.blake2b(f"{seed} {names[key]}".encode()).digest())
    return ranked[: min((len(ranked) * percent + 50) // 100, len(ranked) - 1)]


def _references(project: Project) -> dict[int, list[int]]:
    found = defaultdict(list)
    for item, post in Reference.objects.filter(item__project=project).values_list("item_id", "post_id"):
        found[item].append(post)
    return found


def _posts_of_pairs(
    project: Project, of_authors: set[int], nameless: dict[int, tuple[str, str]], percent: int, seed: int
) -> list[int]:
    """Posts without an author go with their pair: it follows its authors, or is drawn if it has none."""
    references = _references(project)
    items = Item.objects.of(project).order_by("id").values_list("id", "post_id")
    pairs = [(post, *references.get(item, ())) for item, post in items]
    names, following = {}, []
    for pair in pairs:
        if not (named := [post for post in pair if post not in nameless]):
            names[pair] = " ".join(nameless[post][0] for post in pair)
        elif of_authors.issuperset(named):
            following.append(pair)
    return sorted(
        {post for pair in following + _choose(names, percent, seed) for post in pair} & set(nameless)
    )
