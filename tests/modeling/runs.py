"""Runs with chosen scores, so that a test knows every figure beforehand."""

from dataclasses import replace

import numpy as np
from django.core.files.base import ContentFile

from annotation.messages import Message
from modeling.evaluation.metrics import figures
from modeling.models import Run
from tests.modeling.corpus import add_posts
from tests.modeling.evaluation.examples import predictions

# Text, label, and score for "harmful". At 0.5: two of three harmful posts caught, two false alarms.
SCORED = [
    ("caught", "harmful", 0.9),
    ("barely caught", "harmful", 0.7),
    ("missed", "harmful", 0.25),
    ("loud alarm", "harmless", 0.8),
    ("faint alarm", "harmless", 0.6),
    ("near miss", "harmless", 0.3),
    ("calm", "harmless", 0.2),
    ("calmest", "harmless", 0.1),
]


def add_run(project, scored=SCORED, keys=("harmful", "harmless"), tested=None, **post_fields):
    items = add_posts(project, [(text, key) for text, key, _ in scored], **post_fields)
    return run_on(project, items, scored, keys, tested)


def run_on(project, items, scored, keys=("harmful", "harmless"), tested=None):
    """A run on items that exist, with the labels and scores of `scored`."""
    rows = predictions([keys.index(row[1]) for row in scored], [row[2] for row in scored], tested=tested)
    rows = replace(rows, item_ids=np.array([item.id for item in items]))
    return Run.objects.create(
        project=project,
        number=project.runs.count() + 1,
        method="linear",
        parameters={"c": 0.5},
        seed=7,
        labels=[{"id": project.labels.get(key=key).id, "key": key} for key in keys],
        notes=[Message("Left out: %(count)s.", {"count": 3}).to_json()],
        figures=figures(rows, keys, 7) | {"cross_validated": tested is None},
        thresholds=[1 / len(keys)] * len(keys),
        predictions_file=ContentFile(rows.to_bytes(), "predictions.npz"),
        seconds=0,
    )
