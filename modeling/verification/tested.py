"""A pair run's stored cases, as the dashboard reads them."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from modeling.evaluation.case_results import CaseResults
from modeling.evaluation.pair_measures import aligned
from modeling.evaluation.predictions import Predictions
from modeling.models import Run
from modeling.results import require_figures
from modeling.thresholds import shares


def case_results(run: Run) -> CaseResults:
    require_figures(run)
    return _read(Path(run.predictions_file.path))


def served_threshold(run: Run) -> float:
    return shares(run.saved_thresholds or run.thresholds)[1]


def all_predictions(run: Run) -> Predictions:
    """A row for each stored case, tested or not, on the slider's scale. An id is a row of `case_results`."""
    results = case_results(run)
    scores = aligned(results.score, results.predicted, results.threshold, shares(run.thresholds)[1])
    return replace(_rows(Path(run.predictions_file.path)), scores=np.column_stack([1 - scores, scores]))


def case_names(run: Run) -> NDArray[np.int64]:
    """For each stored case, a number that another run's case has only if it is made of the same posts."""
    return _names(Path(run.predictions_file.path))


@lru_cache(maxsize=4)
def _rows(path: Path) -> Predictions:
    results = _read(path)
    every = replace(results, rotation=np.zeros(len(results), int)).predictions()
    return replace(every, tested=results.tested)


@lru_cache(maxsize=4)
def _names(path: Path) -> NDArray[np.int64]:
    results = _read(path)
    details = results.details.tobytes()
    # A row's JSON starts with its questioned and reference posts, and the first "]]" ends them.
    posts = [details[start : details.index(b"]]", start)] for start in results.detail_starts[:-1].tolist()]
    names = np.fromiter(map(hash, posts), np.int64)
    # Two of a project's pairs can be made of the same posts, and must not share a name.
    order = np.argsort(names, kind="stable")
    names[order] += np.arange(len(names)) - np.searchsorted(names[order], names[order])
    return names


@lru_cache(maxsize=4)
def _read(path: Path) -> CaseResults:
    return CaseResults.from_bytes(path.read_bytes())
