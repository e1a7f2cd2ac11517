"""Which labelled items go to a dataset's training file, and which to its test file."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import QuerySet

from annotation.locked_rows import current_lock, locked_posts
from annotation.messages import Message, Refusal
from annotation.models import Item, Label, LockedSet, Project, Reference
from modeling.evaluation.authors import Post
from modeling.evaluation.cases import KEYS, ROTATIONS
from modeling.evaluation.pair_splits import Pair, split_pairs
from modeling.evaluation.splits import LEAST_TO_LEARN_FROM
from modeling.runs.freezing import copy_key, locked_texts
from modeling.runs.labelled import TEST_SPLIT, labelled_items, training_labels
from modeling.verification.checking import answered_pairs, pool

TEST_SHARE = 0.2
# Whole threads are drawn only if they can make a test set within these shares.
USABLE_SHARES = (0.1, 0.35)
# The origin of a pair's label where its authors are known.
KNOWN = "authors"


class Entry(NamedTuple):
    """An item and its label at one moment. A tuple without the text: there may be a million."""

    item: int
    label: int
    origin: str
    detail: str
    marked: bool
    # The thread, or the post that has none. Empty for a pair.
    thread: str
    post_name: str
    # For a pair, the questioned post's and then its references'.
    posts: tuple[int, ...]
    copies: tuple[int, ...]
    authors: tuple[str, ...] = ()

    @property
    def testable(self) -> bool:
        return self.origin != Item.Origin.RULE


@dataclass(frozen=True)
class Sides:
    labels: list[Label]
    train: list[Entry]
    test: list[Entry]
    # How it was split, and what was left out.
    notes: list[Message]


def split_dataset(project: Project, seed: int) -> Sides:
    pairs = project.item_kind == Item.Kind.PAIR
    labels = list(project.labels.listed().filter(key__in=KEYS) if pairs else training_labels(project))
    entries = _pair_entries(project) if pairs else _entries(labelled_items(project, labels))
    if not entries:
        raise Refusal("No item has a final label yet. Label or import some first.")
    lock = current_lock(project)
    locked, unseen = _locked(project, lock)
    notes = []
    if lock or any(entry.marked and entry.testable for entry in entries):
        test = [entry for entry in entries if entry.marked or locked.issuperset(entry.posts)]
        others = [entry for entry in entries if not entry.marked and locked.isdisjoint(entry.posts)]
        if lock:
            notes.append(Message("The test file has the project's locked test set."))
        if any(entry.marked for entry in entries):
            notes.append(Message("The test file has the rows that were imported with the split “test”."))
    else:
        others, test = (_draw_pairs if pairs else _draw)(entries, seed, notes)
    test = [entry for entry in test if entry.testable]
    if not test:
        raise Refusal("The test file would be empty. Label more items, in the test set if one is locked.")
    apart = _apart(others, test, notes)
    unseen.update(copy for entry in test for copy in entry.copies)
    train = [entry for entry in apart if unseen.isdisjoint(entry.copies)]
    if not train:
        raise Refusal("The training file would be empty. Label more items outside the test set.")
    if copies := len(apart) - len(train):
        notes.append(Message("Left out as copies of a test text: %(count)s.", {"count": copies}))
    if rest := len(entries) - len(apart) - len(test):
        notes.append(
            Message(
                "Left out for sharing a post, a thread or an author with the test set: %(count)s.",
                {"count": rest},
            )
        )
    return Sides(labels, train, test, notes)


def _entries(items: QuerySet[Item]) -> list[Entry]:
    columns = ("id", "label_id", "origin", "detail", "post__split", "post__thread", "post__external_id")
    rows = items.order_by("id").values_list(*columns, "post_id", "post__text", "start", "end")
    entries = []
    for item, label, origin, detail, split, thread, name, post, text, start, end in rows.iterator():
        groups = f"thread {thread}" if thread else f"post {name}", f"{thread} {name}"
        copies = (copy_key(text[start:end]),)
        entries.append(Entry(item, label, origin, detail, split == TEST_SPLIT, *groups, (post,), copies))
    return entries


def _pair_entries(project: Project) -> list[Entry]:
    """As in training, a known answer comes before a label."""
    items, ids = (
        answered_pairs(project).order_by("id"),
        dict(project.labels.listed().values_list("key", "id")),
    )
    posts = defaultdict(list)
    columns = ("post_id", "post__text", "post__author")
    for rows in (
        items.values_list("id", *columns),
        Reference.objects.filter(item__in=items).values_list("item_id", *columns),
    ):
        for item, post, text, author in rows.iterator():
            posts[item].append((post, copy_key(text), author))
    entries = []
    answers = items.values_list("id", "different", "same_author", "origin", "post__split")
    for item, different, known, origin, split in answers:
        if len(posts[item]) > 1:
            label, origin = ids[KEYS[different]], origin if known is None else KNOWN
            own, copies, authors = zip(*posts[item], strict=True)
            entries.append(Entry(item, label, origin, "", split == TEST_SPLIT, "", "", own, copies, authors))
    return entries


def _locked(project: Project, lock: LockedSet | None) -> tuple[set[int], set[int]]:
    """The locked posts, and the keys of the locked texts, labelled yet or not."""
    posts = pool(project).filter(locked_posts(lock))
    if project.item_kind == Item.Kind.PAIR:
        texts = set(map(copy_key, posts.values_list("text", flat=True).iterator()))
    else:
        texts = locked_texts(project, lock)
    return set(posts.values_list("id", flat=True)), texts


def _draw(entries: list[Entry], seed: int, notes: list[Message]) -> tuple[list[Entry], list[Entry]]:
    testable = [entry for entry in entries if entry.testable]
    threads = _choose(((entry.thread, entry.label) for entry in testable), seed)
    size = sum(entry.thread in threads for entry in testable)
    values: dict[str, int] = {"seed": seed}
    if any(entry.thread.startswith("thread") for entry in entries) and (
        USABLE_SHARES[0] * len(testable) <= size <= USABLE_SHARES[1] * len(testable)
    ):
        notes.append(
            Message("About a fifth was drawn for the test file, by thread, with seed %(seed)s.", values)
        )
        return [e for e in entries if e.thread not in threads], [e for e in entries if e.thread in threads]
    notes.append(Message("About a fifth was drawn for the test file, by post, with seed %(seed)s.", values))
    posts = _choose(((entry.post_name, entry.label) for entry in testable), seed)
    return [e for e in entries if e.post_name not in posts], [e for e in entries if e.post_name in posts]


def _choose(rows: Iterable[tuple[str, int]], seed: int) -> set[str]:
    """Groups, in seeded order, each taken if it brings the labels' shares nearer to the test share.

    It depends on names alone, so the same file is split in the same way anywhere.
    """
    groups = defaultdict(list)
    totals: Counter[int] = Counter()
    for (group, label), count in Counter(rows).items():
        groups[group].append((label, count))
        totals[label] += count
    wanted = {label: total * TEST_SHARE for label, total in totals.items()}
    chosen = set()
    for group in sorted(groups, key=lambda group: hashlib.blake2b(f"{seed} {group}".encode()).digest()):
        if sum(count * (2 * wanted[label] - count) / totals[label] for label, count in groups[group]) > 0:
            chosen.add(group)
            for label, count in groups[group]:
                wanted[label] -= count
    return chosen


def _draw_pairs(entries: list[Entry], seed: int, notes: list[Message]) -> tuple[list[Entry], list[Entry]]:
    def pair(entry: Entry) -> Pair:
        questioned, *references = map(Post, entry.posts, map(str, entry.copies), entry.authors)
        return Pair(entry.item, tuple(references), questioned, entry.label == different)

    different = max(entry.label for entry in entries)
    split = split_pairs(list(map(pair, entries)), seed)
    fold = max(range(ROTATIONS), key=lambda fold: len(split.within(fold)))
    notes.append(
        Message("One of five folds was drawn for the test file, with seed %(seed)s.", {"seed": seed})
    )
    return [entries[row] for row in split.outside(fold)], [entries[row] for row in split.within(fold)]


def _apart(others: list[Entry], test: list[Entry], notes: list[Message]) -> list[Entry]:
    """Without the test set's posts and, if enough is left then, without its threads or authors."""

    def without(entries: list[Entry], keys: Callable[[Entry], Iterable[Hashable]]) -> list[Entry]:
        taken = {key for entry in test for key in keys(entry) if key}
        return [entry for entry in entries if taken.isdisjoint(keys(entry))]

    by_post = without(others, lambda entry: entry.posts)
    by_group = without(by_post, lambda entry: (entry.thread, *entry.authors))
    pairs = bool(test[0].authors)
    if len(by_group) < LEAST_TO_LEARN_FROM * len(by_post):
        notes.append(
            Message("There are too few authors to keep them apart, so the pairs were split by post.")
            if pairs
            else Message("There are too few threads to keep each on one side, so some are in both files.")
        )
        return by_post
    if pairs:
        notes.append(Message("No post and no known author is in both files."))
    elif any(entry.thread.startswith("thread") for entry in test):
        notes.append(Message("No thread is in both files."))
    return by_group
