"""Multinomial logistic regression on several matrices that stand side by side.

scikit-learn wants one matrix. Putting dense word vectors into a sparse one takes several times the
memory and the time, so this solves the same problem with each matrix left as it is.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.linalg import helmert
from scipy.optimize import minimize
from scipy.special import log_softmax


def fit_logistic(
    views: Sequence[Any], classes: np.ndarray, row_weights: np.ndarray, c: float, tolerance: float = 1e-4
) -> tuple[list[np.ndarray], np.ndarray]:
    """Minimises c × Σ row weight × log loss + ½‖weights‖². The views are float32, sparse or dense.

    Returns each view's weights (columns × classes), and the intercepts, which are not penalised.
    """
    truth = np.eye(classes.max() + 1)[classes]
    # The best weights sum to zero over the classes, so one column fewer can hold them: half, for two.
    basis = helmert(truth.shape[1])
    share = (row_weights / row_weights.sum())[:, None]
    ends = np.cumsum([view.shape[1] for view in views])
    penalty = np.zeros((ends[-1] + 1) * len(basis))
    penalty[: -len(basis)] = 1 / (c * row_weights.sum())
    transposed = [view.T for view in views]
    last: dict[str, np.ndarray] = {}

    def unpack(flat: np.ndarray) -> list[np.ndarray]:
        return np.split(flat.astype(np.float32).reshape(-1, len(basis)), ends)

    def forward(flat: np.ndarray) -> np.ndarray:
        *weights, intercept = unpack(flat)
        return sum((view @ part for view, part in zip(views, weights, strict=True)), intercept) @ basis

    def backward(errors: np.ndarray) -> np.ndarray:
        errors = (errors * share @ basis.T).astype(np.float32)
        return np.concatenate([*(view @ errors for view in transposed), [errors.sum(axis=0)]]).ravel()

    def log_chances(flat: np.ndarray) -> np.ndarray:
        if not np.array_equal(flat, last.get("at", ())):
            last.update(at=flat.copy(), logs=log_softmax(forward(flat), axis=1))
        return last["logs"]

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_chances(flat)
        loss = flat @ (penalty * flat) / 2 - (share * truth * logs).sum()
        return loss, backward(np.exp(logs) - truth) + penalty * flat

    def curvature(flat: np.ndarray, direction: np.ndarray) -> np.ndarray:
        chances, change = np.exp(log_chances(flat)), forward(direction)
        return (
            backward(chances * (change - (chances * change).sum(axis=1, keepdims=True))) + penalty * direction
        )

    best = minimize(
        loss_and_gradient,
        np.zeros(len(penalty)),
        method="trust-ncg",
        jac=True,
        hessp=curvature,
        options={"gtol": tolerance, "maxiter": 100, "initial_trust_radius": 10},
    )
    *weights, intercept = (part @ basis.astype(np.float32) for part in unpack(best.x))
    return weights, intercept[0]
