"""Every slice that is worth trying on a run's rows. None of it looks at the errors."""

import hashlib
import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from modeling.slices.subjects import Subject
from modeling.text.traits import traits_of
from modeling.text.words import cut

FEWEST_ROWS = 5
# Of each kind, the largest.
MOST_OF_A_KIND = 20_000
# A longer value is a text, not a category.
LONGEST_VALUE = 80
_QUANTILES = (0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95)
_FEW_NUMBERS = 10
_REPORT_EVERY = 1000


@dataclass(frozen=True)
class Rule:
    """What puts a row in a slice: a value, or a number from `least` to `most`."""

    kind: str
    value: str = ""
    column: str = ""
    least: float | None = None
    most: float | None = None

    @property
    def key(self) -> str:
        """The same in every run, and safe in an address."""
        digest = hashlib.sha256(json.dumps(vars(self)).encode()).hexdigest()
        return f"{self.kind}-{digest[:12]}"


def candidates(subjects: Sequence[Subject], progress: Callable[[float], None]) -> dict[Rule, np.ndarray]:
    """Each slice's positions in `subjects`."""
    by_value: dict[tuple[str, ...], list[int]] = defaultdict(list)
    measured: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    for at, subject in enumerate(subjects):
        if not at % _REPORT_EVERY:
            progress(at / len(subjects))
        values = set(_values(subject))
        measured["length", ""][at] = len(subject.text)
        if subject.references is not None:
            measured["references", ""][at] = subject.references
        for column, value in _cells(subject.columns or {}):
            if (number := _number(value)) is not None:
                measured["column", column][at] = number
            if 0 < len(written := str(value)) <= LONGEST_VALUE and written != subject.text:
                values.add(("column", written, column))
        for each in values:
            by_value[each].append(at)

    def sizeable(rows: Any) -> bool:
        return FEWEST_ROWS <= len(rows) <= len(subjects) - FEWEST_ROWS

    of_kind: dict[str, list[tuple[Rule, np.ndarray]]] = defaultdict(list)
    for (kind, column), numbers in measured.items():
        if kind != "column" or len(set(numbers.values())) > _FEW_NUMBERS:
            of_kind[kind] += [each for each in _ranges(kind, column, numbers) if sizeable(each[1])]
    for (kind, value, *named), rows in sorted(by_value.items()):
        if sizeable(rows):
            of_kind[kind].append((Rule(kind, value, "".join(named)), np.array(rows)))
    largest = (sorted(found, key=lambda each: -len(each[1]))[:MOST_OF_A_KIND] for found in of_kind.values())
    return {rule: rows for found in largest for rule, rows in found}


def _values(subject: Subject) -> Iterator[tuple[str, ...]]:
    named = {
        "thread": subject.thread,
        "author": subject.author,
        "reference-author": subject.reference_author,
        "source": subject.source,
        "kind": subject.kind,
    }
    yield from ((kind, value) for kind, value in named.items() if value)
    yield from (("annotator", name) for name, _ in subject.votes)
    if len({label for _, label in subject.votes}) > 1:
        yield "disagreement", ""
    yield from (("trait", key) for key in traits_of(subject.text))
    yield from (("word", word.lemma) for word in cut(subject.text) if len(word.lemma) <= LONGEST_VALUE)


def _cells(columns: dict[str, Any], within: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in columns.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{within}{name}.")
        else:
            for each in value if isinstance(value, list) else [value]:
                if isinstance(each, str | int | float):
                    yield within + name, each


def _number(value: Any) -> float | None:
    """A table's numbers come as text."""
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def _ranges(kind: str, column: str, numbers: dict[int, float]) -> Iterator[tuple[Rule, np.ndarray]]:
    """Both ends at several depths, and the two middle quarters."""
    rows, values = np.array(list(numbers)), np.array(list(numbers.values()), float)
    cuts = np.quantile(values, _QUANTILES, method="lower").tolist()
    ends = [(None, most) for most in cuts[:4]] + [(least, None) for least in cuts[3:]]
    for least, most in dict.fromkeys([*ends, (cuts[2], cuts[3]), (cuts[3], cuts[4])]):
        fits = (values >= (-np.inf if least is None else least)) & (
            values <= (np.inf if most is None else most)
        )
        yield Rule(kind, "", column, least, most), rows[fits]
