"""Thresholds that a person tries on a run, and saves for serving."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotation.locking import locked
from annotation.messages import Refusal
from modeling.models import AppliedGoal, Run
from modeling.runs.results import class_index, keys_of, tested_predictions

# Far below any threshold of use, and far enough above 0 that dividing by it stays finite.
SMALLEST = 1e-100


def read_thresholds(run: Run, text: str) -> list[float]:
    """From `0.3,0.7`, in the order of the run's labels. Empty text gives the run's own."""
    if not text:
        return run.thresholds
    try:
        values = [float(part) for part in text.split(",")]
    except ValueError:
        values = []
    return _checked(run, values)


def write_thresholds(thresholds: Sequence[float]) -> str:
    return ",".join(map(repr, thresholds))


def in_order(run: Run, by_key: Mapping[str, float]) -> list[float]:
    by_index = {class_index(run, key): value for key, value in by_key.items()}
    return [by_index[index] for index in sorted(by_index)]


def shares(thresholds: Sequence[float]) -> list[float]:
    """As the dashboard shows them: only their proportions decide."""
    total = sum(thresholds)
    return [value / total for value in thresholds]


def save_thresholds(run: Run, thresholds: Sequence[float] | None) -> None:
    """None goes back to the run's own. The run's figures stay as they are."""
    run.saved_thresholds = None if thresholds in (None, run.thresholds) else _checked(run, thresholds or [])
    with locked(run.project):
        run.save(update_fields=["saved_thresholds"])
        AppliedGoal.objects.filter(run=run).delete()


def saved_by_hand(run: Run) -> bool:
    return run.saved_thresholds is not None and not AppliedGoal.objects.filter(run=run).exists()


def explore(run: Run, key: str, thresholds: Sequence[float]) -> dict[str, Any]:
    """Everything that the slider and the charts of one class show, so that a drag needs no server."""
    from modeling.evaluation import curves

    index, rows = class_index(run, key), tested_predictions(run)
    sweep, ranked = curves.sweep(rows, thresholds, index), curves.curves(rows, thresholds, index)
    return {
        "label": key,
        "labels": keys_of(run),
        "stops": sweep.stops.tolist(),
        "start": sweep.start,
        "best": sweep.best,
        "thresholds": sweep.thresholds.tolist(),
        "figures": {name: values.tolist() for name, values in sweep.figures.items()},
        "false_positive_rate": sweep.false_positive_rate.tolist(),
        "confusion": [
            {"truth": truth, "predicted": predicted, "counts": counts.tolist()}
            for (truth, predicted), counts in sweep.cells.items()
        ],
        "curve": ranked.to_json(),
        "histograms": curves.histograms(rows, thresholds, index).tolist(),
    }


def _checked(run: Run, values: Sequence[float]) -> list[float]:
    if len(values) != len(run.labels) or not all(SMALLEST <= value <= 1 for value in values):
        raise Refusal(
            "Give one threshold, above 0 and at most 1, for each of these labels: %(labels)s.",
            labels=", ".join(keys_of(run)),
        )
    return list(values)
