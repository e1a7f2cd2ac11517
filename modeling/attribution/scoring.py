"""Ranking the candidate authors of a text with a project's active model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from annotation.labels import current_labels
from annotation.messages import Refusal
from annotation.models import Label, Project
from modeling.attribution.limits import CANDIDATES, FEWEST_CHARACTERS, MOST_CHARACTERS
from modeling.methods.attribution.attributor import Attributor, Evidence
from modeling.methods.verdicts import Verdict
from modeling.models import Run
from modeling.runs.activation import active_run
from modeling.runs.loading import model_of
from modeling.text.analysis import Text
from modeling.text.substance import has_japanese

EVIDENCE = 8


@dataclass(frozen=True)
class Candidate:
    author: Label
    score: float
    evidence: list[Evidence]


@dataclass(frozen=True)
class Ranking:
    characters: int
    authors: int
    candidates: list[Candidate]
    """Closest first. Empty if the text is too short to tell, or hardly Japanese."""
    trial: dict[str, Any] | None
    """How the ranking fared at the longest length tried that the text reaches."""


@dataclass(frozen=True)
class Ranker:
    run_number: int
    model: Attributor
    authors: list[Label]
    owners: np.ndarray
    """For each of the model's columns, its place in `authors`: some may have been merged since the run."""

    @classmethod
    def of(cls, run: Run) -> Self:
        model = model_of(run)
        assert isinstance(model, Attributor)
        today = current_labels(run.project)
        ids, owners = np.unique([today[each].id for each in run.report["candidates"]], return_inverse=True)
        return cls(run.number, model, [today[each] for each in ids.tolist()], owners)

    def rank(self, given: str, most: int = CANDIDATES) -> Ranking:
        if len(given) > MOST_CHARACTERS:
            raise Refusal("At most %(limit)s characters can be scored at once.", limit=MOST_CHARACTERS)
        text, characters = Text(given), len("".join(given.split()))
        if characters < FEWEST_CHARACTERS or not has_japanese(given, FEWEST_CHARACTERS):
            return Ranking(characters, len(self.authors), [], None)
        columns = self.model.predict_proba([text])[0]
        scores = np.bincount(self.owners, columns)
        candidates = [
            Candidate(
                self.authors[at],
                float(scores[at]),
                self.model.evidence(text, self._key(at, columns), EVIDENCE),
            )
            for at in np.argsort(-scores, kind="stable")[:most]
        ]
        reached = [trial for trial in self.model.trials_ if trial["length"] <= characters]
        return Ranking(characters, len(self.authors), candidates, reached[-1] if reached else None)

    def score(self, given: Sequence[str]) -> list[Verdict]:
        """Names the closest author of any text. The shorter it is, the flatter its scores."""
        keys, verdicts = [author.key for author in self.authors], []
        for text in map(Text, given):
            columns = self.model.predict_proba([text])[0]
            scores = np.bincount(self.owners, columns)
            best = int(scores.argmax())
            (reasons,) = self.model.explain([text], [self._key(best, columns)])
            verdicts.append(Verdict(keys[best], dict(zip(keys, scores.tolist(), strict=True)), reasons))
        return verdicts

    def _key(self, author: int, columns: np.ndarray) -> str:
        """The model's own key for the author, or for the closest of those merged into them."""
        return str(self.model.classes_[np.where(self.owners == author, columns, -1).argmax()])


def scorer(project: Project) -> Ranker:
    run = active_run(project)
    if run is None:
        raise Refusal("This project has no model yet. Press Retrain, or run “miwake train”.")
    return Ranker.of(run)
