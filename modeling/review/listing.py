"""Everything that the error browser shows beside each prediction of a page."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.labelling.context import replied_to
from annotation.models import Post
from modeling.dashboard.errors import Prediction
from modeling.models import Run
from modeling.review.columns import cells
from modeling.review.highlights import Highlighted, highlighted, stored_highlights
from modeling.review.standing import Standing, standings
from modeling.review.subjects import Subject, case_subjects
from modeling.text.habits import Piece
from modeling.verification.case_texts import read_texts
from modeling.verification.marking import marked_questioned
from modeling.verification.selecting import CaseRow

CASE_EXCERPT = 1000


@dataclass(frozen=True)
class ItemDetails:
    replies: list[Post]
    marked: Highlighted
    cells: list[tuple[str, str]]
    standing: Standing


@dataclass(frozen=True)
class CaseDetails:
    pieces: list[Piece]
    """Of the questioned text. Empty if it has been removed."""
    standing: Standing


def item_details(run: Run, rows: Sequence[Prediction], closed: bool) -> list[ItemDetails]:
    replies = replied_to([row.item.post for row in rows])
    said = standings(run.project, [Subject(row.item.id, row.item) for row in rows])
    return [
        ItemDetails(replies[row.item.post_id], marked_item(run, row, closed), cells(row.item.post), standing)
        for row, standing in zip(rows, said, strict=True)
    ]


def marked_item(run: Run, row: Prediction, closed: bool) -> Highlighted:
    classes = [each for each, _ in row.scores]
    if closed:
        # Those answers are the served model's, and the stored reasons are the folds'.
        return highlighted(row.item.text, [], classes, row.predicted.index)
    return stored_highlights(run, row.item.id, row.item.text, classes, row.predicted.index)


def case_details(run: Run, rows: Sequence[CaseRow]) -> list[CaseDetails]:
    texts = read_texts(run.project, [row.case.questioned for row in rows])
    said = standings(run.project, case_subjects(run, [row.number for row in rows]))
    return [
        CaseDetails(_opening(marked_questioned(text.original, row.case.evidence)) if text else [], standing)
        for row, text, standing in zip(rows, texts, said, strict=True)
    ]


def _opening(pieces: list[Piece]) -> list[Piece]:
    room = CASE_EXCERPT
    for at, piece in enumerate(pieces):
        if len(piece.text) > room:
            return [*pieces[:at], Piece(piece.text[:room], piece.mark), Piece("…")]
        room -= len(piece.text)
    return pieces
