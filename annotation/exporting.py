"""A project's items as a file, streamed in flat memory."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from django.db.models import BooleanField, Count, ExpressionWrapper, F, Q

from annotation.deciding.rule_labels import rule_labelled
from annotation.formats.cells import batches
from annotation.formats.grid import unused_name
from annotation.formats.writing import WRITERS
from annotation.importing.values import POST_COLUMNS
from annotation.locked_rows import current_lock, locked_items, locked_posts
from annotation.messages import Refusal
from annotation.models import Annotation, Item, Post, Project
from annotation.pair_rows import PAIR_COLUMNS, carried, pair_cells
from annotation.pseudonyms import Pseudonyms

CONTENTS = ("labels", "annotations")
SENTENCE_COLUMNS = ("kind", "start", "end", "post")
ANSWER_COLUMNS = ("annotator", "skipped", "flagged", "note")
LOCKED_COLUMN = "locked_test"
NO_ITEM: list[Any] = [0, "", None, "", None, None]
BATCH = 1000

Row = dict[str, Any]
# Each item's id, the origin of its label, and its row.
Batch = list[tuple[int, str, Row]]


@dataclass(frozen=True)
class Export:
    name: str
    content_type: str
    chunks: Iterator[bytes]


def export(
    project: Project,
    format: str = "jsonl",
    content: str = "labels",
    labelled: bool = False,
    pseudonyms: bool = False,
) -> Export:
    """`labelled` leaves out the items that would make only a row with no label and no annotator."""
    if format not in WRITERS or content not in CONTENTS:
        raise Refusal(
            "Choose a format from %(formats)s, and a content from %(contents)s.",
            formats=", ".join(WRITERS),
            contents=", ".join(CONTENTS),
        )
    filled = _filled_columns(project)
    sentences, pairs = project.item_kind == "sentence", project.item_kind == "pair"
    by_rule = rule_labelled(project).exists()
    columns = [
        *("id", "text", "label"),
        *(SENTENCE_COLUMNS if sentences else ()),
        *(PAIR_COLUMNS if pairs else ()),
        *(ANSWER_COLUMNS if content == "annotations" else ()),
        *(("rule_label",) if by_rule else ()),
        *filled,
    ]
    # A pool keeps `annotator` as an ordinary column, and it must not come back as a pair's.
    extras = _extra_columns(project, [*columns, *ANSWER_COLUMNS] if pairs else columns)
    keys: dict[int | None, str] = dict(project.labels.values_list("id", "key"))
    source = _sentence_batches if sentences else _pair_batches if pairs else _post_batches
    found = source(project, filled, extras, keys, labelled and content == "labels")
    if by_rule:
        found = map(_set_rule_labels_apart, found)
    if content == "labels":
        rows: Iterator[Row] = (row for batch in found for _, _, row in batch)
    else:
        rows = (row for batch in found for row in _annotation_rows(batch, keys, labelled, sentences))
    if pseudonyms:
        rows = map(Pseudonyms(project).row, rows)
    chunks = WRITERS[format].write([*columns, *extras.values()], rows)
    # Excel's limits are met before its first chunk, while a refusal can still be an answer of its own.
    first = next(chunks, b"")
    return Export(f"{project.slug}-{content}.{format}", WRITERS[format].content_type, chain([first], chunks))


def _set_rule_labels_apart(batch: Batch) -> Batch:
    """Under `label` they would be imported as final labels, and then tested on."""
    for _, origin, row in batch:
        row["rule_label"] = None
        if origin == Item.Origin.RULE:
            row["label"], row["rule_label"] = None, row["label"]
    return batch


def _filled_columns(project: Project) -> list[str]:
    counts = Post.objects.filter(project=project, source__finished=True).aggregate(
        **{
            f"{name}_count": Count(name) if name == "number" else Count("id", filter=~Q(**{name: ""}))
            for name in POST_COLUMNS
        }
    )
    filled = [name for name in POST_COLUMNS if counts[f"{name}_count"]]
    return [*filled, LOCKED_COLUMN] if current_lock(project) else filled


def _fields(project: Project, filled: Sequence[str], path: str = "") -> list[Any]:
    """What to select for these columns: from posts, or with a `path` from items."""
    locked = (locked_items if path else locked_posts)(current_lock(project))
    flag = ExpressionWrapper(locked, BooleanField())
    return [flag if name == LOCKED_COLUMN else path + name for name in filled]


def _extra_columns(project: Project, taken: Sequence[str]) -> dict[str, str]:
    """Each imported column, and its name in the export: another only where its own is taken."""
    sources = project.sources.filter(finished=True).order_by("id").values_list("columns", flat=True)
    names = dict.fromkeys(chain.from_iterable(sources), "")
    for name in names:
        names[name] = unused_name(name, [*taken, *names, *names.values()]) if name in taken else name
    return names


def _post_batches(
    project: Project,
    filled: Sequence[str],
    extras: Mapping[str, str],
    keys: Mapping[int | None, str],
    labelled: bool,
) -> Iterator[Batch]:
    """No cursor stays open while a client is slow."""
    items = Item.objects.of(project).order_by("id")
    values = (items.exclude(label=None) if labelled else items).values_list(
        "id", "origin", "label_id", "post__external_id", "post__text", "post__extra",
        *_fields(project, filled, "post__"),
    )  # fmt: skip
    last = 0
    while found := list(values.filter(id__gt=last)[:BATCH]):
        batch = []
        for last, origin, label_id, id_, text, extra, *details in found:
            row = {"id": id_, "text": text, "label": keys.get(label_id)}
            batch.append((last, origin, row | _post_cells(filled, details, extras, extra)))
        yield batch


def _pair_batches(
    project: Project,
    filled: Sequence[str],
    extras: Mapping[str, str],
    keys: Mapping[int | None, str],
    labelled: bool,
) -> Iterator[Batch]:
    """The pairs, and then the posts that their rows do not hold in full."""
    for batch in _post_batches(project, filled, extras, keys, labelled):
        cells = pair_cells([item_id for item_id, _, _ in batch])
        yield [(item_id, origin, row | cells[item_id]) for item_id, origin, row in batch if item_id in cells]
    for source in [] if labelled else list(project.sources.filter(finished=True).order_by("id")):
        posts = source.posts.order_by("id").values_list(
            "id", "external_id", "text", "author", "extra", *_fields(project, filled)
        )
        last = 0
        while found := list(posts.filter(id__gt=last)[:BATCH]):
            held = carried(project, [post[:4] for post in found])
            batch = []
            for last, id_, text, _, extra, *details in found:
                if last not in held:
                    row = {"id": id_, "text": text, **dict.fromkeys(("label", *PAIR_COLUMNS))}
                    batch.append((0, "", row | _post_cells(filled, details, extras, extra)))
            yield batch


def _sentence_batches(
    project: Project,
    filled: Sequence[str],
    extras: Mapping[str, str],
    keys: Mapping[int | None, str],
    labelled: bool,
) -> Iterator[Batch]:
    """By post, then by start. A post with no sentence gets one row without offsets."""
    # Going by source keeps the database on an index that is in the order of ids.
    for source in list(project.sources.filter(finished=True).order_by("id")):
        posts = source.posts.order_by("id").values_list(
            "id", "external_id", "text", "extra", *_fields(project, filled)
        )
        last = 0
        while found := list(posts.filter(id__gt=last)[:BATCH]):
            # `project.visible_through` is out of date as soon as someone splits a sentence.
            items = Item.objects.filter(post_id__in=[post[0] for post in found]).exclude(
                id__gt=F("project__visible_through")
            )
            of_post: dict[int, list[list[Any]]] = defaultdict(list)
            for post_id, *item in items.order_by("start").values_list(
                "post_id", "id", "origin", "label_id", "detail", "start", "end"
            ):
                of_post[post_id].append(item)
            batch: Batch = []
            for last, id_, text, extra, *details in found:
                cells = _post_cells(filled, details, extras, extra)
                for item_id, origin, label_id, kind, start, end in of_post[last] or [NO_ITEM]:
                    if label_id or not labelled:
                        row = {"id": id_, "text": text[start:end], "label": keys.get(label_id)}
                        row.update(kind=kind or None, start=start, end=end, post=text)
                        batch.append((item_id, origin, row | cells))
            yield from batches(batch, BATCH)


def _post_cells(
    filled: Sequence[str], details: Sequence[Any], extras: Mapping[str, str], extra: Row | None
) -> Row:
    cells = {name: None if value == "" else value for name, value in zip(filled, details, strict=True)}
    if extra:
        cells.update((column, extra[name]) for name, column in extras.items() if name in extra)
    return cells


def _annotation_rows(
    batch: Batch, keys: Mapping[int | None, str], labelled: bool, sentences: bool
) -> Iterator[Row]:
    """A consensus gets no row: importing the annotations makes it again."""
    current = Annotation.objects.filter(item_id__in=[item_id for item_id, _, _ in batch], current=True)
    # An import would take the others for votes.
    counted = current.filter(purpose=Annotation.Purpose.VOTE, annotator__set_aside=False)
    values = counted.values_list(
        "item_id", "label_id", "detail", "annotator__name", "skipped", "flagged", "note"
    )
    answers = defaultdict(list)
    for item_id, label_id, detail, annotator, skipped, flagged, note in values.order_by("id"):
        if label_id or skipped or flagged or note:
            answer = dict(zip(ANSWER_COLUMNS, (annotator, skipped, flagged, note or None), strict=True))
            answers[item_id].append(({"label": keys.get(label_id), **answer}, detail or None))
    for item_id, origin, row in batch:
        outright = origin in (Item.Origin.IMPORTED, Item.Origin.RULING)
        if outright or not (answers[item_id] or labelled):
            yield row | dict.fromkeys(ANSWER_COLUMNS)
        for answer, kind in answers[item_id]:
            yield row | answer | ({"kind": kind} if sentences else {})
