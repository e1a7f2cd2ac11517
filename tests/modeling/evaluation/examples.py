import numpy as np
from hypothesis import strategies as st

from modeling.evaluation.predictions import Predictions, decide


def predictions(truth, scores, thresholds=None, groups=None, tested=None):
    scores = np.asarray(scores, float)
    if scores.ndim == 1:
        scores = np.column_stack([scores, 1 - scores])
    rows = np.arange(len(truth))
    return Predictions(
        item_ids=rows + 1,
        truth=np.asarray(truth),
        predicted=decide(scores, np.ones(scores.shape[1]) if thresholds is None else thresholds),
        scores=scores,
        groups=rows if groups is None else np.asarray(groups),
        tested=np.ones(len(truth), bool) if tested is None else np.asarray(tested),
    )


def noisy(size, classes=2, seed=0, signal=1.5):
    random = np.random.default_rng(seed)
    truth = random.integers(classes, size=size)
    scores = np.exp(random.normal(size=(size, classes)) + signal * np.eye(classes)[truth])
    return predictions(truth, scores / scores.sum(1, keepdims=True))


@st.composite
def runs(draw):
    """Predictions and their thresholds. Coarse scores make ties, and few rows leave classes empty."""
    classes, size = draw(st.integers(2, 4)), draw(st.integers(1, 60))
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    parts = draw(st.sampled_from([2, 10, 200, 10**6]))
    scores = random.multinomial(parts, random.dirichlet(np.ones(classes), size)) / parts
    thresholds = random.uniform(0.1, 1, classes) if draw(st.booleans()) else np.full(classes, 1 / classes)
    return predictions(random.integers(classes, size=size), scores, thresholds), thresholds
