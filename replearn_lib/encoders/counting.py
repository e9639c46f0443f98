"""Learn genres without labels: drop the popular movies, and see what stays linked."""

from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.utils.validation import check_is_fitted

from replearn_lib.encoders._base import _columns, _Encoder
from replearn_lib.encoders.degeneracy import _diagnose_groups, _report
from replearn_lib.models.matrices import (
    MatrixLike,
    as_indicator,
    drop_unrated,
    validate_matrix,
)
from replearn_lib.parameters import require_integer, require_real


class CountingEncoder(_Encoder):
    """A transformer from ratings to genre indicators, for genres that share a core.

    ``fit`` drops the movies with more than ``cut`` raters, links two of the others
    if some user rated both, and calls each connected component a group. Groups are
    numbered from the most rated down. With enough users they are the genres; with
    fewer, each genre also has some small fragments.

    ``transform`` returns a sparse 0/1 array of users by groups, which marks the
    first group that holds one of the user's movies. Any entry of X other than zero
    counts as rated. Dropped movies, and movies that nobody rated during ``fit``, are
    ignored. A user with no other movie, or with no ratings at all, gets a row of
    zeros. X must have the same columns in ``fit`` and in ``transform``.

    The method trusts the model: one user who mixes two genres merges their groups.
    ``fit`` warns with ``DegenerateEncoding`` if nearly all of its users fall in one
    group, or most fall in none, or most are alone in theirs.

    Parameters
    ----------
    cut : float, optional
        The most raters that a movie may have and stay. The default is
        (sqrt(c) + 3/2)^2, where c is the lower quartile of the rated movies' counts.
        The root of a Poisson count has a standard deviation near 1/2, so this is three
        deviations up. It assumes that well over a quarter of the rated movies are
        private, and that these are about equally popular.
    n_genres : int, optional
        Keep at most this many groups.

    Attributes
    ----------
    cut_ : float
        The cut that was used.
    n_groups_ : int
        The number of output columns.
    movies_ : ndarray
        The columns of X that lie in some group, in order.
    groups_ : ndarray
        The group of each.
    degeneracy_ : str or None
        The warning that ``fit`` gave.

    Examples
    --------
    >>> X = [[1, 1, 1, 0], [1, 0, 1, 0], [1, 0, 0, 1]]
    >>> encoder = CountingEncoder(cut=2).fit(X)
    >>> encoder.transform([[0, 1, 0, 0], [1, 0, 0, 1], [1, 0, 0, 0]]).toarray()
    array([[1., 0.],
           [0., 1.],
           [0., 0.]])
    """

    def __init__(self, cut: float | None = None, n_genres: int | None = None) -> None:
        self.cut = cut
        self.n_genres = n_genres

    def fit(self, X: MatrixLike, y: object = None) -> Self:
        """Find the groups in a users-by-movies matrix.

        Parameters
        ----------
        X : array_like, sparse matrix, DataFrame or Ratings
            Users by movies.
        y : ignored
            Accepted for the sake of pipelines.

        Returns
        -------
        self
        """
        ratings = validate_matrix(self, X)
        X, movies = drop_unrated(as_indicator(ratings))
        counts = X.sum(axis=0)
        self.cut_ = (
            _default_cut(counts)
            if self.cut is None
            else require_real("cut", self.cut, 0)
        )
        rare = counts <= self.cut_
        groups = _linked_groups(X[:, rare])
        self.n_groups_ = int(groups.max(initial=-1)) + 1
        if self.n_genres is not None:
            most = require_integer("n_genres", self.n_genres, 1)
            self.n_groups_ = min(self.n_groups_, most)
        kept = groups < self.n_groups_
        self.movies_, self.groups_ = movies[rare][kept], groups[kept]
        self.degeneracy_ = _report(self, self._fault(ratings))
        return self

    def transform(self, X: MatrixLike) -> sparse.csr_array:
        """Each user's group as an indicator, or a row of zeros if there is none.

        Parameters
        ----------
        X : array_like, sparse matrix, DataFrame or Ratings
            Users by movies.

        Returns
        -------
        csr_array of shape (users, groups)
        """
        check_is_fitted(self)
        groups = self._groups_of(validate_matrix(self, X, reset=False))
        placed = np.flatnonzero(groups >= 0).astype(np.int32)
        entries = np.ones(placed.size), (placed, groups[placed])
        return sparse.csr_array(entries, shape=(groups.size, self.n_groups_))

    def _groups_of(self, X: sparse.csr_array) -> np.ndarray:
        """Each user's first group, or -1."""
        users, places = _columns(X, self.movies_).nonzero()
        first = np.full(X.shape[0], self.n_groups_, dtype=np.int32)
        np.minimum.at(first, users, self.groups_[places])
        return np.where(first < self.n_groups_, first, -1)

    def _fault(self, X: sparse.csr_array) -> str | None:
        rare = f"movies with at most cut = {self.cut_:.3g} raters"
        kept = "" if self.n_genres is None else f" in the {self.n_genres} groups kept"
        return _diagnose_groups(
            self._groups_of(X)[np.diff(X.indptr) > 0],
            unplaced=f"Users without one rated none of the {rare}{kept}.",
            merged=f"The {rare} form one block, not separate genres: a user who "
            "mixes two genres joins them.",
            scattered=f"Too few users share the {rare} to link them into genres.",
        )

    @property
    def _n_features_out(self) -> int:
        return self.n_groups_


def _default_cut(counts: np.ndarray) -> float:
    typical = np.quantile(counts, 0.25) if counts.size else 0
    return float((np.sqrt(typical) + 1.5) ** 2)


def _linked_groups(X: sparse.csr_array) -> np.ndarray:
    """Each movie's component in the graph of users and movies, most rated first."""
    N, M = X.shape
    # The nodes are the movies and then the users. Each user points to their movies.
    starts = np.concatenate([np.zeros(M, dtype=X.indptr.dtype), X.indptr])
    graph = sparse.csr_array((X.data, X.indices, starts), shape=(M + N, M + N))
    components = connected_components(graph, directed=False)[1][:M]
    components = np.unique(components, return_inverse=True)[1]
    order = np.argsort(-np.bincount(components[X.indices]), kind="stable")
    return np.argsort(order).astype(np.int32)[components]
