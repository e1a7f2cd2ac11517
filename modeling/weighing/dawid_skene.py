"""Dawid and Skene (1979), "Maximum likelihood estimation of observer error-rates using the EM algorithm".

With T[i, j] the chance that item i is truly j, and n[k, i, l] = 1 where person k gave it l:

    p[j] ∝ Σ_i T[i, j]
    π[k, j, l] ∝ Σ_i T[i, j] n[k, i, l]
    T[i, j] ∝ p[j] Π_k Π_l π[k, j, l] ^ n[k, i, l]

Unlike the paper, every count starts from a few imagined answers, so that one lucky vote makes nobody
infallible and no chance is zero.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from annotation.deciding.tally import USUAL_ACCURACY

Numbers = NDArray[np.intp]
Table = NDArray[np.float64]
# A person and a true label.
IMAGINED_ANSWERS = 3.0
MAX_ROUNDS = 100
TOLERANCE = 1e-4


@dataclass(frozen=True)
class Fit:
    prior: Table
    # Each (person, label) that occurs, and by true label the chance of that answer.
    answers: Numbers
    chances: Table
    # By item and true label.
    posterior: Table


def fit(items: Numbers, people: Numbers, labels: Numbers, rounds: int = MAX_ROUNDS) -> Fit:
    """One entry a vote. Each is numbered from 0, and there are at least two labels."""
    classes = int(labels.max()) + 1
    keys, answer = np.unique(people * classes + labels, return_inverse=True)
    person, given = np.divmod(keys, classes)
    cast = csr_array((np.ones(len(items)), (items, answer)))
    right = given[:, None] == np.arange(classes)
    imagined = IMAGINED_ANSWERS * np.where(right, USUAL_ACCURACY, (1 - USUAL_ACCURACY) / (classes - 1))
    posterior = cast @ right.astype(float)
    posterior /= posterior.sum(axis=1, keepdims=True)
    for _ in range(rounds):
        prior = (posterior.sum(axis=0) + 1) / (len(posterior) + classes)
        counts = cast.T @ posterior
        totals = np.zeros((person.max() + 1, classes))
        np.add.at(totals, person, counts)
        chances = (counts + imagined) / (totals[person] + IMAGINED_ANSWERS)
        before, posterior = posterior, softmax(np.log(prior) + cast @ np.log(chances), axis=1)
        if np.abs(posterior - before).max() < TOLERANCE:
            break
    return Fit(prior, np.column_stack([person, given]), chances, posterior)
