"""A forecaster that competes with the trace-norm ball and solves no convex program."""

import math
from itertools import pairwise

import numpy as np

from replearn_lib.online._polynomial import _corner, _exp_series, _precision
from replearn_lib.online.game import MatrixForecaster
from replearn_lib.parameters import require_integer, require_memory, require_positive

_LARGEST_TABLE = 2000 * 2000  # Scoring every cell takes about 100 bytes for each.


class MatrixExponentialForecaster(MatrixForecaster):
    """Forecast from one entry of exp(S), for a symmetric S indexed by users and movies.

    With P = N + M and eta = sqrt(2 ln P / d), the score of user i and movie j is
    (2b/P) (tanh eta / eta) exp(S)[i, N + j], computed to within ``tol``. When
    label * score < 1, S gains eta * label at (i, N + j) and (N + j, i), and loses
    ln cosh eta at (i, i) and (N + j, N + j).

    ``d`` is the most cells that will be revealed in one row or column; by default,
    max(N, M). For any order and labels, and any matrix Theta of trace norm at most
    ``b``, the expected number of mistakes in n rounds is at most

        sum_t max(0, 1 - y_t Theta_t) / 2 + b sqrt(2 d ln P) / 2 + n tol / 2.

    A round takes time proportional to N M. It replaces exp by a polynomial that is
    accurate on ``interval``, a pair (low, high) that holds every eigenvalue of S.
    Once S has stood still for min(N, M) rounds, a table of up to four million cells is
    scored in one go, and rounds are free until S moves.

    Parameters
    ----------
    shape : tuple of int
        N users and M movies.
    b : float
        The comparators' largest trace norm.
    d : int, optional
        The most cells in one row or column.
    tol : float
        The largest error in a score.

    Examples
    --------
    >>> forecaster = MatrixExponentialForecaster((2, 2), b=2)
    >>> for row, column, label in [(0, 0, +1), (0, 1, -1), (1, 0, +1)]:
    ...     forecaster.update(row, column, label)
    >>> forecaster.forecast(1, 1) < 0
    True
    """

    def __init__(
        self,
        shape: tuple[int, int],
        b: float,
        *,
        d: int | None = None,
        tol: float = 0.01,
    ) -> None:
        super().__init__(shape)
        self.b = require_positive("b", b)
        self.d = max(self.shape) if d is None else require_integer("d", d, 1)
        self.tol = require_positive("tol", tol, 1)
        self._size = sum(self.shape)
        self.eta = math.sqrt(2 * math.log(self._size) / self.d)
        self._gain = 2 * self.b / self._size * math.tanh(self.eta) / self.eta
        self._decay = math.log(math.cosh(self.eta))
        # S is eta * _signs off the diagonal, and -_decay * _updates on it.
        self._signs = np.zeros(self.shape, dtype=np.int8)
        self._updates = np.zeros(self._size)
        self._most_updates = 0.0
        self._seen = [0] * self._size
        self._trace_bound = float(self._size)
        self._still = 0  # rounds since S last moved
        self._table: np.ndarray | None = None  # every score, while it stands still
        self.interval = (0.0, 0.0)
        self._fit_polynomial()

    def exponent(self) -> np.ndarray:
        """The matrix S, with users first and movies after.

        Returns
        -------
        ndarray of shape (N + M, N + M)
        """
        require_memory("the exponent", 8 * self._size**2)
        users = self.shape[0]
        S = np.diag(-self._decay * self._updates)
        S[:users, users:] = self.eta * self._signs
        S[users:, :users] = self.eta * self._signs.T
        return S

    def regret_bound(self, rounds: int) -> float:
        """The most by which the mistake rate can exceed the best comparator's.

        Parameters
        ----------
        rounds : int
            The length of the game.

        Returns
        -------
        float
        """
        rounds = require_integer("rounds", rounds, 1)
        regret = self.b * math.sqrt(2 * self.d * math.log(self._size)) / 2
        return regret / rounds + self.tol / 2

    def _score(self, row: int, column: int) -> float:
        if self._still < min(self.shape) or self._signs.size > _LARGEST_TABLE:
            return self._one_score(row, column)
        if self._table is None:
            upper, lower = np.split(self._diagonal, self.shape[:1])
            self._table = _corner(self._series, upper, self._block, lower)
        return float(self._table[row, column])

    def _one_score(self, row: int, column: int) -> float:
        """Sum c_k Z^k[i, j], where Z is S with its interval mapped to [-1, 1].

        Z^(k + l)[i, j] is the inner product of Z^k e_i and Z^l e_j. Walking from both
        ends saves two products, since each first step only reads a column.
        """
        users, block, diagonal = self.shape[0], self._block, self._diagonal
        i, j = row, users + column
        walk = self._walk[:, :, 0]
        walk[:2] = 0
        walk[0, 0, i] = walk[0, 1, j] = 1
        walk[1, 0, i], walk[1, 1, j] = diagonal[i], diagonal[j]
        walk[1, 0, users:], walk[1, 1, :users] = block[row], block[:, column]
        for old, new in pairwise(self._walk[1:]):
            np.matmul(old[..., users:], block.T, out=new[..., :users])
            np.matmul(old[..., :users], block, out=new[..., users:])
            new += diagonal * old
        return float(np.vdot(self._weights, walk[:, 0] @ walk[:, 1].T))

    def _learn(self, row: int, column: int, label: int, score: float) -> None:
        ends = (row, self.shape[0] + column)
        if self.d in (self._seen[ends[0]], self._seen[ends[1]]):
            raise ValueError(
                f"cell ({row}, {column}) would put more than d = {self.d} "
                "revealed cells in one row or column"
            )
        for end in ends:
            self._seen[end] += 1
        if label * score >= 1:
            self._still += 1
            return
        self._still, self._table = 0, None
        self._signs[row, column] = label
        self._block[row, column] = label * self.eta / self._radius
        for end in ends:
            self._updates[end] += 1
            self._diagonal[end] = self._scaled_diagonal(self._updates[end])
            self._most_updates = max(self._most_updates, self._updates[end])
        # Golden-Thompson: the most that this update can have added to tr exp(S).
        growth = self._size * self.eta / self.b * (label * score + self.tol)
        self._trace_bound += growth
        self._fit_polynomial()

    def _scaled_diagonal(self, updates: np.ndarray) -> np.ndarray:
        return (-self._decay * updates - self._centre) / self._radius

    def _fit_polynomial(self) -> None:
        """Approximate exp on an interval that holds every eigenvalue of S.

        No eigenvalue exceeds ln tr exp(S). Negating the movies' coordinates turns -S
        into S plus a diagonal, which bounds the spectrum from below. The ends are
        widened a little, so that they seldom move.
        """
        high = math.log(self._trace_bound)
        low = -high - 2 * self._decay * self._most_updates
        old_low, old_high = self.interval
        if old_low <= low and old_high - 1 < high <= old_high:
            return
        low, high = self.interval = (low - 0.25, high + 0.25)
        self._centre, self._radius = (high + low) / 2, (high - low) / 2
        height = self._gain * math.exp(high)
        dtype = _precision(height, self.tol)
        # Three quarters of the tolerance go to truncation, and the rest to rounding.
        self._series = height * _exp_series(self._radius, 0.75 * self.tol / height)
        k = np.arange(len(self._series))
        steps = max(2, k.size // 2 + 1)
        self._weights = np.zeros((steps, steps))
        self._weights[k // 2, k - k // 2] = self._series
        # BLAS multiplies two single rows faster than one matrix of two rows.
        self._walk: np.ndarray = np.zeros((steps, 2, 1, self._size), dtype)
        self._block: np.ndarray = (self.eta / self._radius * self._signs).astype(dtype)
        self._diagonal: np.ndarray = self._scaled_diagonal(self._updates).astype(dtype)
