"""Whether a set of rows has more errors than the other rows would lead one to expect.

The count of errors is held against a beta-binomial distribution. Its mean is the error rate outside the set,
stratum by stratum. Its spread has two sources: that rate is itself an estimate, and rows of one cluster err
together. With one stratum and no clusters this is Fisher's exact test, one-sided.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import betaln, logsumexp

# Nearer to the expected than this many standard deviations, the tail is not worth summing.
_WORTH_SUMMING = 1.5
# Where few pairs of rows share a cluster, their correlation is taken to be about a tenth.
_PRIOR_PAIRS = 200
_LEAST_FREEDOM = 3


@dataclass(frozen=True, eq=False)
class Excess:
    """One entry a set."""

    size: np.ndarray
    errors: np.ndarray
    expected: np.ndarray
    surprise: np.ndarray
    """-ln p; 0 for a set that is nothing out of the ordinary."""


def excess(
    sets: csr_array, wrong: np.ndarray, strata: np.ndarray, clusterings: Sequence[np.ndarray]
) -> Excess:
    """`sets` has a 1 where a set holds a row. The other arrays have one entry a row."""
    layers = _one_hot(strata)
    sizes, errors = (sets @ layers).toarray(), (sets @ layers.multiply(wrong[:, None])).toarray()
    all_sizes, all_errors = layers.sum(axis=0), wrong.astype(float) @ layers
    rates, others, other_errors = all_errors / all_sizes, all_sizes - sizes, all_errors - errors
    size, count = sizes.sum(axis=1), errors.sum(axis=1)
    n = np.maximum(size, 1)
    weights = sizes / n[:, None]

    # One more error than was seen outside: a stratum that lies wholly inside then proves nothing.
    cautious = (other_errors + 1) / (others + 1)
    mean = (weights * cautious).sum(axis=1).clip(1e-9, 1 - 1e-9)
    doubt = (weights**2 * cautious * (1 - cautious) / (others + 2)).sum(axis=1) / (mean * (1 - mean))
    residuals = wrong - layers @ rates
    together, unsure = sum((_clustered(sets, n, residuals, each) for each in clusterings), np.zeros((2, 1)))
    correlation = np.clip(doubt + together * n / np.maximum(n - 1, 1), 1e-9, 0.999)

    deviation = np.sqrt(n * mean * (1 - mean) * (1 + (n - 1) * correlation))
    surprise = np.zeros(len(size))
    for at in np.flatnonzero(count - size * mean > _WORTH_SUMMING * deviation):
        surprise[at] = -_log_tail(count[at], size[at], mean[at], correlation[at])
    # A spread that was measured on few clusters may be far too low: the tail widens as Student's t does.
    freedom = (deviation**2 / (n**2 * mean * (1 - mean))) ** 2 / np.maximum(unsure, 1e-30)
    surprise = freedom / 2 * np.log1p(2 * surprise / freedom)
    return Excess(size, count, (sizes * (other_errors + rates) / (others + 1)).sum(axis=1), surprise)


def _clustered(sets: csr_array, n: np.ndarray, residuals: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """What clusters add to the variance of a set's error rate less the others', in units of one row's.

    Its second row is how unsure that is: the square of its measured part, over the degrees of freedom.
    The set's own effect is taken out before the correlation within clusters is measured, or one broken
    thread would excuse itself.
    """
    groups, total = _one_hot(clusters), len(residuals)
    sizes = groups.sum(axis=0)
    if sizes.max() < 2:
        return np.zeros((2, len(n)))
    inside, rest = sets @ groups, np.maximum(total - n, 1)
    outside_mean = -(sets @ residuals) / rest
    effect = (sets @ residuals) / n - outside_mean

    def squares(sums: np.ndarray, counts: np.ndarray, held: csr_array, weights: np.ndarray) -> np.ndarray:
        """Σ weight · (sum - count · outside_mean - held · effect)², for every set at once."""
        return (
            weights @ sums**2
            - 2 * outside_mean * (weights @ (sums * counts))
            + outside_mean**2 * (weights @ counts**2)
            - 2 * effect * (held @ (weights * sums) - outside_mean * (held @ (weights * counts)))
            + effect**2 * (held.power(2) @ weights)
        )

    # Each pair of rows counts for one over its cluster's size, so that the largest cluster does not decide.
    ones, weight = np.ones(total), (sizes - 1).sum()
    products = squares(residuals @ groups, sizes, inside, 1 / sizes)
    products -= squares(residuals, ones, sets, groups @ (1 / sizes))
    variance = np.maximum(squares(residuals, ones, sets, ones) / total, 1e-9)
    freedom = max(weight**2 / ((sizes - 1) ** 2).sum() - 2, _LEAST_FREEDOM)
    measured = (products / weight / variance * (1 + 2 / freedom)).clip(0, 1)
    margin = np.sqrt(2 / (sizes @ (sizes - 1) + _PRIOR_PAIRS))
    uneven = inside.power(2).sum(axis=1) / n**2 - 2 * (inside @ sizes) / (n * total)
    leverage = ((uneven + sizes @ sizes / total**2) * (total / rest) ** 2 - 1 / n - 1 / rest).clip(0)
    return np.array([(measured + margin) * leverage, (measured * leverage) ** 2 / freedom])


def _log_tail(errors: float, size: float, mean: float, correlation: float) -> float:
    """SciPy's own sums the other tail, and so cannot go below 1e-16."""
    a, b = np.array([mean, 1 - mean]) * (1 / correlation - 1)
    counts = np.arange(errors, size + 1)
    ways = -np.log(size + 1) - betaln(size - counts + 1, counts + 1)
    return float(logsumexp(ways + betaln(counts + a, size - counts + b)) - betaln(a, b))


def _one_hot(values: np.ndarray) -> csr_array:
    columns = np.unique(values, return_inverse=True)[1]
    return csr_array((np.ones(len(values)), columns, np.arange(len(values) + 1)))
