"""A three-label run as a filter sees it: one harmless label against the other two together.

As in table 5 of the paper 分散表現を用いた不適切文書判定, the answers are merged, not the scores.
"""

from dataclasses import replace
from typing import Any

from annotation.messages import Refusal
from modeling.comparing.starting import comparable
from modeling.models import Run
from modeling.runs.results import class_index, keys_of, tested_predictions

USUAL_KEYS = ("normal", "none", "harmless")
SIDES = ("harmless", "rest")


def has_harmless_view(run: Run) -> bool:
    return len(run.labels) == 3 and run.figures is not None and comparable(run.project)


def usual_harmless_key(run: Run) -> str | None:
    keys = {key.lower(): key for key in keys_of(run)}
    return next((keys[usual] for usual in USUAL_KEYS if usual in keys), None)


def harmless_figures(run: Run, key: str) -> dict[str, Any]:
    """Shaped like `Run.figures`, with `SIDES` as the classes."""
    import numpy as np

    from modeling.evaluation.metrics import figures

    if not has_harmless_view(run):
        raise Refusal("This view needs a tested run with three labels.")
    rows, harmless = tested_predictions(run), class_index(run, key)
    merged = replace(
        rows,
        truth=(rows.truth != harmless).astype(np.intp),
        predicted=(rows.predicted != harmless).astype(np.intp),
        scores=np.column_stack([rows.scores[:, harmless], 1 - rows.scores[:, harmless]]),
    )
    found = figures(merged, SIDES, run.seed)
    return {name: found[name] for name in ("macro_f1", "accuracy", "intervals", "classes", "confusion")}
