"""Learn a vector for each movie, so that two halves of a user's ratings agree."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted

from replearn_lib.contrastive.pairs import _deal
from replearn_lib.contrastive.sample_losses import (
    _batch_loss,
    _Loss,
    _named_loss,
    _require_room_for_batch,
)
from replearn_lib.encoders._base import (
    _columns,
    _EncoderOfCounts,
    _require_room_for_codes,
)
from replearn_lib.models.matrices import MatrixLike, drop_unrated
from replearn_lib.parameters import (
    require_at_most,
    require_integer,
    require_memory,
    require_positive,
)
from replearn_lib.seeding import Seed


class ContrastiveEncoder(_EncoderOfCounts):
    """Encode a user as the mean of her movies' vectors: f(x) = W'x / sum(x).

    Each step of training draws a batch of users with replacement, deals each one's
    ratings afresh into two views, and moves W against the gradient of
    :func:`batch_loss`. The optimiser is Adam, with a step size that falls linearly to
    zero. It takes a fixed number of steps: see ``loss_curve_`` for whether they were
    enough. A second thread deals the batches, which does not change the result.

    X holds counts and may be sparse. Pass 0 or 1 for ratings, and not stars; a fraction
    is rounded up. Only users with two ratings or more are trained on. A movie that none
    of them rated is ignored, and a user who rated nothing else is encoded as zero.

    Parameters
    ----------
    d : int
        The length of the vectors.
    loss : {"spectral", "hinge", "logistic", "infonce"}
        As for :func:`batch_loss`.
    K : int
        The number of candidates: the true partner, and K - 1 negatives.
    steps : int
        The number of batches.
    batch_size : int
        The users in one batch, at least K.
    learning_rate : float
        The size of the first step, for each entry of W.
    rng : Generator or int
        The source of randomness, or a seed.

    Attributes
    ----------
    vectors_ : ndarray
        The learned rows of W.
    movies_ : ndarray
        The column of X that each belongs to.
    loss_curve_ : ndarray of shape (steps,)
        The loss on each batch, before the step that it led to.

    Examples
    --------
    With two disjoint genres, the best scores are the odds: 2 within, and 0 across.

    >>> X = [[1, 1, 0, 0], [0, 0, 1, 1]]
    >>> codes = ContrastiveEncoder(d=2).fit_transform(X)
    >>> np.abs(codes @ codes.T).round().tolist()
    [[2.0, 0.0], [0.0, 2.0]]
    """

    def __init__(
        self,
        d: int = 8,
        loss: str = "spectral",
        *,
        K: int = 16,
        steps: int = 300,
        batch_size: int = 512,
        learning_rate: float = 0.1,
        rng: Seed = 0,
    ) -> None:
        self.d = d
        self.loss = loss
        self.K = K
        self.steps = steps
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.rng = rng

    def fit(self, X: MatrixLike, y: object = None) -> Self:
        """Learn the movies' vectors.

        Parameters
        ----------
        X : array_like, sparse matrix, DataFrame or Ratings
            Users by movies, as counts.
        y : ignored
            No label is used.

        Returns
        -------
        self
        """
        d, loss = require_integer("d", self.d, 1), _named_loss(self.loss)
        K = require_integer("K", self.K, 2)
        size = require_integer("batch_size", self.batch_size, 2)
        steps = require_integer("steps", self.steps, 1, 10**7)
        rate = require_positive("learning_rate", self.learning_rate, high=1000)
        require_at_most("K", K, "batch_size", size)
        _require_room_for_batch(size, K, d)
        users, movies = _with_two_views(self._counts(X, reset=True).ceil())
        require_memory(f"{movies.size:,} vectors of length {d:,}", 56 * movies.size * d)
        rng = np.random.default_rng(self.rng)

        def new_batch() -> sparse.coo_array:
            return _deal(users[rng.integers(users.shape[0], size=size)], rng)

        start = rng.normal(scale=0.1, size=(movies.size, d))
        batches = _one_ahead(new_batch, steps)
        self.vectors_, self.loss_curve_ = _adam(
            lambda W: _loss_and_gradient(W, next(batches), loss, K), start, steps, rate
        )
        self.movies_, self._n_features_out = movies, d
        return self

    def transform(self, X: MatrixLike) -> np.ndarray:
        """Encode users, or views of them.

        Parameters
        ----------
        X : array_like, sparse matrix, DataFrame or Ratings
            Users by movies, as counts.

        Returns
        -------
        ndarray of shape (n, d)
        """
        check_is_fitted(self, "vectors_")
        counts = self._counts(X, reset=False).ceil()
        _require_room_for_codes(counts.shape[0], self._n_features_out, copies=1)
        return normalize(_columns(counts, self.movies_), "l1") @ self.vectors_


def _with_two_views(X: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
    """The users who have a rating for each view, and the movies that they rated."""
    enough = X.sum(axis=1) >= 2
    if not enough.any():
        raise ValueError(
            "a positive pair needs a user with at least two ratings, and X has none "
            f"(n_samples = {X.shape[0]}, n_features = {X.shape[1]})"
        )
    return drop_unrated(X[enough])


def _one_ahead(
    draw: Callable[[], sparse.coo_array], count: int
) -> Iterator[sparse.coo_array]:
    """``count`` draws, in order. A thread makes each while the last is in use."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(draw)
        for _ in range(count - 1):
            ready, coming = coming.result(), thread.submit(draw)
            yield ready
        yield coming.result()


def _loss_and_gradient(
    W: np.ndarray, views: sparse.coo_array, loss: _Loss, K: int
) -> tuple[float, np.ndarray]:
    """``views`` has all the first halves, and then all the second."""
    sizes = np.bincount(views.row)[:, None]
    first, second = np.split(views @ W / sizes, 2)
    value, *slopes = _batch_loss(first, second, loss, K)
    return value, views.T @ (np.vstack(slopes) / sizes)


def _adam(
    objective: Callable[[np.ndarray], tuple[float, np.ndarray]],
    W: np.ndarray,
    steps: int,
    rate: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Step along the gradient's running mean, over its running root mean square."""
    mean, square, values = np.zeros_like(W), np.zeros_like(W), np.empty(steps)
    for t in range(1, steps + 1):
        values[t - 1], gradient = objective(W)
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        unbias = np.sqrt(1 - 0.99**t) / (1 - 0.9**t)  # Both means start at zero.
        W -= rate * (1 - (t - 1) / steps) * unbias * mean / (np.sqrt(square) + 1e-12)
    return W, values
