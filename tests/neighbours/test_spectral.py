import numpy as np
import pytest
from scipy import linalg, sparse
from scipy.sparse.csgraph import laplacian
from scipy.sparse.linalg import ArpackNoConvergence

from replearn_lib import SharedCoreModel, sample_sbm
from replearn_lib.neighbours import _eigenvectors
from replearn_lib.neighbours.spectral import (
    bethe_hessian_map,
    eigenmap,
    overlap_eigenmap,
)
from replearn_lib.parameters import NotConverged

METHODS = [eigenmap, bethe_hessian_map]


@pytest.mark.parametrize("n", [60, 300])
def test_each_map_spans_the_lowest_eigenvectors_of_its_matrix(n):
    rng = np.random.default_rng(n)
    graph = sample_sbm(n, 3, 0.5, 0.05, rng)[0]
    A, degrees = graph.toarray(), graph.sum(axis=1)
    r = np.sqrt(np.average(degrees - 1, weights=degrees))
    hessian = (r**2 - 1) * np.eye(n) - r * A + np.diag(degrees)
    for method, matrix in zip(
        METHODS, [laplacian(A, normed=True), hessian], strict=True
    ):
        cosines = method(graph, 4, rng, tol=1e-10).T @ np.linalg.eigh(matrix)[1][:, :4]
        assert np.allclose(abs(cosines), np.eye(4), atol=1e-6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "n, q, size", [(1, 0, 1), (5, 1, 5), (300, 0, 2), (300, 0.002, 2)]
)
def test_isolated_nodes_and_extreme_sizes(method, n, q, size):
    rng = np.random.default_rng(0)
    points = method(sample_sbm(n, 1, q, q, rng)[0], size, rng)
    assert np.allclose(points.T @ points, np.eye(size))


@pytest.mark.parametrize("method", METHODS)
def test_a_seed_repeats_and_the_graph_is_unchanged(method):
    graph = sample_sbm(300, 2, 0.1, 0.02, np.random.default_rng(0))[0].astype(float)
    first, second = (method(graph, 2, np.random.default_rng(1)) for _ in range(2))
    assert np.array_equal(first, second) and set(graph.data) == {1}


@pytest.mark.parametrize("method", METHODS)
def test_failures_are_named(method, monkeypatch):
    def stall(*args, **kwargs):
        raise ArpackNoConvergence("stalled", [], [])

    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="dimensions must be at most 3"):
        method(np.ones((3, 3)), 4, rng)
    monkeypatch.setattr(_eigenvectors, "eigsh", stall)
    with pytest.raises(NotConverged, match="tol"):
        method(np.ones((300, 300)), 2, rng)


@pytest.mark.parametrize("n", [40, 300])
def test_overlap_eigenmap_against_the_dense_graph(n):
    rng = np.random.default_rng(n)
    X, weights = rng.random((n, 60)) < 0.1, rng.random(60)
    X[0], X[:, 0], weights[1] = False, np.arange(n) == 0, 0  # User 0 meets nobody.
    A = (X * weights) @ X.T * (1 - np.eye(n))
    roots = np.sqrt(np.where(A.any(axis=1), A.sum(axis=1), 1))
    S = A / np.outer(roots, roots)
    V = overlap_eigenmap(3 * X, weights, 4, rng, tol=1e-10)
    assert np.allclose(V.T @ V, np.eye(4))
    assert np.allclose(S @ V, V * np.linalg.eigvalsh(S)[::-1][:4])


def test_overlap_eigenmap_of_users_who_never_meet():
    V = overlap_eigenmap(np.eye(300), np.ones(300), 2, np.random.default_rng(0))
    assert np.allclose(V.T @ V, np.eye(2))


@pytest.mark.parametrize("weights", [1, [1], [1, -1], [1, np.nan], [1, np.inf]])
def test_overlap_eigenmap_refuses_bad_weights(weights):
    with pytest.raises(ValueError, match="^weights must"):
        overlap_eigenmap(np.ones((3, 2)), weights, 1, np.random.default_rng(0))


