"""The job that makes a run: freeze the labels, train, write the files, and publish it all at once."""

import time
from typing import Any

from django.db.models import Max
from django.utils.module_loading import import_string

from annotation.jobs import Progress
from annotation.locking import locked
from annotation.messages import Message
from annotation.models import Job, Project
from modeling.families import family_of
from modeling.methods.method import SEED, Method
from modeling.methods.registry import find_method
from modeling.models import ModelSettings, Run
from modeling.runs.activation import activate_if_first
from modeling.runs.retraining import AUTOMATIC, note_labels_seen
from modeling.runs.run_files import remove_files
from modeling.runs.succession import activate_if_no_worse, judged_ahead
from modeling.runs.training import AFTER_RUN


def make_run(job: Job, progress: Progress) -> dict[str, Any]:
    started, project = time.monotonic(), job.project
    run, method, parameters = begin_run(job, progress)
    note_labels_seen(project)
    family_of(project).call("train", job, run, method, parameters, progress)
    run.seconds = time.monotonic() - started
    return publish_run(run, progress)


def begin_run(job: Job, progress: Progress) -> tuple[Run, Method, dict[str, Any]]:
    """The job's unsaved run, with its method and all its parameters."""
    progress(0, Message("Reading the texts"))
    remove_files(job)
    method = find_method(job.parameters["method"], family_of(job.project).kind)
    parameters = method.settle(job.parameters["parameters"])
    run = Run(
        project=job.project,
        job=job,
        by=job.by,
        method=method.name,
        parameters={name: value for name, value in parameters.items() if name != SEED.name},
        seed=int(parameters[SEED.name]),
    )
    return run, method, parameters


def publish_run(run: Run, progress: Progress, **result: Any) -> dict[str, Any]:
    """Nothing refers to the files until this commits, so a half-written model is never served."""
    automatic = run.listed and run.job and run.job.parameters.get(AUTOMATIC)
    ahead = judged_ahead(run) if automatic else {}
    with locked(run.project):
        progress.check()
        run.number = result["run"] = _next_number(run.project)
        run.save()
        if run.listed:
            activate_if_first(run)
            if automatic:
                activate_if_no_worse(run, ahead)
        progress.finish(result)
        for step in AFTER_RUN:
            import_string(step)(run)
    return result


def _next_number(project: Project) -> int:
    settings = ModelSettings.objects.get_or_create(project=project)[0]
    number = max(project.runs.aggregate(last=Max("number"))["last"] or 0, settings.last_run_number) + 1
    ModelSettings.objects.filter(project=project).update(last_run_number=number)
    return number
