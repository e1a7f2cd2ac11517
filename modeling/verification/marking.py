"""Two sides of a case, with the features that drove its score marked in them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from modeling.evaluation.case_results import Evidence
from modeling.evaluation.cases import Case
from modeling.text.habits import Piece


@dataclass(frozen=True)
class Marked:
    references: list[list[Piece]]
    questioned: list[Piece]
    for_same: list[Evidence]
    for_different: list[Evidence]


def marked(case: Case, evidence: Sequence[Evidence]) -> Marked:
    """Evidence has places in the questioned text only; the references are marked where they read the same."""
    questioned = case.questioned.original
    # Weightiest last, so that it paints over the others.
    marks = [(each, "for-different" if each.weight > 0 else "for-same") for each in reversed(evidence)]
    forms = {
        form: mark
        for each, mark in marks
        for form in [questioned[start:end] for start, end in each.spans] or [each.feature.replace("↵", "\n")]
        # A lone letter is part of too many other words.
        if form.strip() and not (len(form) == 1 and form.isalpha())
    }
    return Marked(
        [_pieces(text.original, _places(text.original, forms)) for text in case.references],
        _pieces(questioned, [(*span, mark) for each, mark in marks for span in each.spans]),
        [each for each in evidence if each.weight < 0],
        [each for each in evidence if each.weight > 0],
    )


def _places(text: str, forms: dict[str, str]) -> Iterable[tuple[int, int, str]]:
    for form, mark in forms.items():
        start = -1
        while (start := text.find(form, start + 1)) >= 0:
            yield start, start + len(form), mark


def _pieces(text: str, places: Iterable[tuple[int, int, str]]) -> list[Piece]:
    marks = [""] * len(text)
    for start, end, mark in places:
        marks[start:end] = [mark] * (end - start)
    pieces, start = [], 0
    for mark, run in groupby(marks):
        end = start + len(list(run))
        pieces.append(Piece(text[start:end], mark))
        start = end
    return pieces
