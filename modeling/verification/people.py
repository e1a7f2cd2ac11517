"""Annotators beside the model, on the project's pairs whose answer is known."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from annotation.models import Annotation
from modeling.evaluation.cases import KEYS
from modeling.evaluation.pair_measures import Flags, c_at_1, close_calls
from modeling.models import Run
from modeling.verification.tested import case_results

MAJORITY = "majority"


@dataclass(frozen=True, eq=False)
class Person:
    """Today's answers of one annotator, or of the majority, on the pairs that the run scored."""

    key: str
    name: str
    rows: np.ndarray
    """Of `case_results`."""
    truth: Flags
    answered: Flags
    right: Flags


def people(run: Run) -> list[Person]:
    row_of = {id: row for row, id in enumerate(case_results(run).item_id.tolist())}
    given = Annotation.objects.filter(
        item__project=run.project, item__same_author__isnull=False, current=True, label__isnull=False
    ).order_by("annotator__name")
    truths: dict[int, bool] = {}
    answers: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for item, same, person, name, key in given.values_list(
        "item", "item__same_author", "annotator", "annotator__name", "label__key"
    ):
        if (row := row_of.get(item)) is not None:
            truths[row] = not same
            answers[str(person), name][row] = key
            votes[row][key] += 1
    if len(answers) > 1:
        answers = {(MAJORITY, ""): {row: _majority(each) for row, each in votes.items()}, **answers}
    found = []
    for (key, name), own in answers.items():
        truth, said = np.array([truths[row] for row in own]), np.array(list(own.values()))
        right = said == np.array(KEYS)[truth.astype(int)]
        found.append(Person(key, name, np.array(list(own)), truth, np.isin(said, KEYS), right))
    return found


def comparison(run: Run, person: Person) -> dict[str, object]:
    results, rows = case_results(run), person.rows
    model_right = results.predicted[rows] == person.truth
    return {
        "key": person.key,
        "name": person.name,
        "pairs": len(rows),
        "unanswered": int((~person.answered).sum()),
        "accuracy": float(person.right.mean()),
        "c_at_1": c_at_1(person.right, ~person.answered),
        "model_accuracy": float(model_right.mean()),
        "model_c_at_1": c_at_1(model_right, close_calls(results.score[rows], results.threshold[rows])),
    }


def _majority(votes: Counter[str]) -> str:
    key, count = votes.most_common(1)[0]
    return key if 2 * count > votes.total() else "unknown"
