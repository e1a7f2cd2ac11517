"""A finished run's classes and predictions, as they read today."""

from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from django.db.models import F, Min

from annotation.messages import Refusal
from annotation.models import Label, Ruling
from modeling.models import Run
from modeling.runs.run_files import read_file

if TYPE_CHECKING:
    from modeling.evaluation.predictions import Predictions


@dataclass(frozen=True)
class RunClass:
    index: int
    key: str
    """As it was in the run; its figures are stored under it."""
    label: Label
    """Under its present name, and perhaps retired or merged since."""

    @property
    def label_id_today(self) -> int:
        return self.label.merged_into_id or self.label.id


def classes_of(run: Run) -> list[RunClass]:
    labels = run.project.labels.select_related("merged_into").in_bulk()
    return [RunClass(index, each["key"], labels[each["id"]]) for index, each in enumerate(run.labels)]


def keys_of(run: Run) -> list[str]:
    return [each["key"] for each in run.labels]


def class_index(run: Run, key: str) -> int:
    keys = keys_of(run)
    if key not in keys:
        raise Refusal(
            "This run has no label “%(label)s”. It has: %(labels)s.", label=key[:100], labels=", ".join(keys)
        )
    return keys.index(key)


def require_figures(run: Run) -> None:
    if run.figures is None:
        raise Refusal("This run had too few labels to be tested. Label more items, then retrain.")


def rarest_key(run: Run) -> str:
    """The class whose threshold is shown first: usually the one that a filter is after."""
    require_figures(run)
    if "patterns" in run.report:
        # They never answer slander, so its threshold would move nothing.
        return "sarcasm"
    if run.project.item_kind == "pair":
        return "different"
    support = {key: run.figures["classes"][key]["support"] for key in keys_of(run)}
    return min(support, key=lambda key: (not support[key], support[key]))


def tested_predictions(run: Run, closed: bool = False) -> "Predictions":
    """The rows that the run's figures come from, or those of its closed test."""
    predictions = stored_predictions(run, closed)
    return predictions if predictions.tested.all() else predictions.select(predictions.tested)


def stored_predictions(run: Run, closed: bool = False) -> "Predictions":
    """With the rows that count in no figure."""
    from modeling.evaluation.predictions import Predictions

    require_figures(run)
    if closed and not run.closed_predictions_file:
        raise Refusal("This run has no closed test.")
    if run.project.item_kind == "pair":
        from modeling.verification.tested import all_predictions

        return all_predictions(run)
    return read_file(run.closed_predictions_file if closed else run.predictions_file, Predictions.from_bytes)


def corrections_since(run: Run) -> int:
    """How many items a ruling has relabelled since the run froze its labels."""
    frozen = run.created - timedelta(seconds=run.seconds)
    rulings = Ruling.objects.filter(created__gt=frozen)
    first_of_each = rulings.values("item").annotate(first=Min("id")).values("first")
    relabelled = Ruling.objects.filter(id__in=first_of_each, previous__project=run.project)
    return relabelled.exclude(previous=F("item__label")).count()
