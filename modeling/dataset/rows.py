"""A dataset's columns and rows. Imported columns of other names stay out: any of them may name a poster."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from annotation.deciding.consensus import votes
from annotation.formats.cells import batches
from annotation.labels import labels_are_authors
from annotation.models import Item, Label, Post, Project
from annotation.pseudonyms import Pseudonyms
from modeling.dataset.sides import Entry

BATCH = 1000
TEXT = {"dtype": "string"}
# Each column's type, as `datasets` writes it in a README.
COLUMNS: dict[str, dict[str, Any]] = {
    **dict.fromkeys(("id", "text", "label", "origin", "thread", "author"), TEXT),
    "annotations": {"list": [{"name": "annotator", **TEXT}, {"name": "label", **TEXT}]},
}
COLUMNS_OF_KIND: dict[str, dict[str, dict[str, Any]]] = {
    Item.Kind.POST: {},
    Item.Kind.SENTENCE: {"kind": TEXT, "post": TEXT, "start": {"dtype": "int32"}, "end": {"dtype": "int32"}},
    Item.Kind.PAIR: {"references": {"list": "string"}, "reference_authors": {"list": "string"}},
}


class Names:
    """What a dataset calls people, and the labels that are people."""

    def __init__(self, project: Project, pseudonyms: bool) -> None:
        self.hidden, self._authors, hide = pseudonyms, labels_are_authors(project), Pseudonyms(project)
        self.annotator = hide.annotator if pseudonyms else str
        self.author = hide.author if pseudonyms else str
        self.post = hide.post if pseudonyms else lambda id_, author: id_

    def label(self, label: Label) -> str:
        return (self._authors and self.author(label.key)) or label.key


def features(project: Project, label_names: Sequence[str]) -> list[dict[str, Any]]:
    label = {"dtype": {"class_label": {"names": {str(at): name for at, name in enumerate(label_names)}}}}
    columns = COLUMNS | {"label": label} | COLUMNS_OF_KIND[project.item_kind]
    return [{"name": name, **kind} for name, kind in columns.items()]


def dataset_rows(project: Project, entries: Sequence[Entry], names: Names) -> Iterator[dict[str, Any]]:
    """An item that has been erased since the split is passed over. No cursor stays open meanwhile."""
    labels, kind = {label.id: names.label(label) for label in project.labels.all()}, project.item_kind
    people = {id: names.annotator(name) for id, name in project.annotators.values_list("id", "name")}
    for batch in batches(entries, BATCH):
        ids = [entry.item for entry in batch]
        found = Post.objects.filter(id__in={post for entry in batch for post in entry.posts})
        posts = {
            row[0]: row[1:] for row in found.values_list("id", "external_id", "text", "thread", "author")
        }
        spans = {row[0]: row[1:] for row in Item.objects.filter(id__in=ids).values_list("id", "start", "end")}
        given = defaultdict(list)
        cast = votes(project).filter(item_id__in=ids).order_by("id")
        for item, person, label in cast.values_list("item_id", "annotator_id", "label_id"):
            if person in people and label in labels:
                given[item].append({"annotator": people[person], "label": labels[label]})
        for entry in batch:
            if entry.item not in spans or not all(post in posts for post in entry.posts):
                continue
            (id_, text, thread, author), *references = (posts[post] for post in entry.posts)
            start, end = spans[entry.item]
            row: dict[str, Any] = {
                "id": names.post(id_, author),
                "text": text[start:end],
                "label": labels[entry.label],
            }
            row.update(origin=entry.origin, thread=thread, author=names.author(author))
            row["annotations"] = given[entry.item]
            if kind == Item.Kind.SENTENCE:
                row.update(kind=entry.detail, post=text, start=start, end=end)
            elif kind == Item.Kind.PAIR:
                row["references"] = [post[1] for post in references]
                row["reference_authors"] = [names.author(post[3]) for post in references]
            yield row
