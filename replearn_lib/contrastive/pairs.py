"""Positive pairs: two halves of one user's ratings, sampled or with their exact law."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse, special

from replearn_lib.models.matrices import MatrixLike, as_matrix, ratings_matrix
from replearn_lib.models.mixture import MixtureModel, shared_core_genres
from replearn_lib.parameters import require_enumerable, require_integer, require_memory
from replearn_lib.seeding import Seed

MOST_VIEWS = 100_000
RAREST_VIEW = 1e-300  # Floats lose their digits soon after this.


def split_views(X: MatrixLike, rng: Seed) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Deal each user's ratings into two halves, uniformly at random.

    An entry of 3, such as a word used three times, is three things to deal, so pass
    0/1 entries and not stars for ratings. An odd one out goes to either half.

    Parameters
    ----------
    X : array_like, sparse matrix, DataFrame or Ratings
        Whole counts, users by movies.
    rng : Generator or int
        The source of randomness, or a seed.

    Returns
    -------
    first, second : csr_array
        They add up to X. Row i of each is a view of user i.

    Examples
    --------
    >>> first, second = split_views([[1, 1, 1, 1], [0, 6, 0, 0]], rng=0)
    >>> first.sum(axis=1).tolist(), second.sum(axis=1).tolist()
    ([2, 3], [2, 3])
    """
    rng, X = np.random.default_rng(rng), as_matrix(X)
    if (X.data < 0).any() or (X.data % 1).any():
        raise ValueError("X must be a users-by-movies matrix of whole counts")
    views, n = _deal(X, rng).tocsr(), X.shape[0]
    return views[:n], views[n:]


def _deal(X: sparse.csr_array, rng: np.random.Generator) -> sparse.coo_array:
    """A 1 for each rating. Of n users, user i has her halves in rows i and n + i."""
    require_memory("dealing these ratings", 48 * X.data.sum(dtype=float))
    n, counts = X.shape[0], X.data.astype(np.int64)
    users, movies = (index.repeat(counts) for index in X.tocoo().coords)
    # Shuffle within each user, then deal in turn, starting with either half.
    movies = movies[np.argsort(2 * users + rng.random(users.size))]
    turn = np.arange(users.size) + rng.integers(2, size=n)[users]
    rows = np.where(turn & 1, n + users, users)
    shape = 2 * n, X.shape[1]
    return sparse.coo_array((np.ones_like(turn), (rows, movies)), shape=shape)


