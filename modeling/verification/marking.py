"""Two sides of a case, with the features that drove its score marked in them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from modeling.evaluation.case_results import Evidence
from modeling.evaluation.cases import Case
from modeling.review.cutting import cut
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
    forms = {
        form: mark
        for each, mark in _marks(evidence)
        for form in [questioned[start:end] for start, end in each.spans] or [each.feature.replace("↵", "\n")]
        # A lone letter is part of too many other words.
        if form.strip() and not (len(form) == 1 and form.isalpha())
    }
    return Marked(
        [_pieces(text.original, _places(text.original, forms)) for text in case.references],
        marked_questioned(questioned, evidence),
        [each for each in evidence if each.weight < 0],
        [each for each in evidence if each.weight > 0],
    )


def marked_questioned(text: str, evidence: Sequence[Evidence]) -> list[Piece]:
    return _pieces(text, [(*span, mark) for each, mark in _marks(evidence) for span in each.spans])


def _marks(evidence: Sequence[Evidence]) -> list[tuple[Evidence, str]]:
    """Weightiest last, so that it paints over the others."""
    return [(each, "for-different" if each.weight > 0 else "for-same") for each in reversed(evidence)]


def _places(text: str, forms: dict[str, str]) -> Iterable[tuple[int, int, str]]:
    for form, mark in forms.items():
        start = -1
        while (start := text.find(form, start + 1)) >= 0:
            yield start, start + len(form), mark


def _pieces(text: str, places: Iterable[tuple[int, int, str]]) -> list[Piece]:
    return [Piece(part, mark or "") for part, mark in cut(text, places)]