def tied_graphs():
    def ring(n):
        return np.roll(np.eye(n), 1, axis=0) + np.roll(np.eye(n), -1, axis=0)

    def sbm(n, k, q):
        return sample_sbm(n, k, q, 0, np.random.default_rng(0))[0].toarray()

    copies = np.kron(np.eye(6), sbm(40, 1, 0.3))
    hub = np.pad(copies, (0, 1))
    hub[-1, :-1:40] = hub[:-1:40, -1] = 1
    nodes = np.arange(256)
    return {
        "five components": sbm(201, 5, 0.3),
        "dust": sbm(300, 1, 0.004),
        "equal components": copies,
        "equal branches": hub,
        "ring": ring(230),
        "two rings": linalg.block_diag(ring(150), ring(110), np.zeros((3, 3))),
        "torus": np.kron(ring(15), np.eye(15)) + np.kron(np.eye(15), ring(15)),
        "cube": np.bitwise_count(nodes[:, None] ^ nodes) == 1,
        "clique": 1 - np.eye(210),
        "star": (nodes[:, None] == 0) ^ (nodes == 0),
        "one edge": np.pad(1 - np.eye(2), (0, 220)),
        "two edges": np.pad(np.kron(np.eye(2), 1 - np.eye(2)), (0, 220)),
    }


TIED = tied_graphs()


@pytest.mark.parametrize("name", TIED)
@pytest.mark.parametrize("count, tol", [(2, 1e-3), (5, 1e-3), (12, 1e-3), (7, 1e-9)])
def test_every_repeat_of_an_eigenvalue_is_found(name, count, tol):
    A = TIED[name].astype(float)
    degrees, identity = A.sum(axis=1), np.eye(len(A))
    roots = np.sqrt(np.maximum(degrees, 1))
    S = A / np.outer(roots, roots)
    r = np.sqrt(max(1, np.average(degrees - 1, weights=degrees)))
    H = (r**2 - 1) * identity - r * A + np.diag(degrees)
    first, second = np.triu(A).nonzero()  # One movie for each edge.
    users = sparse.eye_array(len(A), format="csr")
    X = (users[first] + users[second]).T
    for V, matrix in [
        (eigenmap(A, count, 0, tol=tol), S),
        (overlap_eigenmap(X, np.ones(first.size), count, 0, tol=tol), S),
        (bethe_hessian_map(A, count, 0, tol=tol), r**2 * identity - H),
    ]:
        expected = np.linalg.eigvalsh(matrix)[::-1][:count]
        assert np.allclose(V.T @ V, np.eye(count))
        residuals = np.linalg.norm(matrix @ V - V * expected, axis=0)
        assert residuals.max() <= 3 * tol * expected[0]


@pytest.mark.parametrize("seed", range(6))
def test_a_graph_on_which_single_precision_stalls(seed):
    A = np.pad(1 - np.eye(60), (0, 840))  # A clique, one of whose nodes is a hub.
    A[0, 1:] = A[1:, 0] = 1
    degrees = A.sum(axis=1)
    H = np.diag(degrees) - np.sqrt(np.average(degrees - 1, weights=degrees)) * A
    V = bethe_hessian_map(A, 12, seed)
    assert np.allclose(H @ V, V * np.linalg.eigvalsh(H)[:12], atol=1)


def test_the_heaviest_components_come_first():
    A = linalg.block_diag(*[np.ones((size, size)) for size in (2, 200, 1, 30)])
    assert np.count_nonzero(eigenmap(A, 2, 0), axis=0).tolist() == [200, 30]


def test_genres_with_no_core_are_told_apart_exactly():
    X, genres = SharedCoreModel(k=5, m=30, core=0, T=6).sample(
        300, np.random.default_rng(0)
    )
    V = overlap_eigenmap(X, np.ones(X.shape[1]), 5, 0)
    assert np.array_equal(V @ V.T > 0, genres[:, None] == genres)
