"""A run's predictions under today's labels, as it would serve them."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from annotation.labels import current_labels
from annotation.messages import Refusal
from annotation.models import Label
from modeling.models import Run
from modeling.runs.results import rarest_key

if TYPE_CHECKING:
    from modeling.evaluation.predictions import Predictions


@dataclass(frozen=True)
class Merged:
    """Labels merged since the run add up their scores, and keep the threshold of the one that remains."""

    run: Run
    labels: list[Label]
    places: list[int]
    """For each class of the run, its index in `labels`."""

    @classmethod
    def together(cls, *runs: Run) -> list[Self]:
        """Each over the labels of them all."""
        today = current_labels(runs[0].project)
        became = [[today[each["id"]] for each in run.labels] for run in runs]
        labels = list(dict.fromkeys(label for own in became for label in own))
        index = {label: at for at, label in enumerate(labels)}
        return [
            cls(run, labels, [index[label] for label in own]) for run, own in zip(runs, became, strict=True)
        ]

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls.together(run)[0]

    @property
    def thresholds(self) -> list[float]:
        return self.converted(self.run.thresholds)

    def converted(self, thresholds: list[float]) -> list[float]:
        """A label that the run does not have scores 0, so any threshold does for it."""
        own = dict(zip((each["id"] for each in self.run.labels), thresholds, strict=True))
        inherited = dict(zip(self.places, thresholds, strict=True))
        return [own.get(label.id, inherited.get(at, 1)) for at, label in enumerate(self.labels)]

    def label(self, key: str = "") -> Label:
        """By today's key. The default is the label that a filter is most likely after."""
        by_key = {label.key: label for label in self.labels}
        if not key:
            keys = [each["key"] for each in self.run.labels]
            return by_key.get("harmful") or self.labels[self.places[keys.index(rarest_key(self.run))]]
        if key not in by_key:
            raise Refusal(
                "This run has no label “%(label)s”. It has: %(labels)s.",
                label=key[:100],
                labels=", ".join(by_key),
            )
        return by_key[key]

    def class_of(self, label: Label) -> int:
        """The class of the run that is this label, or failing that one that was merged into it."""
        ids = [each["id"] for each in self.run.labels]
        return ids.index(label.id) if label.id in ids else self.places.index(self.labels.index(label))

    def convert(self, rows: "Predictions") -> "Predictions":
        import numpy as np

        if self.places == list(range(len(self.labels))):
            return rows
        places = np.array(self.places)
        scores = rows.scores @ (places[:, None] == np.arange(len(self.labels)))
        rows = replace(rows, truth=places[rows.truth], predicted=places[rows.predicted], scores=scores)
        return rows if len(set(self.places)) == len(places) else rows.decided_at(self.thresholds)
