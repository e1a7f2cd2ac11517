"""The job that makes a run: freeze the labels, train, write the files, and publish it all at once."""

import time
from typing import Any

from django.db.models import Max

from annotation.jobs import Progress
from annotation.locking import locked
from annotation.messages import Message
from annotation.models import Job, Label, Project
from modeling.activation import activate_if_first
from modeling.evaluation.experiment import run_experiment
from modeling.evaluation.metrics import figures
from modeling.evaluation.splits import Example
from modeling.methods.registry import SEED, find_method
from modeling.methods.storage import dump_model
from modeling.models import Run
from modeling.retraining import note_labels_seen
from modeling.run_files import remove_files, write_file
from modeling.text.analysis import Text
from modeling.training import TEST_SPLIT, item_kind, labelled_items, training_labels


def make_run(job: Job, progress: Progress) -> dict[str, Any]:
    started, project = time.monotonic(), job.project
    progress(0, Message("Reading the texts"))
    remove_files(job)
    method = find_method(job.parameters["method"], item_kind(project))
    parameters = method.settle(job.parameters["parameters"])
    estimator = method.build(parameters)
    seed = int(parameters.pop(SEED.name))

    note_labels_seen(project)
    labels = {label.key: label for label in training_labels(project)}
    outcome = run_experiment(estimator, freeze(project, list(labels.values())), list(labels), seed, progress)
    run = Run(
        project=project,
        job=job,
        by=job.by,
        method=method.name,
        parameters=parameters,
        seed=seed,
        labels=[{"id": labels[key].id, "key": key} for key in outcome.keys],
        notes=[note.to_json() for note in outcome.notes],
        figures=figures(outcome.predictions, outcome.keys, seed),
        thresholds=outcome.thresholds,
        predictions_file=write_file(job, "npz", outcome.predictions.to_bytes()),
        model_file=write_file(job, "skops", dump_model(outcome.model)),
        seconds=time.monotonic() - started,
    )
    # Nothing refers to the files until this commits, so a half-written model is never served.
    with locked(project):
        progress.check()
        run.number = (project.runs.aggregate(last=Max("number"))["last"] or 0) + 1
        run.save()
        activate_if_first(run)
        result = {"run": run.number}
        progress.finish(result)
    return result


def freeze(project: Project, labels: list[Label]) -> list[Example]:
    """The final labels as one query sees them; labelling can go on meanwhile."""
    keys = {label.id: label.key for label in labels}
    rows = labelled_items(project, labels).order_by("id")
    return [
        Example(item_id, Text(text[start:end]), keys[label_id], post_id, thread, split == TEST_SPLIT)
        for item_id, label_id, start, end, post_id, text, thread, split in rows.values_list(
            "id", "label_id", "start", "end", "post_id", "post__text", "post__thread", "post__split"
        )
    ]
