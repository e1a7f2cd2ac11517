"""The training items that are most like a tested one."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from annotation.messages import Refusal
from annotation.models import Job
from modeling.models import Run, TextIndex
from modeling.review.highlights import reasons_of
from modeling.review.index_jobs import index_job
from modeling.review.indexing import texts_of
from modeling.review.likeness import likenesses, mapped
from modeling.review.subjects import Subject, is_pair_run
from modeling.runs.results import RunClass, classes_of
from modeling.runs.run_files import open_file
from modeling.verification.tested import case_results

SIMILAR = 3
# Some of the nearest may have been removed since the run.
_CANDIDATES = 12


@dataclass(frozen=True)
class Similar:
    id: int
    text: str
    truth: RunClass
    """Its label in the run."""
    likeness: float


def similar_to(run: Run, subject: Subject) -> list[Similar] | Job:
    """Most alike first; or, until there is an index, the job that makes it."""
    ids, truth, allowed = _candidates(run, subject.id)
    if not allowed.any():
        return []
    if not (index := TextIndex.objects.filter(run=run).first()):
        return index_job(run)
    found = likenesses(_index(str(index.file)), texts_of(run, [subject.id])[0]) * allowed
    nearest = np.argpartition(-found, min(_CANDIDATES, len(found) - 1))[:_CANDIDATES]
    rows = sorted(nearest[found[nearest] > 0].tolist(), key=lambda row: (-found[row], row))
    classes = classes_of(run)
    return [
        Similar(int(ids[row]), text, classes[int(truth[row])], min(float(found[row]), 1))
        for row, text in zip(rows, texts_of(run, ids[rows].tolist()), strict=True)
        if text
    ][:SIMILAR]


@lru_cache(maxsize=2)
def _index(name: str) -> np.ndarray:
    with open_file(name) as file:
        return mapped(file)


def _candidates(run: Run, id: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A pair run keeps no training cases, so those that other rotations were tested on stand in."""
    if is_pair_run(run):
        cases = case_results(run)
        return np.arange(len(cases)), cases.truth, cases.tested & (cases.rotation != cases.rotation[id])
    reasons = reasons_of(run)
    if reasons is None or not len(rows := np.flatnonzero(reasons.item_ids == id)):
        raise Refusal("This run has no record of what it had learnt from when it scored this item.")
    return reasons.item_ids, reasons.truth, reasons.learnt_before(rows[0])
