"""The predictions that pass the error browser's filters."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import F, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Substr
from django.utils import timezone

from annotation.browsing import search_words
from annotation.folding import fold
from annotation.models import Annotation, Item, Post, Ruling
from modeling.evaluation.predictions import Predictions
from modeling.models import Run
from modeling.review.causes import tagged_ids, tags_in
from modeling.review.columns import has_value
from modeling.review.filters import Filters
from modeling.review.referring import referrals
from modeling.review.subjects import cases_questioning, ids_of_items, is_pair_run
from modeling.slices.members import members

# With more candidates than this, reading the whole project is as quick as naming them.
MOST_NAMED = 40_000


def matching(run: Run, rows: Predictions, filters: Filters) -> Predictions:
    score = np.take_along_axis(rows.scores, rows.predicted[:, None], axis=1)[:, 0]
    kept = (score >= (filters.low or 0)) & (score <= (np.inf if filters.high is None else filters.high))
    for ids in _id_sets(run, filters, rows.item_ids[kept]):
        kept &= np.isin(rows.item_ids, ids)
    if filters.reviewed:
        kept &= np.isin(rows.item_ids, _reviewed(run, filters)) == (filters.reviewed == "yes")
    return rows.select(kept)


def _id_sets(run: Run, filters: Filters, among: np.ndarray) -> Iterator[Any]:
    project = run.project
    if filters.q.strip() or filters.thread or (filters.column and filters.value):
        yield _by_post(run, filters, among)
    if filters.annotator:
        person = project.annotators.filter(name=filters.annotator)
        votes = Annotation.objects.filter(annotator__in=person, current=True, label__isnull=False)
        yield ids_of_items(run, _numbers(votes.values_list("item_id")))
    if filters.cause:
        yield tagged_ids(run, tags_in(project).filter(name=filters.cause))
    if filters.slice:
        yield members(run, filters.slice).ids


def _by_post(run: Run, filters: Filters, among: np.ndarray) -> Any:
    """A pair goes by the posts of its questioned text."""
    project, words = run.project, search_words(filters.q)
    prefix = "" if is_pair_run(run) else "post__"
    fits = Q(*((prefix + "folded__contains", word) for word in words))
    if filters.thread:
        fits &= Q((prefix + "thread", filters.thread))
    if filters.column and filters.value:
        fits &= has_value(project, filters.column, filters.value, prefix)
    if is_pair_run(run):
        posts = Post.objects.filter(fits, source__project=project)
        return cases_questioning(run, _numbers(posts.values_list("id")))
    # Written into the statement, since SQLite takes only so many parameters.
    named = (
        RawSQL(",".join(map(str, [0, *np.sort(among).tolist()])), ()) if len(among) <= MOST_NAMED else None
    )
    items = Item.objects.filter(fits, Q(project=project) if named is None else Q(id__in=named))
    if not words or project.item_kind != Item.Kind.SENTENCE:
        return _numbers(items.values_list("id"))
    # Folding moves characters, so a sentence cannot be cut out of its post's folded text.
    sentences = items.values_list("id", Substr("post__text", F("start") + 1, F("end") - F("start")))
    found = [(id, fold(text or "")) for id, text in _rows(sentences)]
    for word in words:
        found = [each for each in found if word in each[1]]
    return [id for id, _ in found]


def _reviewed(run: Run, filters: Filters) -> np.ndarray:
    """Ruled on, sent to a reviewer, or tagged."""
    project, at = run.project, filters.at or timezone.now()
    labels = project.labels.all()
    ruled = Ruling.objects.filter(label__in=labels, item__origin=Item.Origin.RULING, created__lte=at)
    sent = referrals(project).filter(given__lte=at)
    items = [*_numbers(ruled.values_list("item_id")), *_numbers(sent.values_list("item_id"))]
    tagged = tagged_ids(run, tags_in(project).filter(created__lte=at))
    return np.concatenate([ids_of_items(run, items), tagged])


def _numbers(query: QuerySet[Any, Any]) -> list[int]:
    return [row[0] for row in _rows(query)]


def _rows(query: QuerySet[Any, Any]) -> list[Any]:
    """Fetched at once: on 100,000 rows a queryset's own loop takes longer than the query."""
    with connection.cursor() as cursor:
        cursor.execute(*query.query.sql_with_params())
        return cursor.fetchall()
