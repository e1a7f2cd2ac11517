"""What a run answered for each case that it was tested on. It needs NumPy alone."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from hashlib import blake2b
from typing import Self

import numpy as np
from numpy.typing import NDArray

from modeling.evaluation.predictions import Predictions

NO_ITEM = 0
NO_ROTATION = -1


@dataclass(frozen=True)
class Evidence:
    feature: str
    """Readable: a piece of text, with 〈名詞〉 and the like for masked words and ↵ for a line break."""
    family: str
    """"characters", "words" or "style"; for the thesis's methods "word", "particles", "pos" or "comma"."""
    weight: float
    """Positive speaks for "different", negative for "same"."""
    spans: tuple[tuple[int, int], ...]
    """Where the questioned text has it, in code points. Empty for a habit of the references that it lacks."""


@dataclass(frozen=True)
class CaseResult:
    questioned: tuple[int, ...]
    """The ids of the posts that `authors.joined` makes the questioned text of."""
    references: tuple[tuple[int, ...], ...]
    """The same for each reference text."""
    author: str
    """Of the references; empty if unknown."""
    questioned_author: str
    length: int
    """Of the questioned text, in characters."""
    rotation: int
    """From 0. `NO_ROTATION` for a project's pair that is scored beside the run's own cases."""
    truth: bool
    """True for "different", as are `predicted` and `style_predicted`."""
    score: float
    predicted: bool
    style_score: float
    style_predicted: bool
    threshold: float
    prior: float
    """With `threshold`, that of the model that scored it (`Verifier.prior_`)."""
    item_id: int = NO_ITEM
    evidence: tuple[Evidence, ...] = ()
    """From the model that scored it. Kept for each model's worst errors only."""


@dataclass(frozen=True, eq=False)
class CaseResults:
    """`CaseResult`s as columns of the same names; `results[row]` gives one back."""

    author: NDArray[np.str_]
    questioned_author: NDArray[np.str_]
    length: NDArray[np.integer]
    rotation: NDArray[np.integer]
    truth: NDArray[np.bool_]
    score: NDArray[np.floating]
    predicted: NDArray[np.bool_]
    style_score: NDArray[np.floating]
    style_predicted: NDArray[np.bool_]
    threshold: NDArray[np.floating]
    prior: NDArray[np.floating]
    item_id: NDArray[np.integer]
    reference_count: NDArray[np.integer]
    # A number that another run's case has only if it is made of the same posts.
    name: NDArray[np.int64]
    # Each row's posts and evidence as JSON, end to end, so that reading one row parses no other.
    details: NDArray[np.uint8]
    detail_starts: NDArray[np.integer]

    @classmethod
    def of(cls, rows: Sequence[CaseResult]) -> Self:
        details = [
            json.dumps([row.questioned, row.references, [vars(each) for each in row.evidence]]).encode()
            for row in rows
        ]
        return cls(
            **{name: np.array([getattr(row, name) for row in rows]) for name in _COLUMNS},
            reference_count=np.array([len(row.references) for row in rows]),
            name=_names(rows),
            details=np.frombuffer(b"".join(details), np.uint8),
            detail_starts=np.cumsum([0, *map(len, details)]),
        )

    def __len__(self) -> int:
        return len(self.truth)

    def __getitem__(self, row: int) -> CaseResult:
        start, end = self.detail_starts[row], self.detail_starts[row + 1]
        questioned, references, evidence = json.loads(self.details[start:end].tobytes())
        return CaseResult(
            questioned=tuple(questioned),
            references=tuple(map(tuple, references)),
            evidence=tuple(
                Evidence(**each | {"spans": tuple(map(tuple, each["spans"]))}) for each in evidence
            ),
            **{name: getattr(self, name)[row].item() for name in _COLUMNS},
        )

    @property
    def tested(self) -> NDArray[np.bool_]:
        """The rows that the run's figures come from."""
        return self.rotation != NO_ROTATION

    def predictions(self, by_style: bool = False) -> Predictions:
        """The tested rows, for `metrics.figures`, with the classes of `cases.KEYS`. An id is a row here."""
        score = self.style_score if by_style else self.score
        return Predictions(
            item_ids=np.arange(len(self)),
            truth=self.truth.astype(int),
            predicted=(self.style_predicted if by_style else self.predicted).astype(int),
            scores=np.column_stack([1 - score, score]),
            groups=np.unique(self.author, return_inverse=True)[1],
            tested=self.tested,
        ).select(self.tested)

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, **vars(self))
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            return cls(**arrays)


def _names(rows: Sequence[CaseResult]) -> NDArray[np.int64]:
    posts = (json.dumps([row.questioned, row.references]).encode() for row in rows)
    names = np.frombuffer(b"".join(blake2b(each, digest_size=8).digest() for each in posts), "<i8").copy()
    # Two of a project's pairs can be made of the same posts, and must not share a name.
    order = np.argsort(names, kind="stable")
    names[order] += np.arange(len(names)) - np.searchsorted(names[order], names[order])
    return names


_COLUMNS = {field.name for field in fields(CaseResult)} & {field.name for field in fields(CaseResults)}
