"""Opinions on all of today's labels, whatever runs a project has. Nothing is stored or activated."""

from typing import Any

from django.db.models import QuerySet

from annotation.jobs import Watcher
from annotation.messages import Refusal
from annotation.models import Post as StoredPost
from annotation.models import Project
from modeling.evaluation.authors import Post
from modeling.evaluation.experiment import run_experiment
from modeling.evaluation.pair_experiment import run_on_pairs
from modeling.evaluation.pair_splits import Pair
from modeling.families import family_of
from modeling.locking.test_sets import locked_filter
from modeling.methods.registry import DEFAULT, find_method
from modeling.models import Run
from modeling.runs.freezing import freeze
from modeling.runs.frozen import Frozen
from modeling.runs.labelled import check
from modeling.runs.results import stored_predictions
from modeling.runs.thawing import examples_of
from modeling.suspects.listing import open_to_doubt
from modeling.suspects.opinions import (
    Opinions,
    on_items,
    on_pairs,
    opinions_of,
    require_suspectable,
)
from modeling.verification.checking import answered_pairs


def current_opinions(project: Project, progress: Watcher) -> Opinions:
    """Those of the newest run of the default method if it had today's labels, or else of new folds."""
    require_suspectable(project)
    project.refresh_from_db(fields=["visible_through"])
    method = find_method(DEFAULT, family_of(project).kind)
    parameters = method.settle({})
    if project.item_kind == "pair":
        pairs = answered_pairs(project).exclude(locked_filter(project))
        if not pairs.exists():
            raise Refusal("No pair has a final label yet. Label some pairs first.")
        if not open_to_doubt(project).filter(id__in=pairs.values("id"), same_author=None).exists():
            return on_pairs(project, None)
        return on_pairs(project, run_on_pairs(method.build(parameters), _with_posts(pairs), progress).results)
    run = project.runs.filter(method=DEFAULT).exclude(predictions_file="").order_by("number").last()
    frozen = freeze(project, method.reads_rules)
    if run and _had_labels(run, frozen):
        return opinions_of(run)
    check(project, method, parameters)
    estimator = method.build(parameters, frozen.rules)
    outcome = run_experiment(
        estimator, examples_of(project, frozen), list(frozen.label_ids), progress=progress
    )
    assert outcome.predictions is not None
    return on_items(project, outcome.predictions, [frozen.label_ids[key] for key in outcome.keys])


def _had_labels(run: Run, frozen: Frozen) -> bool:
    """A run from before a lock does not count: its folds learnt from the locked rows."""
    rows = stored_predictions(run)
    then = zip(rows.item_ids.tolist(), (run.labels[each]["id"] for each in rows.truth), strict=True)
    today = {row.place.item: frozen.label_ids[row.key] for row in frozen.labelled}
    return run.locked_set_id == frozen.lock_id and dict(then) == today


def _with_posts(pairs: QuerySet[Any]) -> list[Pair]:
    def plain(post: StoredPost) -> Post:
        return Post(post.id, post.text, post.author)

    return [
        Pair(item.id, references, plain(item.post), item.different)
        for item in pairs.select_related("post").prefetch_related("references__post")
        if (references := tuple(plain(each.post) for each in item.references.all()))
    ]
