"""Why each model of a run erred, and what it had learnt from. Places and numbers only, never a text."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from modeling.evaluation.splits import Example, Fold
    from modeling.methods.classifier import Classifier, Reason
    from modeling.text.analysis import Text

NO_THREAD = -1
PLACE = np.dtype([("item", "i8"), ("label", "i4"), ("start", "i4"), ("end", "i4"), ("weight", "f4")])
Place = tuple[int, int, int, int, float]


@dataclass(frozen=True, eq=False)
class Reasons:
    places: np.ndarray
    """Of `PLACE`, by item: a span of its text, in code points, that spoke for a class."""
    item_ids: NDArray[np.integer]
    truth: NDArray[np.integer]
    threads: NDArray[np.integer]
    scored_by: NDArray[np.integer]
    """Each item's model, as a row of `trained`."""
    trained: NDArray[np.bool_]
    """Models × items."""

    @classmethod
    def of(
        cls, places: list[Place], rows: Sequence["Example"], keys: list[str], folds: Sequence["Fold"]
    ) -> Self:
        scored_by, trained = np.zeros(len(rows), np.int8), np.zeros((len(folds) or 1, len(rows)), bool)
        for number, fold in enumerate(folds):
            scored_by[fold.held_out], trained[number, fold.train] = number, True
        numbers = {"": NO_THREAD}
        return cls(
            places=np.sort(np.array(places, PLACE), order="item"),
            item_ids=np.array([row.item_id for row in rows]),
            truth=np.array([keys.index(row.label) for row in rows], np.int32),
            threads=np.array([numbers.setdefault(row.thread, len(numbers)) for row in rows], np.int32),
            scored_by=scored_by,
            trained=trained,
        )

    def places_of(self, item_id: int) -> list[Place]:
        first, last = self.places["item"].searchsorted([item_id, item_id + 1])
        return self.places[first:last].tolist()

    def learnt_before(self, row: int) -> NDArray[np.bool_]:
        """The items of other threads that the model which scored this one was trained on."""
        elsewhere = (self.threads != self.threads[row]) | (self.threads == NO_THREAD)
        return self.trained[self.scored_by[row]] & elsewhere

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, **vars(self))
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            return cls(**arrays)


def error_places(
    model: "Classifier", rows: Sequence["Example"], predicted: Sequence[int], keys: list[str]
) -> list[Place]:
    """For the rows that it got wrong: what spoke for its answer, and what spoke for their label."""
    known = set(model.classes_)
    asked = [
        (row, key)
        for row, answer in zip(rows, predicted, strict=True)
        if keys[answer] != row.label
        for key in (keys[answer], row.label)
        if key in known
    ]
    if not asked:
        return []
    explained = model.explain([row.text for row, _ in asked], np.array([key for _, key in asked]))
    return [
        (row.item_id, keys.index(key), *place)
        for (row, key), reasons in zip(asked, explained, strict=True)
        for place in every_place(row.text, reasons)
    ]


def every_place(text: "Text", reasons: Sequence["Reason"]) -> Iterator[tuple[int, int, float]]:
    """A repeated word is one reason, which names only its first place. A pattern's match stands alone."""
    starts = {start for start, _ in text.spans}
    ends = {end for _, end in text.spans}
    for reason in reasons:
        found = () if hasattr(reason, "pattern") else re.finditer(re.escape(reason.text), text.original)
        whole_words = {each.span() for each in found if each.start() in starts and each.end() in ends}
        yield from ((*span, reason.weight) for span in sorted({(reason.start, reason.end), *whole_words}))
