"""What the encoders share: scikit-learn's conventions, and the ways in."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_non_negative

from replearn_lib.models.matrices import MatrixLike, validate_matrix
from replearn_lib.parameters import require_memory

# A matrix of parameters or of codes. Unlike ratings, it may have no missing entry.
Table: TypeAlias = ArrayLike | sparse.sparray | sparse.spmatrix


class _Encoder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A transformer of who rated what."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class _EncoderOfCounts(_Encoder):
    """A transformer of how often each user drew each movie."""

    def _counts(self, X: MatrixLike, reset: bool) -> sparse.csr_array:
        counts = validate_matrix(self, X, reset=reset, dtype=float)
        check_non_negative(counts, type(self).__name__)
        return counts

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags


def _as_table(values: Table, name: str) -> np.ndarray:
    """A finite dense matrix of floats."""
    table = check_array(values, accept_sparse="csr", dtype=float, input_name=name)
    if not sparse.issparse(table):
        return table
    require_memory(f"{name} of shape {table.shape}", 8 * math.prod(table.shape))
    return table.toarray()


def _columns(X: sparse.csr_array, movies: np.ndarray) -> sparse.csr_array:
    """X[:, movies] for increasing movies, at a cost that ignores the catalogue."""
    if X.shape[1] <= X.nnz:
        return X[:, movies]
    places = np.searchsorted(movies, X.indices)
    kept = np.append(movies, -1)[places] == X.indices
    starts = np.append(0, np.cumsum(kept))[X.indptr]
    shape = X.shape[0], movies.size
    return sparse.csr_array((X.data[kept], places[kept], starts), shape=shape)


def _require_room_for_codes(users: int, width: int, copies: int) -> None:
    require_memory(f"{users:,} codes of length {width:,}", 8 * copies * users * width)
