"""Scoring texts with a project's active model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from annotation.messages import Refusal
from annotation.models import Project
from modeling.methods.classifier import Classifier
from modeling.methods.verdicts import Verdict, verdicts
from modeling.models import Run
from modeling.runs.activation import active_run
from modeling.runs.loading import model_of
from modeling.runs.merging import Merged
from modeling.text.analysis import Text


@dataclass(frozen=True)
class Scorer:
    """The active model, its thresholds and the labels' keys, as they were when it was made."""

    run_number: int
    model: Classifier
    trained_keys: list[str]
    keys: list[str]
    merged: np.ndarray
    """Trained keys × today's keys: true where the one has become the other."""
    thresholds: list[float]

    @classmethod
    def of(cls, project: Project) -> Self:
        run = active_run(project)
        if run is None:
            raise Refusal("This project has no model yet. Press Retrain, or run “miwake train”.")
        return cls.of_run(run)

    @classmethod
    def of_run(cls, run: Run) -> Self:
        today = Merged.of(run)
        return cls(
            run_number=run.number,
            model=model_of(run),
            trained_keys=[label["key"] for label in run.labels],
            keys=[label.key for label in today.labels],
            merged=np.array(today.places)[:, None] == np.arange(len(today.labels)),
            thresholds=today.converted(run.saved_thresholds or run.thresholds),
        )

    def score(self, given: Sequence[str | Text]) -> list[Verdict]:
        """Labels merged since the run add up their scores, and keep the threshold of the one that remains."""
        texts = [Text(text) if isinstance(text, str) else text for text in given]
        merged = self.merged[[self.trained_keys.index(key) for key in self.model.classes_]]
        return verdicts(self.model, texts, self.keys, merged, self.thresholds)
