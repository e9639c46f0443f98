"""The family of neighbours. Each class has the same total weight in every vote."""

import warnings

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot

from replearn_lib.comparison.task import Learner, Task
from replearn_lib.models.matrices import drop_unrated
from replearn_lib.neighbours.spectral import normalised_adjacency
from replearn_lib.neighbours.spreading import _spread

VOTERS = 5
LINKS, DAMPING, STEPS = 10, 0.9, 10
MOST_PRODUCTS = 4e8  # Multiplications in the search for every user's links.
BLOCK = 4_000_000  # Similarities held at a time.


def overlap_vote(task: Task, rarity: float = 0) -> Learner:
    """Every labelled user votes. An item that she shares counts raters^-rarity."""
    X, items = drop_unrated(task.X[task.panel])
    weights = np.bincount(task.X.indices)[items, None] ** -float(rarity)
    return lambda train, y: X @ (weights * (X[train].T @ _ballots(y, task.k)))


def cosine_vote(task: Task) -> Learner:
    """The five nearest labelled users, and any that tie with them, vote by cosine."""
    X = drop_unrated(task.X[task.panel])[0]
    lengths = np.sqrt(np.maximum(np.diff(X.indptr), 1))

    def learn(train: np.ndarray, y: np.ndarray) -> np.ndarray:
        voters, ballots = X[train].T.tocsr(), _ballots(y, task.k)
        last, step, scores = min(VOTERS, y.size), max(1, BLOCK // y.size), []
        for start in range(0, X.shape[0], step):
            # A user's own length scales her whole row, and so changes no vote.
            near = safe_sparse_dot(X[start : start + step], voters, dense_output=True)
            near /= lengths[train]
            near *= near >= np.sort(near)[:, [-last]] * (1 - 1e-9)
            scores.append(near @ ballots)
        return np.vstack(scores)

    return learn


def label_spreading(task: Task) -> Learner:
    """Spread the labels along the graph that links all users to their ten nearest.

    This is ``neighbours.spread_labels`` for ten steps, on a graph that is normalised
    once. Each class's scores are then scaled to the same sum.
    """
    graph = nearest_graph(task.X, np.random.default_rng(task.seed))
    step = (DAMPING * normalised_adjacency(graph)).astype(np.float32)

    def learn(train: np.ndarray, y: np.ndarray) -> np.ndarray:
        seeds = np.zeros((step.shape[0], task.k), dtype=np.float32)
        seeds[task.panel[train], y] = 1
        scores = _spread(step, seeds, STEPS)
        return scores[task.panel] / scores.sum(axis=0, dtype=float)

    return learn


def nearest_graph(X: sparse.csr_array, rng: np.random.Generator) -> sparse.csr_array:
    """Link each user to the ten of largest cosine, with that weight. Ties are random.

    If the search would take over 4e8 multiplications, everyone chooses among one
    random sample of the users, and a warning gives its size.
    """
    n, unit = X.shape[0], normalize(X).astype(np.float32)
    products = np.sum(np.bincount(X.indices).astype(float) ** 2)
    size = min(n, max(10 * LINKS, int(n * MOST_PRODUCTS / products)))
    if size < n:
        warnings.warn(
            f"to save time, each user's {LINKS} links were chosen among {size:,} "
            f"random users of the {n:,}",
            stacklevel=2,
        )
    candidates = rng.permutation(n)[:size]
    raters = unit[candidates].T.tocsr()
    step = max(1, int(BLOCK / min(size, products * size / n**2)))
    ends, weights = np.zeros((n, LINKS), dtype=np.int32), np.zeros((n, LINKS))
    for start in range(0, n, step):
        block = unit[start : start + step] @ raters
        for row in range(block.shape[0]):
            cells = slice(block.indptr[row], block.indptr[row + 1])
            others, cosines = block.indices[cells], block.data[cells]
            if cosines.size > LINKS + 1:  # One of them may be the user herself.
                near = cosines >= np.partition(cosines, -LINKS - 1)[-LINKS - 1]
                others, cosines = others[near], cosines[near]
            others = candidates[others]
            order = np.lexsort((rng.random(others.size), -cosines))
            best = order[others[order] != start + row][:LINKS]
            ends[start + row, : best.size] = others[best]
            weights[start + row, : best.size] = cosines[best]
    starts = np.repeat(np.arange(n, dtype=np.int32), LINKS)
    links = sparse.csr_array((weights.ravel(), (starts, ends.ravel())), shape=(n, n))
    return links.maximum(links.T)


def _ballots(y: np.ndarray, k: int) -> np.ndarray:
    return np.eye(k)[y] / np.bincount(y, minlength=k)
