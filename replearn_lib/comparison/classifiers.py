"""The family of classifiers on the raw ratings. They use no unlabelled user."""

from typing import TypeVar

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.preprocessing import normalize
from sklearn.utils import get_tags

from replearn_lib.comparison.task import Learner, Task
from replearn_lib.models.matrices import drop_unrated
from replearn_lib.parameters import require_memory

Features = TypeVar("Features", np.ndarray, sparse.csr_array)


def naive_bayes(task: Task) -> Learner:
    """Multinomial naive Bayes with add-one smoothing, and classes of equal weight."""
    X = drop_unrated(task.X[task.panel])[0]

    def learn(train: np.ndarray, y: np.ndarray) -> np.ndarray:
        members = np.eye(task.k)[y] * _equalising_weights(y, task.k)[:, None]
        counts = X[train].T @ members + 1
        return X @ np.log(counts / counts.sum(axis=0))

    return learn


def linear_model(task: Task) -> Learner:
    """The classifier of :func:`linear_learner`, on the ratings themselves."""
    return linear_learner(drop_unrated(task.X[task.panel])[0], task.k)


def linear_learner(features: Features, k: int) -> Learner:
    """Ridge regression on the classes, which get equal weight. Encoders use it too.

    Rows are scaled to length 1, and the penalty is their total variance, so that
    neither the features' units nor their number decides how strong it is.
    """
    unit = normalize(features.astype(float))
    variance = (unit**2).sum() / unit.shape[0] - np.sum(unit.mean(axis=0) ** 2)
    penalty = max(variance, 1e-9)
    # So large a constant feature gives an intercept that is all but free of penalty.
    constant = np.full((unit.shape[0], 1), 30.0)
    if sparse.issparse(unit):
        rows = sparse.hstack([unit, sparse.csr_array(constant)], format="csr")
    else:
        rows = np.hstack([unit, constant])

    def learn(train: np.ndarray, y: np.ndarray) -> np.ndarray:
        side = min(y.size, rows.shape[1])
        require_memory(f"a linear model on {y.size:,} labels", 32 * side**2)
        penalties = penalty / _equalising_weights(y, k)
        return rows @ _ridge(rows[train], np.eye(k)[y], penalties)

    return learn


def _ridge(A: Features, Y: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """The W that minimises |W|^2 + sum_i |A_i W - Y_i|^2 / penalties_i.

    It solves a system in the rows or in the columns, whichever are fewer.
    """
    if A.shape[0] < A.shape[1]:
        return A.T @ np.linalg.solve(A @ A.T + np.diag(penalties), Y)
    B = A.T / penalties
    return np.linalg.solve(B @ A + np.eye(A.shape[1]), B @ Y)


def any_classifier(estimator: BaseEstimator, task: Task) -> Learner:
    """A fresh copy of a scikit-learn classifier for each set of labels."""
    X = input_for(estimator, task.given[task.panel])

    def learn(train: np.ndarray, y: np.ndarray) -> np.ndarray:
        fitted = seeded(estimator, task.seed).fit(X[train], y)
        return np.eye(task.k)[fitted.predict(X)]

    return learn


def seeded(estimator: BaseEstimator, seed: int) -> BaseEstimator:
    """An unfitted copy, with this seed for each ``random_state`` that is None."""
    unset = [
        name
        for name, value in estimator.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    return clone(estimator).set_params(**dict.fromkeys(unset, seed))


def input_for(
    estimator: BaseEstimator, X: sparse.csr_array
) -> np.ndarray | sparse.csr_array:
    """A copy of X, which is dense if the estimator takes nothing else."""
    if get_tags(estimator).input_tags.sparse:
        return X.copy()
    what = f"a dense matrix for {type(estimator).__name__}"
    require_memory(what, 8 * X.shape[0] * X.shape[1])
    return X.toarray()


def _equalising_weights(y: np.ndarray, k: int) -> np.ndarray:
    return y.size / (k * np.bincount(y)[y])
