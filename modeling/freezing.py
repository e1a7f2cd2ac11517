"""A project's items, lexicon and patterns as a run sees them. Labelling can go on meanwhile."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice

from django.db.models import QuerySet

from annotation.models import Item, Label, Post, Project
from modeling.evaluation.splits import Example
from modeling.labelled import TEST_SPLIT, labelled_items, training_labels
from modeling.lexicons import project_entries
from modeling.methods.cues import write_rules
from modeling.patterns import project_patterns
from modeling.text.analysis import Text

POSTS_A_BATCH = 500
MAX_UNLABELLED = 200_000


@dataclass(frozen=True)
class FrozenItem:
    id: int
    text: Text
    example: Example | None
    """None unless it has one of the run's labels."""


@dataclass(frozen=True)
class Frozen:
    label_ids: dict[str, int]
    """By key, in the project's order."""
    examples: list[Example]
    rules: str


def freeze(project: Project, with_rules: bool) -> Frozen:
    labels = list(training_labels(project))
    rules = freeze_rules(project) if with_rules else ""
    return Frozen({label.key: label.id for label in labels}, freeze_labelled(project, labels), rules)


def freeze_rules(project: Project) -> str:
    return write_rules(project_entries(project), project_patterns(project))


def freeze_labelled(project: Project, labels: list[Label]) -> list[Example]:
    posts = labelled_items(project, labels).values("post")
    batches = freeze_items(Item.objects.of(project).filter(post__in=posts), labels)
    return [item.example for batch in batches for item in batch if item.example]


def freeze_unlabelled(project: Project, examples: list[Example]) -> list[Text]:
    """None from a labelled text's thread, and no copy of one: any of those may be tested on."""
    threads = {example.thread for example in examples} - {""}
    labelled = {example.text.original for example in examples}
    items = Item.objects.of(project).filter(label=None).exclude(post__split=TEST_SPLIT).order_by("id")
    rows = items.values_list("post__text", "start", "end", "post__thread")[:MAX_UNLABELLED]
    texts = {text[start:end] for text, start, end, thread in rows.iterator() if thread not in threads}
    return [Text(text) for text in sorted(texts - labelled)]


def freeze_items(items: QuerySet[Item], labels: list[Label]) -> Iterator[list[FrozenItem]]:
    """Batches of whole posts. One query reads every label, and a post's text is read once."""
    keys = {label.id: label.key for label in labels}
    rows = items.order_by("post_id", "start").values_list(
        "id", "post_id", "start", "end", "label_id", "detail", "origin", named=True
    )
    by_post = ((post_id, list(own)) for post_id, own in groupby(rows, lambda row: row.post_id))
    while batch := dict(islice(by_post, POSTS_A_BATCH)):
        frozen = []
        posts = Post.objects.filter(id__in=batch).values_list("id", "text", "thread", "split")
        for post_id, whole, thread, split in posts:
            parts = ["", *(whole[row.start : row.end] for row in batch[post_id]), ""]
            for at, row in enumerate(batch[post_id], 1):
                text, example = Text(parts[at], parts[at - 1], parts[at + 1]), None
                if row.label_id in keys:
                    test = split == TEST_SPLIT
                    example = Example(
                        row.id,
                        text,
                        keys[row.label_id],
                        post_id,
                        thread,
                        test,
                        row.origin != Item.Origin.RULE,
                        row.detail,
                    )
                frozen.append(FrozenItem(row.id, text, example))
        yield frozen
