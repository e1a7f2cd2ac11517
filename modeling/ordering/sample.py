"""A run's figures on the items that were drawn at random, which the model's choice has not skewed."""

from dataclasses import dataclass, replace
from typing import Any

from annotation.formats.cells import batches
from annotation.models import Item
from modeling.models import Run
from modeling.models.ordering import Pick
from modeling.ordering.units import answered, items_of, those_that, unit_column
from modeling.runs.results import keys_of, stored_predictions

# With fewer of a label, its figures are too loose to act on.
FEW = 10


@dataclass(frozen=True)
class SampleClass:
    key: str
    support: int
    share: float
    share_interval: tuple[float, float]
    share_of_all: float
    """Among all the run's labelled items."""
    precision: float | None
    recall: float | None
    f1: float | None
    intervals: dict[str, Any]


@dataclass(frozen=True)
class Sample:
    items: int
    tested: int
    chosen: int
    """How many of the `tested` items, from which the run's own figures come, a model or a search chose."""
    macro_f1: float | None = None
    accuracy: float | None = None
    auc: float | None = None
    intervals: dict[str, Any] | None = None
    classes: tuple[SampleClass, ...] = ()

    @property
    def few(self) -> bool:
        return any(each.support < FEW for each in self.classes)


def random_sample(run: Run) -> Sample | None:
    """None unless the run has items that the queue picked."""
    project = run.project
    picks = list(project.picks.values_list("unit", "why", "drawn_with", "answered"))
    if not (picks and run.figures) or project.task == "attribution":
        return None
    import numpy as np

    from modeling.evaluation.metrics import figures
    from modeling.verification.tested import case_results

    reached = {unit for unit, *_, known in picks if known}
    reached |= those_that(project, (unit for unit, *_, known in picks if not known), answered())
    rows = stored_predictions(run)
    ids = case_results(run).item_id if project.item_kind == Item.Kind.PAIR else rows.item_ids
    unit_of = {
        item: unit
        for some in batches(reached)
        for item, unit in items_of(project, some).values_list("id", unit_column(project))
    }
    units = np.array([unit_of.get(item, 0) for item in ids.tolist()])
    in_run = set(units.tolist()) - {0}
    drawn = np.isin(units, [unit for unit, _, drawn_with, _ in picks if drawn_with in in_run])
    hard = np.isin(units, [unit for unit, why, *_ in picks if why in (Pick.Why.MODEL, Pick.Why.SEED)])
    sample = Sample(int(drawn.sum()), int(rows.tested.sum()), int((hard & rows.tested).sum()))
    if not sample.items:
        return sample if sample.chosen else None
    found = figures(replace(rows, tested=drawn), keys_of(run), run.seed)
    flagged, everywhere = (
        np.sum(found["confusion"], axis=0),
        np.bincount(rows.truth, minlength=len(run.labels)),
    )
    classes = tuple(
        _class(key, each, sample.items, int(flagged[at]), float(everywhere[at] / len(rows)))
        for at, (key, each) in enumerate(found["classes"].items())
    )
    # With one label in the sample, a mean over the labels would flatter.
    names = ("macro_f1", "accuracy", "auc") if found["auc"] is not None else ("accuracy",)
    intervals = {name: found["intervals"][name] for name in names}
    intervals["accuracy"] = _widened(intervals["accuracy"], found["accuracy"], sample.items)
    return replace(sample, **{name: found[name] for name in names}, intervals=intervals, classes=classes)


def _class(key: str, found: dict[str, Any], items: int, flagged: int, share_of_all: float) -> SampleClass:
    support, drawn = found["support"], found["intervals"]
    share = support / items
    return SampleClass(
        key,
        support,
        share,
        _widened([min(end / items, 1) for end in drawn["support"]], share, items),
        share_of_all,
        found["precision"] if flagged else None,
        found["recall"] if support else None,
        found["f1"] if support else None,
        {
            "precision": _widened(drawn["precision"], found["precision"], flagged) if flagged else None,
            "recall": _widened(drawn["recall"], found["recall"], support) if support else None,
            "f1": drawn["f1"],
        },
    )


def _widened(bootstrap: list[float] | None, share: float, count: int) -> tuple[float, float]:
    """To Wilson's interval, where that is wider: resampling 0 of 30 gives 0 every time."""
    from scipy.stats import binomtest

    wilson = binomtest(round(share * count), count).proportion_ci(method="wilson")
    low, high = bootstrap or wilson
    return min(low, float(wilson.low)), max(high, float(wilson.high))
