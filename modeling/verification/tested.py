"""A pair run's stored cases, as the dashboard reads them."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from modeling.dashboard.thresholds import shares
from modeling.evaluation.case_results import CaseResults
from modeling.evaluation.pair_measures import aligned
from modeling.evaluation.predictions import Predictions
from modeling.models import Run
from modeling.runs.results import require_figures
from modeling.runs.run_files import read_file


def case_results(run: Run) -> CaseResults:
    require_figures(run)
    return _read(str(run.predictions_file))


def served_threshold(run: Run) -> float:
    return shares(run.saved_thresholds or run.thresholds)[1]


def all_predictions(run: Run) -> Predictions:
    """A row for each stored case, tested or not, on the slider's scale. An id is a row of `case_results`."""
    results = case_results(run)
    scores = aligned(results.score, results.predicted, results.threshold, shares(run.thresholds)[1])
    return replace(_rows(str(run.predictions_file)), scores=np.column_stack([1 - scores, scores]))


@lru_cache(maxsize=4)
def _rows(name: str) -> Predictions:
    results = _read(name)
    every = replace(results, rotation=np.zeros(len(results), int)).predictions()
    return replace(every, tested=results.tested)


@lru_cache(maxsize=4)
def _read(name: str) -> CaseResults:
    return read_file(name, CaseResults.from_bytes)
