"""Leading eigenvectors of a symmetric matrix, with each repeat of an eigenvalue.

Lanczos iteration sees an eigenspace only through its starting vector, so it can find
a repeated eigenvalue once and fill up with smaller ones. Its answer is therefore
checked from a new start, in the directions that it left out. That start is random, so
the check can still miss a repeat, though rarely.
"""

from contextlib import suppress
from inspect import signature
from typing import TypeAlias

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from replearn_lib.parameters import NotConverged

_LARGEST_DENSE = 200
_ROUNDING = 1e-12
_SINGLE_PRECISION = 5e-4  # The finest tolerance that is left to float32.

_Symmetric: TypeAlias = sparse.sparray | LinearOperator


def _leading_vectors(
    matrix: _Symmetric, count: int, rng: np.random.Generator, tol: float
) -> np.ndarray:
    """The top ``count`` eigenvectors, in order, to within tol max(1, top value)."""
    n = matrix.shape[0]
    if n <= max(_LARGEST_DENSE, 2 * count):
        return linalg.eigh(matrix @ np.eye(n))[1][:, ::-1][:, :count]
    # A child generator, so that later draws do not depend on the number of restarts.
    (child,) = rng.spawn(1)
    values, vectors = _best_in_span(matrix, _first_guess(matrix, count, child, tol / 2))
    scale = max(1.0, values[0])
    for _ in range(2 * count):
        rest = _remainder(matrix, vectors, values[-1], scale)
        (top,), missed = _lanczos(rest, 1, child, tol)
        if top <= 1 + max(tol, _ROUNDING):
            return vectors
        values, vectors = _best_in_span(matrix, np.hstack([vectors, missed]))
        values, vectors = values[:count], vectors[:, :count]
    raise NotConverged(f"the eigenvalues did not settle to tol = {tol}")


def _first_guess(
    matrix: _Symmetric, count: int, rng: np.random.Generator, tol: float
) -> np.ndarray:
    """Lanczos's vectors. Single precision takes about two thirds of the time."""

    def in_precision(dtype: type) -> np.ndarray:
        # The transpose is the same matrix, stored in the order that multiplies faster.
        A = matrix.T.astype(dtype) if sparse.issparse(matrix) else matrix
        # ARPACK's tolerance is relative, and cannot be met at the common eigenvalue 0.
        raised = LinearOperator(A.shape, lambda x: A @ x + x, dtype=dtype)
        return _lanczos(raised, count, rng, tol)[1]

    if tol >= _SINGLE_PRECISION:
        with suppress(NotConverged):  # It can stall if few eigenvalues are distinct.
            return in_precision(np.float32)
    return in_precision(np.float64)


def _best_in_span(matrix: _Symmetric, V: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The eigenpairs of the matrix restricted to the span of V, largest first."""
    basis = np.linalg.qr(V.astype(float))[0]
    values, rotation = linalg.eigh(basis.T @ (matrix @ basis))
    return values[::-1], basis @ rotation[:, ::-1]


def _remainder(
    matrix: _Symmetric, found: np.ndarray, least: float, scale: float
) -> LinearOperator:
    """I + (matrix - least I) / scale, in the directions orthogonal to ``found``.

    It has an eigenvalue above 1 exactly if one above ``least`` was missed. ``found``
    gets the eigenvalue 0.95, on which the search stops early if the rest lie far below.
    """
    found = np.asfortranarray(found)

    def apply(x: np.ndarray) -> np.ndarray:
        inside = found.T @ x
        outside = x - found @ inside
        y = (matrix @ outside - least * outside) / scale
        return x + y - found @ (found.T @ y + 0.05 * inside)

    return LinearOperator(matrix.shape, apply, dtype=float)


def _lanczos(
    matrix: _Symmetric, count: int, rng: np.random.Generator, tol: float
) -> tuple[np.ndarray, np.ndarray]:
    start = rng.standard_normal(matrix.shape[0])
    # Before scipy 1.17, restarts draw on ARPACK's own generator, which takes no seed.
    seed = {"rng": rng} if "rng" in signature(eigsh).parameters else {}
    try:
        return eigsh(matrix, count, which="LA", v0=start, tol=tol, **seed)
    except ArpackError as error:
        raise NotConverged(f"the eigenvectors did not reach tol = {tol}") from error
