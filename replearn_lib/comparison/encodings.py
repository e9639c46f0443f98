"""The family of encoders: fitted once, on every user and no label."""

import warnings
from dataclasses import replace

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.decomposition import NMF, TruncatedSVD
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize

from replearn_lib.comparison.classifiers import input_for, linear_learner, seeded
from replearn_lib.comparison.task import Degenerate, Learner, Task
from replearn_lib.contrastive.encoder import ContrastiveEncoder
from replearn_lib.encoders.counting import CountingEncoder
from replearn_lib.encoders.degeneracy import DegenerateEncoding
from replearn_lib.models.matrices import as_matrix
from replearn_lib.neighbours.spectral import overlap_eigenmap
from replearn_lib.parameters import require_memory

FEWEST_DIMENSIONS, MOST_DIMENSIONS = 8, 40
CONTRASTIVE_STEPS, MOST_RATINGS_IN_A_BATCH = 100, 200_000


def svd(task: Task, width: int = 1) -> Learner:
    """Project on ``width`` times d leading singular vectors, for d = 2k in [8, 40]."""
    dimensions, X = _dimensions(task, width), _unit_rows(task)
    encoder = TruncatedSVD(dimensions, n_iter=7, random_state=task.seed).fit(X)
    return _on_codes(encoder.transform(X[task.panel]), task.k)


def spectral(task: Task) -> Learner:
    """The eigenmap of the users' overlaps, where an item counts 1 / its raters."""
    dimensions, raters = _dimensions(task), np.bincount(task.X.indices)
    points = overlap_eigenmap(task.X, 1 / raters, dimensions, task.seed, tol=1e-2)
    return _on_codes(points[task.panel], task.k)


def nmf(task: Task) -> Learner:
    """A user's weights on d genres, found by non-negative matrix factorisation."""
    dimensions, X = _dimensions(task), _unit_rows(task)
    encoder = NMF(dimensions, tol=1e-3, random_state=task.seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        weights = encoder.fit_transform(X)[task.panel]
    if encoder.n_iter_ == encoder.max_iter:
        message = f"scored as it stood after {encoder.n_iter_} rounds, unconverged"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    # The factorisation leaves each genre's scale open. Give them all length 1.
    return _on_codes(weights * np.linalg.norm(encoder.components_, axis=1), task.k)


def counting(task: Task) -> Learner:
    """The book's own ``CountingEncoder``, which needs genres with private items."""
    return any_encoder(CountingEncoder(), replace(task, given=task.X))


def contrastive(task: Task) -> Learner:
    """``ContrastiveEncoder`` with the InfoNCE loss, on a short budget of training.

    A batch is a tenth of the users, from 256 to 4,096, or fewer if their lists are
    long. These settings were chosen on simulated users.
    """
    dimensions, X = _dimensions(task), _unit_rows(task)
    X, lengths = X.sign(), np.diff(X.indptr)
    if not (paired := lengths[lengths > 1]).size:
        raise Degenerate("no user has two items that others rated, to make a pair of")
    room = max(int(MOST_RATINGS_IN_A_BATCH / paired.mean()), 16)
    size = min(max(paired.size // 10, 256), 4096, room)
    encoder = ContrastiveEncoder(
        dimensions, "infonce", steps=CONTRASTIVE_STEPS, batch_size=size, rng=task.seed
    )
    return _on_codes(encoder.fit(X).transform(X[task.panel]), task.k)


def any_encoder(estimator: BaseEstimator, task: Task) -> Learner:
    """A scikit-learn transformer, followed by the linear classifier."""
    encoder, X = seeded(estimator, task.seed), input_for(estimator, task.given)
    with warnings.catch_warnings(action="error", category=DegenerateEncoding):
        try:
            codes = encoder.fit_transform(X)
        except DegenerateEncoding as warning:
            raise Degenerate(str(warning)) from None
    codes = sparse.csr_array(codes) if sparse.issparse(codes) else np.asarray(codes)
    return _on_codes(codes[task.panel], task.k)


def _shared_items(task: Task) -> np.ndarray:
    """The columns that more than one user rated."""
    return np.flatnonzero(np.bincount(task.X.indices) > 1)


def _unit_rows(task: Task) -> sparse.csr_array:
    """Rows of length 1, less the items of one user only.

    Single precision is quicker, and far finer than the solvers' tolerances.
    """
    return normalize(task.X.astype(np.float32))[:, _shared_items(task)]


def _dimensions(task: Task, width: int = 1) -> int:
    """The rank to look for, cut down to the numbers of users and of shared items."""
    shape = task.X.shape[0], _shared_items(task).size
    if shape[1] < 2:
        raise Degenerate("fewer than two items were rated by more than one user")
    wanted = width * min(max(2 * task.k, FEWEST_DIMENSIONS), MOST_DIMENSIONS)
    dimensions = min(wanted, *shape)
    require_memory(f"{dimensions} factors", 32 * (dimensions + 10) * sum(shape))
    return dimensions


def _on_codes(codes: np.ndarray | sparse.csr_array, k: int) -> Learner:
    rows = as_matrix(codes, "the encoding")
    if (rows != rows[np.zeros(rows.shape[0], dtype=int)]).nnz == 0:
        raise Degenerate("it gives every labelled user the same encoding")
    return linear_learner(rows if sparse.issparse(codes) else codes, k)
