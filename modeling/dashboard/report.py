"""A run's stored figures, laid out for the dashboard's tables. Each figure knows the items behind it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from annotation.labels import current_labels
from annotation.models import Project
from modeling.models import Run
from modeling.runs.results import RunClass

# With more classes the matrix is unreadable, and its largest cells are listed instead.
MATRIX_CLASSES = 12
LISTED_CONFUSIONS = 15
CHARTED_LABELS = 8


@dataclass(frozen=True)
class Figure:
    name: str
    value: float | None
    interval: list[float] | None
    query: str
    index: int | None = None
    """Of its class, if it has one."""
    fixed: bool = False
    """The slider leaves it alone."""
    complement: bool = False
    """It is 1 minus the figure that `name` names."""


@dataclass(frozen=True)
class Cell:
    truth: RunClass
    predicted: RunClass
    count: int
    support: int

    @property
    def share(self) -> float:
        return self.count / max(self.support, 1)

    @property
    def percent(self) -> int:
        """Halves round up, as in the browser."""
        return int(100 * self.count / max(self.support, 1) + 0.5)

    @property
    def query(self) -> str:
        return urlencode({"truth": self.truth.key, "predicted": self.predicted.key})


def overall_figures(run: Run) -> dict[str, Figure]:
    return {name: _figure(run.figures, name, "") for name in run.figures["intervals"]}


def class_figures(run: Run, each: RunClass, closed: bool = False) -> dict[str, Figure]:
    """Precision is about the items predicted as the class, recall those labelled so, and F1 both."""
    sides = {"precision": "predicted", "recall": "truth", "f1": "either", "auc": "either", "support": "truth"}
    stored = (run.report["closed"] if closed else run.figures)["classes"][each.key]
    test = {"test": "closed"} if closed else {}
    return {
        name: _figure(stored, name, urlencode({side: each.key, **test}), each.index)
        for name, side in sides.items()
    }


def class_baseline(run: Run, each: RunClass) -> dict[str, float]:
    """Answering this label every time, which has a recall of 1."""
    share = run.figures["classes"][each.key]["support"] / run.figures["support"]
    return {"precision": share, "f1": 2 * share / (1 + share)}


def matrix(run: Run, classes: list[RunClass]) -> list[list[Cell]]:
    return [
        [Cell(truth, predicted, count, support) for predicted, count in zip(classes, counts, strict=True)]
        for truth, counts in zip(classes, run.figures["confusion"], strict=True)
        for support in [sum(counts)]
    ]


def commonest_confusions(cells: list[list[Cell]]) -> list[Cell]:
    wrong = [cell for row in cells for cell in row if cell.count and cell.truth is not cell.predicted]
    return sorted(wrong, key=lambda cell: -cell.count)[:LISTED_CONFUSIONS]


def history(project: Project, runs: Iterable[Run], active_id: int | None) -> dict[str, Any]:
    """The chart of F1 across runs. A renamed label keeps its line; a merged one's line ends."""
    runs = sorted((run for run in runs if run.figures), key=lambda run: run.number)
    if not runs:
        return {}
    f1 = [{each["id"]: run.figures["classes"][each["key"]] for each in run.labels} for run in runs]
    labels = [label for id, label in current_labels(project).items() if id == label.id and id in f1[-1]]
    return {
        "numbers": [run.number for run in runs],
        "addresses": [run.get_absolute_url() for run in runs],
        "active": [run.id == active_id for run in runs],
        "macro_f1": [run.figures["macro_f1"] for run in runs],
        "intervals": [run.figures["intervals"]["macro_f1"] for run in runs],
        "labels": [
            {
                "name": label.name,
                "colour": label.colour,
                "f1": [row[label.id]["f1"] if row.get(label.id, {}).get("support") else None for row in f1],
            }
            for label in (labels if len(labels) <= CHARTED_LABELS else [])
        ],
    }


def _figure(stored: Mapping[str, Any], name: str, query: str, index: int | None = None) -> Figure:
    return Figure(name, stored[name], stored["intervals"][name], query, index)
