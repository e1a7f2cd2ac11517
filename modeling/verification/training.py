"""A run for author pairs. Its `predictions_file` holds `CaseResults`."""

from collections import defaultdict
from typing import Any

from django.db.models import QuerySet

from annotation.jobs import Progress
from annotation.messages import Message
from annotation.models import Job, Project, Reference
from modeling.evaluation.authors import Post, gather
from modeling.evaluation.cases import KEYS, LEAST_AUTHORS
from modeling.evaluation.metrics import figures
from modeling.evaluation.pair_experiment import PairOutcome, run_on_authors, run_on_pairs
from modeling.evaluation.pair_splits import Pair
from modeling.labelled import TEST_SPLIT
from modeling.methods.method import Method
from modeling.methods.storage import dump_model
from modeling.models import Run
from modeling.run_files import write_file
from modeling.verification.checking import answered_pairs, pool, require_pairs


def train(job: Job, run: Run, method: Method, parameters: dict[str, Any], progress: Progress) -> None:
    project = job.project
    outcome = _experiment(project, method, parameters, progress)
    notes = list(outcome.notes)
    if pool(project).filter(split=TEST_SPLIT).exists():
        notes.append(Message("The split column was not used: author pairs are tested in five rotations."))
    ids = dict(project.labels.values_list("key", "id"))
    run.labels = [{"id": ids[key], "key": key} for key in KEYS]
    run.notes = [note.to_json() for note in notes]
    run.thresholds = [1 - outcome.model.threshold_, outcome.model.threshold_]
    run.figures = figures(outcome.results.predictions(), KEYS, run.seed)
    style = figures(outcome.results.predictions(by_style=True), KEYS, run.seed)
    run.report = {
        "style": style,
        "summary": {"style_f1": style["classes"]["different"]["f1"], "style_auc": style["auc"]},
    }
    run.model_file = write_file(job, "skops", dump_model(outcome.model))
    run.predictions_file = write_file(job, "npz", outcome.results.to_bytes())


def _experiment(
    project: Project, method: Method, parameters: dict[str, Any], progress: Progress
) -> PairOutcome:
    estimator = method.build(parameters)
    posts = (Post(*row) for row in pool(project).values_list("id", "text", "author").iterator())
    corpus = gather(posts, estimator.limits, estimator.seed)
    if len(corpus.authors) >= LEAST_AUTHORS:
        known = answered_pairs(project).filter(same_author__isnull=False)
        return run_on_authors(estimator, corpus, _freeze(known), progress)
    require_pairs(project, len(corpus.authors), parameters)
    return run_on_pairs(estimator, _freeze(answered_pairs(project)), progress)


def _freeze(items: QuerySet[Any]) -> list[Pair]:
    fields = ("post_id", "post__text", "post__author")
    rows = list(items.values_list("id", "different", *fields))
    references = defaultdict(list)
    for item, *post in Reference.objects.filter(item__in=items).values_list("item_id", *fields):
        references[item].append(Post(*post))
    return [
        Pair(item, tuple(references[item]), Post(*post), different)
        for item, different, *post in rows
        if references[item]
    ]
