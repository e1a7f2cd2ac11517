"""A project's items as a file, streamed in flat memory."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from django.db.models import Count, Q

from annotation.formats.grid import unused_name
from annotation.formats.writing import WRITERS
from annotation.messages import Refusal
from annotation.models import Annotation, Item, Post, Project

CONTENTS = ("labels", "annotations")
POST_COLUMNS = ("thread", "title", "number", "author", "time", "split")
ANSWER_COLUMNS = ("annotator", "skipped", "flagged", "note")
BATCH = 1000

Row = dict[str, Any]


@dataclass(frozen=True)
class Export:
    name: str
    content_type: str
    chunks: Iterator[bytes]


def export(
    project: Project, format: str = "jsonl", content: str = "labels", labelled: bool = False
) -> Export:
    """`labelled` leaves out the items that would make only a row with no label and no annotator."""
    if format not in WRITERS or content not in CONTENTS:
        raise Refusal(
            "Choose a format from %(formats)s, and a content from %(contents)s.",
            formats=", ".join(WRITERS),
            contents=", ".join(CONTENTS),
        )
    filled = _filled_columns(project)
    columns = ["id", "text", "label", *(ANSWER_COLUMNS if content == "annotations" else ()), *filled]
    extras = _extra_columns(project, columns)
    keys: dict[int | None, str] = dict(project.labels.values_list("id", "key"))
    batches = _batches(project, filled, extras, keys, labelled and content == "labels")
    if content == "labels":
        rows: Iterator[Row] = (row for batch in batches for _, _, row in batch)
    else:
        rows = (row for batch in batches for row in _annotation_rows(batch, keys, labelled))
    chunks = WRITERS[format].write([*columns, *extras.values()], rows)
    # Excel's limits are met before its first chunk, while a refusal can still be an answer of its own.
    first = next(chunks, b"")
    return Export(f"{project.slug}-{content}.{format}", WRITERS[format].content_type, chain([first], chunks))


def _filled_columns(project: Project) -> list[str]:
    counts = Post.objects.filter(project=project, source__finished=True).aggregate(
        **{
            f"{name}_count": Count(name) if name == "number" else Count("id", filter=~Q(**{name: ""}))
            for name in POST_COLUMNS
        }
    )
    return [name for name in POST_COLUMNS if counts[f"{name}_count"]]


def _extra_columns(project: Project, taken: Sequence[str]) -> dict[str, str]:
    """Each imported column, and its name in the export: another only where its own is taken."""
    sources = project.sources.filter(finished=True).order_by("id").values_list("columns", flat=True)
    names = dict.fromkeys(chain.from_iterable(sources), "")
    for name in names:
        names[name] = unused_name(name, [*taken, *names, *names.values()]) if name in taken else name
    return names


def _batches(
    project: Project,
    filled: Sequence[str],
    extras: Mapping[str, str],
    keys: Mapping[int | None, str],
    labelled: bool,
) -> Iterator[list[tuple[int, str, Row]]]:
    """Each item's id, the origin of its label, and its row. No cursor stays open while a client is slow."""
    items = Item.objects.of(project).order_by("id")
    values = (items.exclude(label=None) if labelled else items).values_list(
        "id", "origin", "label_id", "post__external_id", "post__text", "post__extra",
        *(f"post__{name}" for name in filled),
    )  # fmt: skip
    last = 0
    while found := list(values.filter(id__gt=last)[:BATCH]):
        batch = []
        for last, origin, label_id, id_, text, extra, *details in found:
            row = {"id": id_, "text": text, "label": keys.get(label_id)}
            for name, value in zip(filled, details, strict=True):
                row[name] = None if value == "" else value
            if extra:
                row.update((column, extra[name]) for name, column in extras.items() if name in extra)
            batch.append((last, origin, row))
        yield batch


def _annotation_rows(
    batch: Sequence[tuple[int, str, Row]], keys: Mapping[int | None, str], labelled: bool
) -> Iterator[Row]:
    """A consensus gets no row: importing the annotations makes it again."""
    current = Annotation.objects.filter(item_id__in=[item_id for item_id, _, _ in batch], current=True)
    values = current.values_list("item_id", "label_id", "annotator__name", "skipped", "flagged", "note")
    answers = defaultdict(list)
    for item_id, label_id, annotator, skipped, flagged, note in values.order_by("id"):
        if label_id or skipped or flagged or note:
            answer = dict(zip(ANSWER_COLUMNS, (annotator, skipped, flagged, note or None), strict=True))
            answers[item_id].append({"label": keys.get(label_id), **answer})
    for item_id, origin, row in batch:
        outright = origin in (Item.Origin.IMPORTED, Item.Origin.RULING)
        if outright or not (answers[item_id] or labelled):
            yield row | dict.fromkeys(ANSWER_COLUMNS)
        for answer in answers[item_id]:
            yield row | answer
