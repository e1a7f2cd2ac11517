"""The job that makes a run: freeze the labels, train, write the files, and publish it all at once."""

import time
from typing import Any

from django.db.models import Max

from annotation.jobs import Progress
from annotation.locking import locked
from annotation.messages import Message
from annotation.models import Job
from annotation.tasks import TASKS
from modeling.activation import activate_if_first
from modeling.evaluation.experiment import Outcome, run_experiment, score_fixed
from modeling.evaluation.metrics import figures
from modeling.freezing import freeze_labelled, freeze_rules
from modeling.methods.registry import SEED, find_method
from modeling.methods.storage import dump_model
from modeling.models import Run
from modeling.retraining import note_labels_seen
from modeling.run_files import remove_files, write_file
from modeling.sarcasm_runs import Survey, add_breakdown, survey
from modeling.training import item_kind, training_labels


def make_run(job: Job, progress: Progress) -> dict[str, Any]:
    started, project = time.monotonic(), job.project
    progress(0, Message("Reading the texts"))
    remove_files(job)
    method = find_method(job.parameters["method"], item_kind(project))
    parameters = method.settle(job.parameters["parameters"])
    rules = freeze_rules(project) if method.reads_rules else ""
    estimator = method.build(parameters, rules)
    seed = int(parameters.pop(SEED.name))
    has_kinds = TASKS[project.task].label_with_kinds is not None

    note_labels_seen(project)
    labels = {label.key: label for label in training_labels(project)}
    method.require_answers(labels)
    if method.learns:
        found = Survey(freeze_labelled(project, list(labels.values())))
        outcome = run_experiment(
            estimator, found.examples, list(labels), seed, progress, closed_test=has_kinds
        )
    else:
        found = survey(project, list(labels.values()), rules, progress)
        outcome = score_fixed(estimator, found.examples, list(labels))
    run = Run(
        project=project,
        job=job,
        by=job.by,
        method=method.name,
        parameters=parameters,
        seed=seed,
        labels=[{"id": labels[key].id, "key": key} for key in outcome.keys],
        notes=[note.to_json() for note in outcome.notes],
        report=outcome.report,
        thresholds=outcome.thresholds,
        model_file=write_file(job, "skops", dump_model(outcome.model)),
    )
    _add_figures(run, job, outcome)
    if has_kinds:
        add_breakdown(run, job, found, outcome)
    run.seconds = time.monotonic() - started
    # Nothing refers to the files until this commits, so a half-written model is never served.
    with locked(project):
        progress.check()
        run.number = (project.runs.aggregate(last=Max("number"))["last"] or 0) + 1
        run.save()
        activate_if_first(run)
        result = {"run": run.number}
        progress.finish(result)
    return result


def _add_figures(run: Run, job: Job, outcome: Outcome) -> None:
    if outcome.predictions is not None:
        run.figures = figures(outcome.predictions, outcome.keys, run.seed)
        run.predictions_file = write_file(job, "npz", outcome.predictions.to_bytes())
    if outcome.closed is not None:
        run.report["closed"] = figures(outcome.closed, outcome.keys, run.seed)
        run.closed_predictions_file = write_file(job, "npz", outcome.closed.to_bytes())
