"""A run of a method that labels posts or sentences."""

from dataclasses import replace
from typing import Any

from sklearn.utils.validation import has_fit_parameter

from annotation.jobs import Progress
from annotation.messages import Message
from annotation.models import Job, Project
from annotation.tasks import TASKS
from modeling.evaluation.experiment import Outcome, by_content, run_experiment, score_fixed
from modeling.evaluation.metrics import figures
from modeling.evaluation.splits import Example, split
from modeling.methods.classifier import Classifier
from modeling.methods.method import Method
from modeling.methods.storage import dump_model
from modeling.models import Run
from modeling.runs.freezing import freeze, freeze_everything, freeze_unlabelled
from modeling.runs.frozen import Frozen
from modeling.runs.records import example_counts, keep_record, lock_notes
from modeling.runs.run_files import write_file
from modeling.runs.thawing import examples_of, unlabelled_texts
from modeling.sarcasm.sarcasm_runs import Survey, add_breakdown, survey


def train(job: Job, run: Run, method: Method, parameters: dict[str, Any], progress: Progress) -> None:
    train_on(freeze(job.project, method.reads_rules), job, run, method, parameters, progress)


def train_on(
    frozen: Frozen, job: Job, run: Run, method: Method, parameters: dict[str, Any], progress: Progress
) -> Classifier:
    """Fills the unsaved run, and returns its model."""
    project, keys = job.project, list(frozen.label_ids)
    estimator = method.build(parameters, frozen.rules)
    has_kinds = TASKS[project.task].label_with_kinds is not None
    method.require_answers(keys)
    examples = examples_of(project, frozen)
    if method.learns:
        found, frozen = Survey(examples), with_unlabelled(frozen, estimator, project)
        unlabelled = unlabelled_texts(project, frozen)
        outcome = run_experiment(
            estimator, found.examples, keys, run.seed, progress, closed_test=has_kinds, unlabelled=unlabelled
        )
    else:
        if frozen.unlabelled is None:
            frozen = replace(frozen, unlabelled=freeze_everything(project))
        found, unlabelled = survey(project, frozen, examples, progress), []
        outcome = score_fixed(estimator, found.examples, keys)
    run.labels = [{"id": frozen.label_ids[key], "key": key} for key in outcome.keys]
    notes = lock_notes(frozen) + outcome.notes + (_rule_notes(examples, run.seed) if method.learns else [])
    run.notes = [note.to_json() for note in notes]
    run.report, run.thresholds = outcome.report, outcome.thresholds
    run.model_file = write_file(job, "zip", dump_model(outcome.model))
    _add_figures(run, job, outcome)
    if has_kinds:
        add_breakdown(run, job, found, outcome)
    counts = example_counts(examples)
    keep_record(run, job, frozen, **counts, trained_on=outcome.trained_on, unlabelled=len(unlabelled))
    return outcome.model


def with_unlabelled(frozen: Frozen, estimator: Classifier, project: Project) -> Frozen:
    if frozen.unlabelled is None and has_fit_parameter(estimator, "unlabelled"):
        return replace(frozen, unlabelled=freeze_unlabelled(project, frozen))
    return frozen


def _rule_notes(examples: list[Example], seed: int) -> list[Message]:
    if all(example.testable for example in examples):
        return []
    rows = by_content(examples)
    count = sum(not rows[row].testable for row in split(rows, seed).final.train)
    note = Message(
        "Labels made by a word list that it learnt from: %(count)s. They count in no figure.",
        {"count": count},
    )
    return [note]


def _add_figures(run: Run, job: Job, outcome: Outcome) -> None:
    if outcome.predictions is not None:
        run.figures = figures(outcome.predictions, outcome.keys, run.seed, outcome.cross_validated)
        run.figures["cross_validated"] = outcome.cross_validated
        run.predictions_file = write_file(job, "npz", outcome.predictions.to_bytes())
    if outcome.reasons:
        run.reasons_file = write_file(job, "npz", outcome.reasons)
    if outcome.closed is not None:
        run.report["closed"] = figures(outcome.closed, outcome.keys, run.seed)
        run.closed_predictions_file = write_file(job, "npz", outcome.closed.to_bytes())
