"""Drawing a test set at random, and counting what it holds."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from annotation.messages import Refusal
from annotation.models import Item, Label, LockedUnit, Post, Project, Reference
from modeling.labelled import TEST_SPLIT

# Each becomes a `LockedUnit`: kind, name, thread and post key.
Unit = tuple[str, str, str, int | None]


@dataclass(frozen=True)
class Sample:
    units: list[Unit]
    posts: set[int]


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


def draw(project: Project, percent: int, seed: int) -> Sample:
    """It depends on names and imported ids alone, so the same file gives the same sample anywhere."""
    pairs = project.item_kind == Item.Kind.PAIR
    kind = LockedUnit.Kind.AUTHOR if pairs else LockedUnit.Kind.THREAD
    groups, single = defaultdict(list), {}
    rows = visible_posts(project).order_by("id").values_list("id", kind.value, "external_id", "thread")
    for post, group, name, thread in rows.iterator():
        if group:
            groups[group].append(post)
        else:
            single[post] = (name, thread)
    chosen = _choose({name: name for name in groups}, percent, seed)
    posts = {post for name in chosen for post in groups[name]}
    if pairs:
        singles = _posts_of_pairs(project, posts, single, percent, seed)
    else:
        singles = _choose({post: name for post, (name, _) in single.items()}, percent, seed)
    if not (chosen or singles):
        raise Refusal(
            "There is too little to lock that share of. Import more posts, or choose another share."
        )
    units: list[Unit] = [(kind, name, "", None) for name in chosen]
    units += [(LockedUnit.Kind.POST, *single[post], post) for post in singles]
    return Sample(units, posts | set(singles))


def tally(project: Project, kinds: Iterable[str], posts: Collection[int]) -> Tally:
    """`kinds` has the kind of each locked unit, and `posts` the ids of the posts that they hold."""
    references, pairs = _references(project), project.item_kind == Item.Kind.PAIR
    counts: Counter[tuple[int | None, str]] = Counter()
    rows = Item.objects.of(project).values_list("id", "post_id", "label_id", "origin", "post__split")
    for item, post, label, origin, split in rows.iterator():
        held, testable = post in posts, origin != Item.Origin.RULE
        if any((other in posts) != held for other in references.get(item, ())) or (held and not testable):
            counts[label, "neither"] += 1
        elif held:
            counts[label, "locked"] += 1
        else:
            counts[label, "marked" if split == TEST_SPLIT and testable and not pairs else "training"] += 1
    sides = ("locked", "marked", "training", "neither")
    labels = [
        Counts(label, *found)
        for label in (*project.labels.active().filter(trains=True), None)
        if any(found := [counts[label.id if label else None, side] for side in sides])
    ]
    units = Counter(map(str, kinds))
    return Tally(
        units["thread"], units["author"], units["post"], len(posts), visible_posts(project).count(), labels
    )


def _choose(names: dict[Any, str], percent: int, seed: int) -> list[Any]:
    """The keys of that share of the names, to the nearest whole number, and never all of them."""
    ranked = sorted(names, key=lambda key: hashlib.blake2b(f"{seed} {names[key]}".encode()).digest())
    return ranked[: min((len(ranked) * percent + 50) // 100, len(ranked) - 1)]


def _references(project: Project) -> dict[int, list[int]]:
    found = defaultdict(list)
    if project.item_kind == Item.Kind.PAIR:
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
