"""Extend a few labels to every node, along a graph or through an embedding.

As in scikit-learn, ``labels`` has an entry for every node, and -1 means unlabelled.
Both methods return scores, nodes by genres; ``voting.best_at_random`` picks winners.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils.extmath import safe_sparse_dot

from replearn_lib.models.matrices import MatrixLike, as_matrix, drop_unrated
from replearn_lib.neighbours.spectral import normalised_adjacency
from replearn_lib.parameters import require_integer, require_memory, require_real


def spread_labels(
    adjacency: MatrixLike,
    labels: ArrayLike,
    k: int,
    *,
    damping: float = 0.9,
    steps: int = 20,
) -> np.ndarray:
    """The sum of (damping S)^t Y over t <= steps, for S = D^(-1/2) A D^(-1/2).

    Y holds the labels as indicators. This is the label spreading of Zhou and others
    (2004), stopped after ``steps`` rounds. A node that no label reaches scores 0.

    Parameters
    ----------
    adjacency : array_like, sparse matrix or DataFrame
        The symmetric weights of an undirected graph.
    labels : array_like of shape (nodes,)
        A genre from 0 to k - 1, or -1 for none.
    k : int
        The number of genres.
    damping : float
        What a label keeps of its weight across an edge, from 0 to 1.
    steps : int
        The longest path that a label follows.

    Returns
    -------
    ndarray of shape (nodes, k)

    Examples
    --------
    >>> path = np.eye(4, k=1) + np.eye(4, k=-1)
    >>> spread_labels(path, [0, -1, -1, 1], 2).argmax(axis=1).tolist()
    [0, 0, 1, 1]
    """
    step = require_real("damping", damping, 0, 1) * normalised_adjacency(adjacency)
    seeds = _indicators(labels, step.shape[0], k)
    return _spread(step, seeds, require_integer("steps", steps))


def _spread(step: sparse.csr_array, seeds: np.ndarray, steps: int) -> np.ndarray:
    """The sum of step^t seeds over t <= steps."""
    scores = seeds
    for _ in range(steps):
        scores = seeds + step @ scores
    return scores


def centroid_scores(points: MatrixLike, labels: ArrayLike, k: int) -> np.ndarray:
    """The cosine between each point and the mean direction of each genre's labels.

    The origin, and a genre with no label, score 0.

    Parameters
    ----------
    points : array_like, sparse matrix or DataFrame
        A row for each node.
    labels : array_like of shape (nodes,)
        A genre from 0 to k - 1, or -1 for none.
    k : int
        The number of genres.

    Returns
    -------
    ndarray of shape (nodes, k)

    Examples
    --------
    >>> centroid_scores([[2, 0], [0, 1], [3, 4]], [0, 1, -1], 2)[2].tolist()
    [0.6, 0.8]
    """
    directions = _directions(drop_unrated(as_matrix(points, "points"))[0])
    members = sparse.csr_array(_indicators(labels, directions.shape[0], k).T)
    centroids = _directions(members @ directions)
    return safe_sparse_dot(directions, centroids.T, dense_output=True)


def _directions(rows: sparse.csr_array) -> sparse.csr_array:
    """Scale rows to length 1, but for those that are no more than rounding error."""
    rows = rows.astype(float)
    lengths = np.sqrt(rows.power(2).sum(axis=1))
    lengths[lengths < 10 * np.finfo(float).eps] = 1
    rows.data /= np.repeat(lengths, np.diff(rows.indptr))
    return rows


def _indicators(labels: ArrayLike, n: int, k: int) -> np.ndarray:
    k, labels = require_integer("k", k, 1), np.asarray(labels)
    require_memory(f"scores for {n:,} nodes and {k:,} genres", 32 * n * k)
    if labels.shape != (n,) or not np.isin(labels, np.arange(-1, k)).all():
        raise ValueError(
            f"labels must give each of the {n} nodes a genre from 0 to {k - 1}, "
            "or -1 for none"
        )
    return (labels[:, None] == np.arange(k)).astype(float)
