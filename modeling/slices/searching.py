"""The job that finds a run's weak slices."""

import io
from collections import Counter
from math import exp
from typing import Any

import numpy as np

from annotation.jobs import Progress
from annotation.locking import locked
from annotation.messages import Message
from annotation.models import Job
from modeling.dashboard.held_out import training_predictions
from modeling.evaluation.predictions import Predictions, worst_first
from modeling.evaluation.weak_slices import Weakness, weak_slices
from modeling.models import SliceSearch
from modeling.runs.results import class_index, rarest_key, tested_predictions
from modeling.runs.run_files import remove_files, write_file
from modeling.slices.candidates import Rule, candidates
from modeling.slices.naming import name_of
from modeling.slices.subjects import subjects_of

MOST_ALIKE = 6
# More than are shown, since some may be removed later.
_EXAMPLES = 4
_READING_SHARE = 0.8


def search(job: Job, progress: Progress) -> None:
    remove_files(job)
    reading, testing = Message("Reading the texts"), Message("Testing the slices")
    progress(0, reading)
    run = job.project.runs.get(number=job.parameters["run"])
    # What a test set shows must not steer the next run, so it is searched only for want of anything else.
    searched = training_predictions(run) or tested_predictions(run)
    subjects = subjects_of(run, searched.item_ids.tolist())
    rows = searched.select(np.array([subject.row for subject in subjects], int))
    slices = candidates(subjects, lambda done: progress(_READING_SHARE * done, reading))
    rules = list(slices)
    weaknesses = weak_slices(
        list(slices.values()),
        [rule.kind for rule in rules],
        rows.truth,
        rows.predicted,
        [_numbered(keys) for keys in zip(*(subject.clusters for subject in subjects), strict=True)],
        class_index(run, rarest_key(run)),
        lambda done: progress(_READING_SHARE + (1 - _READING_SHARE) * done, testing),
    )
    titles, ids = {subject.thread: subject.title for subject in subjects}, {}

    def keep(rule: Rule) -> dict[str, Any]:
        ids[rule.key] = rows.item_ids[slices[rule]]
        name = name_of(rule, titles).to_json()
        return {"key": rule.key, "kind": rule.kind, "name": name, "word": rule.value * (rule.kind == "word")}

    found = [
        keep(rules[weak.slice])
        | _figures(weak, rows.select(slices[rules[weak.slice]]), run.thresholds)
        | {"alike": [keep(rules[other]) for other in weak.alike[:MOST_ALIKE]]}
        for weak in weaknesses
    ]
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, **ids)
    values = {
        "project": job.project,
        "tried": Counter(rule.kind for rule in rules),
        "found": found,
        "members_file": write_file(job, "npz", file.getvalue()),
    }
    with locked(job.project):
        progress.check()
        SliceSearch.objects.update_or_create(run=run, defaults=values)
        progress.finish({"run": run.number, "slices": len(found)})


def _figures(weak: Weakness, rows: Predictions, thresholds: list[float]) -> dict[str, Any]:
    faulty = rows.select(weak.fault.made(rows.truth, rows.predicted))
    return {
        **vars(weak.fault),
        "items": len(rows),
        "at_risk": weak.size,
        "errors": weak.errors,
        "expected": weak.expected,
        "p_value": exp(-weak.strength),
        "examples": faulty.item_ids[worst_first(faulty, thresholds)[:_EXAMPLES]].tolist(),
    }


def _numbered(keys: tuple[Any, ...]) -> np.ndarray:
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return np.array([numbers[key] for key in keys])
