"""The job that makes a run: freeze the labels, train, write the files, and publish it all at once."""

import time
from typing import Any

from django.db.models import Max

from annotation.jobs import Progress
from annotation.locking import locked
from annotation.messages import Message
from annotation.models import Job
from modeling.activation import activate_if_first
from modeling.families import family_of
from modeling.methods.method import SEED
from modeling.methods.registry import find_method
from modeling.models import Run
from modeling.retraining import note_labels_seen
from modeling.run_files import remove_files


def make_run(job: Job, progress: Progress) -> dict[str, Any]:
    started, project = time.monotonic(), job.project
    progress(0, Message("Reading the texts"))
    remove_files(job)
    family = family_of(project)
    method = find_method(job.parameters["method"], family.kind)
    parameters = method.settle(job.parameters["parameters"])
    own = {name: value for name, value in parameters.items() if name != SEED.name}
    run = Run(
        project=project,
        job=job,
        by=job.by,
        method=method.name,
        parameters=own,
        seed=int(parameters[SEED.name]),
    )
    note_labels_seen(project)
    family.call("train", job, run, method, parameters, progress)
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
