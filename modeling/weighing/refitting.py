"""The job that weighs the annotators, and counts the split votes again."""

from itertools import chain

import numpy as np

from annotation.deciding.consensus import Cause, Route, settle, votes
from annotation.deciding.resettling import STEP, short_turn
from annotation.formats.cells import batches
from annotation.jobs import Progress
from annotation.locking import locked
from annotation.messages import Message, Refusal
from annotation.models import Job, Project
from annotation.models.reviewing import Weight
from modeling.weighing.dawid_skene import Numbers, fit
from modeling.weighing.scheduling import state_of_votes

# Of the table of items and labels, which is held several times over.
MAX_CELLS = 30_000_000


def refit(job: Job, progress: Progress) -> list[int]:
    """Returns the state of the votes that it was fitted on."""
    project, step = job.project, Message("Weighing the annotators")
    progress(0, step)
    state = state_of_votes(project)
    rows = votes(project).values_list("item_id", "annotator_id", "label_id").iterator(10_000)
    cast = np.fromiter(chain.from_iterable(rows), np.intp).reshape(-1, 3)
    _, item, counts = np.unique(cast[:, 0], return_inverse=True, return_counts=True)
    # A vote that stands alone says nothing of who is right.
    cast = cast[counts[item] > 1]
    weights = _weights(project, cast)
    with locked(project):
        progress.check()
        project.refresh_from_db(fields=["consensus"])
        if project.consensus != Project.Consensus.DAWID_SKENE:
            return state
        project.weights.all().delete()
        Weight.objects.bulk_create(weights)
    item_ids, labels = np.unique(np.unique(cast[:, [0, 2]], axis=0)[:, 0], return_counts=True)
    split = item_ids[labels > 1].tolist()
    for number, batch in enumerate(batches(split, STEP)):
        progress(number * STEP / len(split), step)
        with short_turn(project):
            settle(project, batch, Cause.of(Route.REFIT, job.by))
    return state


def _weights(project: Project, cast: Numbers) -> list[Weight]:
    (item_ids, items), (person_ids, people), (label_ids, labels) = (
        np.unique(column, return_inverse=True) for column in cast.T
    )
    if len(label_ids) < 2:
        return []
    if len(item_ids) * len(label_ids) > MAX_CELLS:
        raise Refusal("Dawid-Skene cannot hold this many items and labels. Use the majority.")
    fitted, keys = fit(items, people, labels), label_ids.tolist()
    answers = [(int(person_ids[person]), keys[label]) for person, label in fitted.answers]
    logs = np.log([fitted.prior, *fitted.chances]).tolist()
    return [
        Weight(project=project, annotator_id=person, given_id=label, logs=dict(zip(keys, row, strict=True)))
        for (person, label), row in zip([(None, None), *answers], logs, strict=True)
    ]
