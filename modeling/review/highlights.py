"""The words that drove a prediction, placed in their text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from modeling.evaluation.reasons import Reasons
from modeling.models import Run
from modeling.review.cutting import cut
from modeling.runs.results import RunClass
from modeling.runs.run_files import read_file

# Of the weightiest reason. Any less, and most words of a short text would be marked.
FAINTEST = 0.15


@dataclass(frozen=True)
class Highlight:
    text: str
    towards: RunClass
    weight: float
    strength: float
    """From 0 to 1, beside the text's weightiest."""
    against: bool
    """It spoke for another label than the predicted one."""
    spans: list[tuple[int, int]]


@dataclass(frozen=True)
class Highlighted:
    highlights: list[Highlight]
    """Weightiest first."""
    pieces: list[tuple[str, Highlight | None]]

    @property
    def by_label(self) -> list[list[Highlight]]:
        groups: dict[int, list[Highlight]] = {}
        for each in sorted(self.highlights, key=lambda each: each.against):
            groups.setdefault(each.towards.index, []).append(each)
        return list(groups.values())


def highlighted(
    text: str, places: Iterable[tuple[int, int, int, float]], classes: Sequence[RunClass], predicted: int
) -> Highlighted:
    """A place is a class, a start, an end and a weight."""
    spans: dict[tuple[float, int, str], list[tuple[int, int]]] = {}
    for label, start, end, weight in places:
        spans.setdefault((weight, label, text[start:end]), []).append((start, end))
    top = max((weight for weight, _, _ in spans), default=0)
    highlights = [
        Highlight(word, classes[label], weight, weight / top, label != predicted, found)
        for (weight, label, word), found in sorted(spans.items(), reverse=True)
        if weight > FAINTEST * top
    ]
    marks = [(*span, each) for each in reversed(highlights) for span in each.spans]
    return Highlighted(highlights, cut(text, marks))


def stored_highlights(
    run: Run, item_id: int, text: str, classes: Sequence[RunClass], predicted: int
) -> Highlighted:
    """From the model that was tested on the item. There are none unless it erred."""
    reasons = reasons_of(run)
    places = reasons.places_of(item_id) if reasons else []
    return highlighted(text, [place[1:] for place in places], classes, predicted)


def reasons_of(run: Run) -> Reasons | None:
    return _read(str(run.reasons_file)) if run.reasons_file else None


@lru_cache(maxsize=4)
def _read(name: str) -> Reasons:
    return read_file(name, Reasons.from_bytes)
