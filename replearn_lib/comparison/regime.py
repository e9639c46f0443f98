"""Where a set of ratings stands against the birthday scale."""

import math
from dataclasses import dataclass

import numpy as np
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot

from replearn_lib.models.matrices import MatrixLike, as_indicator, drop_unrated
from replearn_lib.seeding import Seed

SAMPLE = 2000


@dataclass(frozen=True)
class Regime:
    """The numbers by which the book tells whether users can be compared directly.

    Parameters
    ----------
    users, items, ratings : int
        Of the users and items that have a rating.
    T : float
        The median number of ratings by one user.
    effective_size : float
        1 / c, where c is the chance that two different users, each naming one of her
        items at random, name the same. It estimates 1 / sum_j pi_j^2.
    meeting_rate : float
        The share of pairs of users who have an item in common, among at most 2,000
        random users.
    """

    users: int
    items: int
    ratings: int
    T: float
    effective_size: float
    meeting_rate: float

    @property
    def birthday_scale(self) -> float:
        """The root of the effective size: with that many ratings, users often meet."""
        return math.sqrt(self.effective_size)

    def __str__(self) -> str:
        size = (
            f"{self.users:,} users gave {self.ratings:,} ratings to {self.items:,} "
            "items."
        )
        if math.isinf(self.effective_size):
            return f"{size} No two users share an item, so no method can relate them."
        percent = np.format_float_positional(
            100 * self.meeting_rate, 2, fractional=False, trim="-"
        )
        meet = f"{percent}%" if self.meeting_rate else "hardly any"
        return (
            f"{size} Allowing for popularity, the effective catalogue has "
            f"{self.effective_size:,.0f} items, so the birthday scale, its square "
            f"root, is {self.birthday_scale:,.0f}. The median user has {self.T:,g} "
            f"ratings, and {meet} of pairs of users share an item. {self._advice()}"
        )

    def _advice(self) -> str:
        ratio = self.T / self.birthday_scale
        if ratio < 1 / 2:
            return (
                "That is below the scale, where a user meets few labelled users and "
                "an encoder can gain most, if there are enough unlabelled users to "
                "learn it from. Read chapters 5 and 8."
            )
        if ratio <= 2:
            return (
                "That is near the scale, where users meet but one overlap says "
                "little, and the theory favours neither side. Read chapters 5 and 6."
            )
        return (
            "That is above the scale, where overlaps can reveal taste and neighbours "
            "can work. Read chapter 6."
        )


def find_regime(X: MatrixLike, rng: Seed = 0) -> Regime:
    """Measure how often the users of X meet. Any entry other than 0 is a rating.

    Parameters
    ----------
    X : array_like, sparse matrix, DataFrame or Ratings
        Users by items.
    rng : Generator or int
        Chooses the users whose pairs are counted, if there are over 2,000.

    Returns
    -------
    Regime
        Print it for a few sentences.

    Examples
    --------
    >>> regime = find_regime([[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 0, 1]])
    >>> round(regime.effective_size), round(regime.meeting_rate, 2)
    (12, 0.33)
    """
    X = drop_unrated(as_indicator(X))[0]
    X = X[np.diff(X.indptr) > 0]
    if (n := X.shape[0]) < 2:
        raise ValueError(f"X must have at least two users with a rating, got {n}")
    shares = normalize(X, "l1")
    matches = float(np.sum(shares.sum(axis=0) ** 2 - (shares**2).sum(axis=0)))
    effective = n * (n - 1) / matches if X.nnz > X.shape[1] else math.inf
    sample = X[np.random.default_rng(rng).permutation(n)[:SAMPLE]].astype(np.float32)
    size = sample.shape[0]
    overlaps = safe_sparse_dot(sample, sample.T, dense_output=True)
    met = int(np.count_nonzero(overlaps) - size) / (size * (size - 1))
    T = float(np.median(np.diff(X.indptr)))
    return Regime(n, X.shape[1], X.nnz, T, effective, met)
