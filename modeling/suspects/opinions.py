"""Scores for labelled items, each from a model that had not learnt from that item."""

from dataclasses import dataclass

import numpy as np

from annotation.messages import Refusal
from annotation.models import Item, Label, Project
from modeling.evaluation.case_results import NO_ITEM, CaseResults
from modeling.evaluation.cases import KEYS
from modeling.evaluation.enough import FOLDS
from modeling.evaluation.predictions import Predictions
from modeling.models import Run
from modeling.runs.results import classes_of, require_figures, stored_predictions


@dataclass(frozen=True, eq=False)
class Opinions:
    ids: np.ndarray
    scores: np.ndarray
    labels: list[Label]
    """One a column of `scores`, as they are today."""


def require_suspectable(project: Project) -> None:
    if project.task == "attribution":
        raise Refusal(
            "Attribution is tested on texts that each join many posts, so no one post's author is put in "
            "doubt. The run's figures show each text that came out nearer to someone else."
        )


def opinions_of(run: Run) -> Opinions:
    require_suspectable(run.project)
    require_figures(run)
    if run.project.item_kind == "pair":
        from modeling.verification.tested import case_results

        return on_pairs(run.project, case_results(run))
    return on_items(run.project, stored_predictions(run), [each.label_id_today for each in classes_of(run)])


def on_items(project: Project, rows: Predictions, label_ids: list[int]) -> Opinions:
    """Merged labels pool their scores. One with too few items to be learnt is neither doubted nor offered."""
    labels = list(project.labels.active().filter(id__in=label_ids))
    pooling = np.equal.outer(label_ids, [label.id for label in labels]).astype(float)
    learnt = np.bincount(rows.truth, minlength=len(label_ids)) @ pooling >= FOLDS
    kept = [label for label, enough in zip(labels, learnt, strict=True) if enough]
    return Opinions(rows.item_ids, rows.scores @ pooling[:, learnt], kept)


def on_pairs(project: Project, results: CaseResults | None) -> Opinions:
    """Where a pair's authors are known, the answer stands in for the model's score."""
    different: dict[int, float] = {}
    if results is not None:
        own = results.item_id != NO_ITEM
        different |= zip(results.item_id[own].tolist(), results.score[own].tolist(), strict=True)
    known = Item.objects.labelled(project).filter(same_author__isnull=False)
    different |= {id: float(not same) for id, same in known.values_list("id", "same_author")}
    scores, labels = np.array(list(different.values())), {each.key: each for each in project.labels.listed()}
    return Opinions(
        np.array(list(different), int), np.column_stack([1 - scores, scores]), [labels[key] for key in KEYS]
    )
