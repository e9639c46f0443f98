"""A polynomial that stands in for the exponential of a matrix."""

import math

import numpy as np
from numpy.polynomial import chebyshev
from scipy import special

from replearn_lib.parameters import NotConverged


def _exp_series(radius: float, error: float) -> np.ndarray:
    """Coefficients of a polynomial within ``error`` of exp(radius (x - 1)) on [-1, 1].

    The Chebyshev coefficients are Bessel functions, and |T_k| <= 1 bounds the tail.
    """
    terms = 2 * special.ive(np.arange(2 * math.ceil(radius) + 40), radius)
    terms[0] /= 2
    tails = np.cumsum(terms[::-1])[::-1]
    return chebyshev.cheb2poly(terms[: max(1, np.count_nonzero(tails > error))])


def _precision(height: float, tol: float) -> type:
    """The faster float whose rounding error at ``height`` is at most tol / 4."""
    for dtype in (np.float32, np.float64):
        if height * np.finfo(dtype).eps <= tol / 4:
            return dtype
    raise NotConverged(
        f"tol = {tol:g} is finer than double precision can give for "
        f"scores of size up to {height:.3g}; raise it, or lower b"
    )


def _corner(
    series: np.ndarray, upper: np.ndarray, B: np.ndarray, lower: np.ndarray
) -> np.ndarray:
    """The top right block of sum c_k Z^k, for Z = [[diag upper, B], [B', diag lower]].

    This is Horner's rule, on the columns of Z that belong to the shorter side of B.
    """
    if upper.size < lower.size:
        return _corner(series, lower, B.T, upper).T
    identity = np.eye(lower.size)
    top, bottom = np.zeros(B.shape), np.zeros_like(identity)
    for c in series[::-1]:
        top, bottom = (
            upper[:, None] * top + B @ bottom,
            B.T @ top + lower[:, None] * bottom + c * identity,
        )
    return top
