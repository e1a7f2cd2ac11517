"""The cases behind a pair run's figure, most confident error first."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from annotation.messages import Refusal
from modeling.dashboard.errors import narrowed, read_selection
from modeling.evaluation.case_results import CaseResult
from modeling.evaluation.pair_measures import close_calls
from modeling.evaluation.predictions import Predictions
from modeling.models import Run
from modeling.runs.results import RunClass, classes_of
from modeling.verification.people import Person, people
from modeling.verification.tested import all_predictions, case_results


@dataclass(frozen=True)
class CaseRow:
    number: int
    case: CaseResult
    truth: RunClass
    predicted: RunClass
    score: float

    @property
    def wrong(self) -> bool:
        return self.truth.index != self.predicted.index


class SelectedCases:
    """A paginator can slice it."""

    def __init__(self, run: Run, query: Mapping[str, str]) -> None:
        self.run, self.results = run, case_results(run)
        self.selection = read_selection(run, query)
        self.by_style = query.get("variant") == "style"
        self.person = _person(run, query["person"]) if query.get("person") else None
        rows = self._rows(query.get("answer", ""))
        self.rows = narrowed(run, rows.select(self._fitting(query)[rows.item_ids]), self.selection)
        self.errors = int((self.rows.truth != self.rows.predicted).sum())

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, page: slice) -> list[CaseRow]:
        rows, classes = self.rows, classes_of(self.run)
        scores = self.results.style_score if self.by_style else self.results.score
        return [
            CaseRow(row, self.results[row], classes[truth], classes[predicted], float(scores[row]))
            for row, truth, predicted in zip(
                rows.item_ids[page].tolist(), rows.truth[page], rows.predicted[page], strict=True
            )
        ]

    def _rows(self, answer: str) -> Predictions:
        if self.by_style:
            return self.results.predictions(by_style=True)
        rows = all_predictions(self.run).decided_at(self.selection.thresholds)
        if not (person := self.person):
            return rows.select(rows.tested)
        rows = replace(rows.select(person.rows), truth=person.truth.astype(int))
        kept = {"wrong": person.answered & ~person.right, "unknown": ~person.answered}
        return rows.select(kept[answer]) if answer in kept else rows

    def _fitting(self, query: Mapping[str, str]) -> np.ndarray:
        results = self.results
        fits = np.ones(len(results), bool)
        for name, values in (("length", results.length), ("references", results.reference_count)):
            if query.get(name):
                if not (ends := re.fullmatch(r"(\d{1,9})-(\d{1,9})", query[name])):
                    raise Refusal("Write “%(name)s” as a range, such as 300-400.", name=name)
                fits &= (int(ends[1]) <= values) & (values <= int(ends[2]))
        if query.get("author"):
            fits &= results.author == query["author"]
        if query.get("close"):
            fits &= close_calls(results.score, results.threshold)
        return fits


def _person(run: Run, key: str) -> Person:
    for person in people(run):
        if person.key == key:
            return person
    raise Refusal("That person has answered none of this run's pairs whose answer is known.")