@dataclass(frozen=True, eq=False)
class ViewLaw:
    """A finite population whose two views are independent given the genre.

    P(g, x, x') = prior[g] * given_genre[g, x] * given_genre[g, x']. Views are numbered
    from 0 to V - 1, so an encoder is an array with one row for each view. A "genre"
    may be any hidden class, even a single user.

    Parameters
    ----------
    given_genre : array_like of shape (k, V)
        P(x | g). Each row sums to 1, and each view has some chance.
    prior : array_like of shape (k,)
        P(g), all positive.

    Examples
    --------
    >>> law = ViewLaw([[0.5, 0.5, 0], [0, 0.5, 0.5]], prior=[0.5, 0.5])
    >>> law.marginal.tolist(), law.odds[0].tolist()
    ([0.25, 0.5, 0.25], [2.0, 1.0, 0.0])
    """

    given_genre: np.ndarray
    prior: np.ndarray

    def __post_init__(self) -> None:
        for name, ndim in ("given_genre", 2), ("prior", 1):
            object.__setattr__(self, name, _laws(name, getattr(self, name), ndim))
        if self.prior.size != self.k or not self.prior.all():
            raise ValueError(f"prior must have k = {self.k} positive entries")
        if not self.marginal.all():
            raise ValueError("given_genre must give each view a chance in some genre")

    @property
    def k(self) -> int:
        """The number of genres."""
        return self.given_genre.shape[0]

    @property
    def V(self) -> int:
        """The number of views."""
        return self.given_genre.shape[1]

    @property
    def collision(self) -> float:
        """The chance that two independent users have the same genre."""
        return float(self.prior @ self.prior)

    @property
    def marginal(self) -> np.ndarray:
        """P(x), of shape (V,). It is also the law of a negative."""
        return self.prior @ self.given_genre

    @property
    def posterior(self) -> np.ndarray:
        """P(g | x), of shape (V, k)."""
        return self.given_genre.T * self.prior / self.marginal[:, None]

    @property
    def joint(self) -> np.ndarray:
        """P(x, x') for a positive pair, of shape (V, V)."""
        self._require_room_for_table()
        return (self.given_genre.T * self.prior) @ self.given_genre

    @property
    def odds(self) -> np.ndarray:
        """r(x, x') = P(x, x') / (P(x) P(x')), of shape (V, V)."""
        self._require_room_for_table()
        # As P(x' | x) / P(x'), since P(x) P(x') can underflow for two rare views.
        return self.posterior @ self.given_genre / self.marginal

    def sample(self, n: int, rng: Seed) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Draw n independent users, each with a positive pair.

        Parameters
        ----------
        n : int
            The number of users.
        rng : Generator or int
            The source of randomness, or a seed.

        Returns
        -------
        first, second, genres : ndarray of shape (n,)
            The numbers of each user's two views, and her genre.
        """
        rng, n = np.random.default_rng(rng), require_integer("n", n)
        require_memory(f"{n:,} pairs", 64 * n)
        genres = rng.choice(self.k, size=n, p=self.prior)
        views = np.empty((2, n), dtype=int)
        for g, size in zip(*np.unique(genres, return_counts=True), strict=True):
            views[:, genres == g] = rng.choice(self.V, (2, size), p=self.given_genre[g])
        return views[0], views[1], genres

    def _require_room_for_table(self) -> None:
        require_memory(f"a table of {self.V:,} views by views", 24 * self.V**2)


def view_law(
    A: ArrayLike, t: int, prior: ArrayLike | None = None
) -> tuple[ViewLaw, np.ndarray]:
    """List every view of t ratings, drawn independently from one genre's column of A.

    A view is a vector x of counts, and P(x | g) = t! prod_j A[j, g]^x_j / x_j!.

    Parameters
    ----------
    A : array_like of shape (M, k)
        Each column is a genre's law on the movies.
    t : int
        The ratings in one view. The genres' views may number 100,000 in all.
    prior : array_like of shape (k,), optional
        The genres' probabilities; equal by default.

    Returns
    -------
    law : ViewLaw
    counts : ndarray of shape (V, M)
        Row x says how often view x holds each movie.

    Examples
    --------
    >>> law, counts = view_law([[0.5], [0.5]], t=2)
    >>> counts.tolist(), law.marginal.round(2).tolist()
    ([[2, 0], [1, 1], [0, 2]], [0.25, 0.5, 0.25])
    """
    t = require_integer("t", t, 1, 1000)
    columns = MixtureModel(np.asarray(A), s=1, T=t).A.T
    k, M = columns.shape
    supports = [np.flatnonzero(column).tolist() for column in columns]
    cases = sum(math.comb(len(movies) + t - 1, t) for movies in supports)
    require_enumerable(f"the list of views of {t} ratings", cases, MOST_VIEWS)
    require_memory("the table of views", 32 * cases * (M + k + t))
    draws = (itertools.combinations_with_replacement(movies, t) for movies in supports)
    views = np.array(sorted(set(itertools.chain.from_iterable(draws))))
    counts = ratings_matrix(views, M).toarray()
    log_orders = special.gammaln(t + 1) - special.gammaln(counts + 1).sum(axis=1)
    logs = [special.xlogy(counts, column).sum(axis=1) for column in columns]
    given_genre = np.exp(log_orders + logs)
    if given_genre.max(axis=0).min() < RAREST_VIEW:
        raise ValueError(
            f"t = {t} is too large for A: some view has a chance below {RAREST_VIEW} "
            "in every genre"
        )
    weights = np.full(k, 1 / k) if prior is None else np.asarray(prior)
    return ViewLaw(given_genre, weights), counts


def toy_views() -> tuple[ViewLaw, np.ndarray]:
    """The small population of the chapters on contrastive learning.

    Four equally likely genres each have two core movies, numbered 0 and 1, and two
    private ones. A view is three independent ratings. One time in eight it is blind,
    holding core movies alone; otherwise it reveals the genre.

    Returns
    -------
    law : ViewLaw
    counts : ndarray of shape (68, 10)
        As for :func:`view_law`.

    Examples
    --------
    >>> law, counts = toy_views()
    >>> blind = counts[:, 2:].sum(axis=1) == 0
    >>> law.V, law.marginal[blind].sum().round(3).item()
    (68, 0.125)
    """
    return view_law(shared_core_genres(k=4, m=4, core=2), t=3)


def _laws(name: str, values: ArrayLike, ndim: int) -> np.ndarray:
    laws = np.array(values, dtype=float)
    if laws.ndim != ndim or not laws.size:
        raise ValueError(f"{name} must have {ndim} axes, got shape {laws.shape}")
    if not ((laws >= 0).all() and np.allclose(laws.sum(axis=-1), 1, rtol=0, atol=1e-9)):
        raise ValueError(f"{name} must hold probabilities that sum to 1")
    return laws


def _pair_law(joint: ArrayLike) -> np.ndarray:
    table = np.asarray(joint, dtype=float)
    if table.ndim != 2:
        raise ValueError(f"joint must be a table of pairs, got shape {table.shape}")
    return _laws("joint", table.ravel(), 1).reshape(table.shape)
