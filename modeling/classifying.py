"""A run of a method that labels posts or sentences."""

from typing import Any

from sklearn.utils.validation import has_fit_parameter

from annotation.jobs import Progress
from annotation.models import Job
from annotation.tasks import TASKS
from modeling.evaluation.experiment import Outcome, run_experiment, score_fixed
from modeling.evaluation.metrics import figures
from modeling.freezing import freeze_labelled, freeze_rules, freeze_unlabelled
from modeling.labelled import training_labels
from modeling.methods.method import Method
from modeling.methods.storage import dump_model
from modeling.models import Run
from modeling.run_files import write_file
from modeling.sarcasm_runs import Survey, add_breakdown, survey


def train(job: Job, run: Run, method: Method, parameters: dict[str, Any], progress: Progress) -> None:
    project = job.project
    rules = freeze_rules(project) if method.reads_rules else ""
    estimator = method.build(parameters, rules)
    has_kinds = TASKS[project.task].label_with_kinds is not None
    labels = {label.key: label for label in training_labels(project)}
    method.require_answers(labels)
    if method.learns:
        found = Survey(freeze_labelled(project, list(labels.values())))
        unlabelled = (
            freeze_unlabelled(project, found.examples) if has_fit_parameter(estimator, "unlabelled") else []
        )
        outcome = run_experiment(
            estimator,
            found.examples,
            list(labels),
            run.seed,
            progress,
            closed_test=has_kinds,
            unlabelled=unlabelled,
        )
    else:
        found = survey(project, list(labels.values()), rules, progress)
        outcome = score_fixed(estimator, found.examples, list(labels))
    run.labels = [{"id": labels[key].id, "key": key} for key in outcome.keys]
    run.notes = [note.to_json() for note in outcome.notes]
    run.report, run.thresholds = outcome.report, outcome.thresholds
    run.model_file = write_file(job, "skops", dump_model(outcome.model))
    _add_figures(run, job, outcome)
    if has_kinds:
        add_breakdown(run, job, found, outcome)


def _add_figures(run: Run, job: Job, outcome: Outcome) -> None:
    if outcome.predictions is not None:
        run.figures = figures(outcome.predictions, outcome.keys, run.seed)
        run.predictions_file = write_file(job, "npz", outcome.predictions.to_bytes())
    if outcome.closed is not None:
        run.report["closed"] = figures(outcome.closed, outcome.keys, run.seed)
        run.closed_predictions_file = write_file(job, "npz", outcome.closed.to_bytes())
