"""Learn disjoint genres by linking the movies that are often rated together."""

from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from sklearn.utils.validation import check_is_fitted

from replearn_lib.encoders._base import _columns, _Encoder, _require_room_for_codes
from replearn_lib.encoders.cooccurrence import pair_counts
from replearn_lib.encoders.degeneracy import _diagnose_groups, _report
from replearn_lib.models.matrices import MatrixLike, as_indicator, validate_matrix
from replearn_lib.parameters import TooLarge, require_positive


class PairCountEncoder(_Encoder):
    """Link two movies if at least ``threshold`` users rated both.

    The connected groups of linked movies are the genres, and a user is encoded by
    the 0/1 indicator of the genres that she has rated in. Any non-zero entry of X,
    which may be sparse, is one rating. The true genres must be disjoint: a movie
    that two of them share joins them into one. ``fit`` warns with
    ``DegenerateEncoding`` if nearly all of its users get one code, or most get none,
    or most share theirs with nobody.

    A movie with no link, unseen ones included, is ignored. A user who rated no linked
    movie is encoded as zero.

    Parameters
    ----------
    threshold : float
        How many users make a link.
    sparse_output : bool
        Return a CSR array. Few users in a large catalogue leave thousands of groups.

    Attributes
    ----------
    movies_ : ndarray
        The linked movies, in order.
    labels_ : ndarray
        The genre of each.
    degeneracy_ : str or None
        The warning that ``fit`` gave.

    Examples
    --------
    >>> X = [[1, 1, 0, 0, 0], [0, 0, 1, 1, 0]] * 2 + [[0, 1, 1, 0, 0]]
    >>> PairCountEncoder(2).fit(X).transform([[0, 1, 0, 0, 1]]).tolist()
    [[1.0, 0.0]]
    """

    def __init__(self, threshold: float = 1, *, sparse_output: bool = False) -> None:
        self.threshold = threshold
        self.sparse_output = sparse_output

    def fit(self, X: MatrixLike, y: object = None) -> Self:
        """Find the genres from unlabelled users.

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
        threshold = require_positive("threshold", self.threshold)
        X = validate_matrix(self, X, ensure_min_features=2)
        counts, movies = pair_counts(as_indicator(X))
        links = counts >= threshold
        linked = np.flatnonzero(links.sum(axis=1))
        if not linked.size:
            raise ValueError(
                f"no two movies were both rated by threshold = {threshold:g} users; "
                "lower it or add users"
            )
        self._n_features_out, self.labels_ = csgraph.connected_components(
            links[linked][:, linked], directed=False
        )
        self.movies_ = movies[linked]
        self.degeneracy_ = _report(self, self._fault(X))
        return self

    def transform(self, X: MatrixLike) -> np.ndarray | sparse.csr_array:
        """The 0/1 matrix of users by the genres that they have rated in.

        Parameters
        ----------
        X : array_like, sparse matrix, DataFrame or Ratings
            Users by movies.

        Returns
        -------
        ndarray or csr_array of shape (users, genres)
            A dense result past the memory limit raises ``TooLarge``.
        """
        check_is_fitted(self, "labels_")
        codes = self._encode(validate_matrix(self, X, reset=False))
        if self.sparse_output:
            return codes
        try:
            _require_room_for_codes(codes.shape[0], codes.shape[1], copies=1)
        except TooLarge as error:
            raise TooLarge(f"{error}. Set sparse_output=True") from None
        return codes.toarray()

    def _encode(self, X: sparse.csr_array) -> sparse.csr_array:
        users, places = _columns(X, self.movies_).nonzero()
        rated = np.ones(users.size), (users, self.labels_[places])
        shape = X.shape[0], self._n_features_out
        return as_indicator(sparse.coo_array(rated, shape=shape)).astype(float)

    def _fault(self, X: sparse.csr_array) -> str | None:
        links = f"links of at least threshold = {self.threshold:g} users"
        return _diagnose_groups(
            _kinds_of_rows(self._encode(X))[np.diff(X.indptr) > 0],
            unplaced=f"Users without one rated no movie that has {links}.",
            merged=f"The {links} join their movies into one block, not separate "
            "genres: a movie that two genres share joins them.",
            scattered=f"The {links} leave the movies in many small pieces.",
        )


def _kinds_of_rows(codes: sparse.csr_array) -> np.ndarray:
    """One number for each distinct row of a 0/1 matrix, and -1 for a row of zeros."""
    kinds = {b"": -1}
    rows = (codes.indices[a:b].tobytes() for a, b in pairwise(codes.indptr.tolist()))
    return np.array([kinds.setdefault(row, len(kinds)) for row in rows])
