"""What is known about each row that a run tested: an item, or a case of author pairs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from annotation.models import Annotation, Item
from modeling.models import Run

_POST_FIELDS = ("text", "thread", "title", "author", "source__name", "extra")


@dataclass(frozen=True, slots=True)
class Subject:
    row: int
    """Among the tested predictions."""
    text: str
    thread: str
    title: str
    author: str
    source: str
    columns: dict[str, Any] | None
    clusters: tuple[Any, ...]
    """Rows that share one of these may err together."""
    votes: Sequence[tuple[str, int]] = ()
    """Each annotator's name and label."""
    kind: str = ""
    reference_author: str = ""
    references: int | None = None


def subjects_of(run: Run, ids: Sequence[int]) -> list[Subject]:
    """In the order of `ids`, without those that have been removed since the run."""
    run.project.refresh_from_db(fields=["visible_through"])
    votes = defaultdict(list)
    cast = Annotation.objects.filter(annotator__project=run.project, current=True, label__isnull=False)
    for item_id, name, label_id in cast.values_list("item_id", "annotator__name", "label_id").iterator():
        votes[item_id].append((name, label_id))
    read = _cases if run.project.item_kind == "pair" else _items
    found = (replace(subject, votes=votes.get(item_id, ())) for item_id, subject in read(run, ids))
    return sorted(found, key=lambda subject: subject.row)


def _items(run: Run, ids: Sequence[int]) -> Iterator[tuple[int, Subject]]:
    rows = {id: row for row, id in enumerate(ids)}
    items = Item.objects.of(run.project).filter(id__range=(min(ids), max(ids)))
    fields = ("id", "post_id", "start", "end", "detail", *(f"post__{name}" for name in _POST_FIELDS))
    for id, post_id, start, end, kind, text, thread, *rest in items.values_list(*fields).iterator():
        if id in rows:
            title, author, source, columns = rest
            about = (thread, title, author, source, columns)
            yield id, Subject(rows[id], text[start:end], *about, (thread or post_id,), kind=kind)


def _cases(run: Run, ids: Sequence[int]) -> Iterator[tuple[int, Subject]]:
    """A case is described by its questioned text, and by the first post of that."""
    from modeling.evaluation.authors import joined
    from modeling.verification.tested import case_results

    results = case_results(run)
    cases = [results[id] for id in ids]
    wanted = {id for case in cases for id in case.questioned}
    every = run.project.posts.values_list("id", *_POST_FIELDS).iterator()
    posts = {id: post for id, *post in every if id in wanted}
    for row, case in enumerate(cases):
        if all(id in posts for id in case.questioned):
            text = joined(posts[id][0] for id in case.questioned).original
            _, thread, title, author, source, columns = posts[case.questioned[0]]
            clusters = (case.author or case.references, author or case.questioned)
            subject = Subject(row, text, thread, title, author, source, columns, clusters)
            yield (
                case.item_id,
                replace(subject, reference_author=case.author, references=len(case.references)),
            )
