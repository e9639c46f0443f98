"""Each method against scikit-learn, or against its dense formula."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize
from sklearn.utils.class_weight import compute_sample_weight

from replearn_lib import SharedCoreModel, compare
from replearn_lib.comparison import METHODS, Task, votes
from replearn_lib.comparison.classifiers import linear_learner
from replearn_lib.neighbours import spread_labels

RNG = np.random.default_rng(0)
DENSE = (RNG.random((150, 40)) < np.linspace(0.1, 0.5, 40)).astype(float)
PANEL, TRAIN, Y = (
    np.arange(30, 150),
    np.arange(0, 60, 2),
    np.repeat([0, 1, 2], [4, 10, 16]),
)
TASK = Task(sparse.csr_array(DENSE), sparse.csr_array(DENSE), PANEL, 3, 0)
ROWS, KNOWN = DENSE[PANEL], DENSE[PANEL][TRAIN]


def scores(name):
    return METHODS[name].prepare(TASK)(TRAIN, Y)


def class_means(weights):
    return np.column_stack([weights[:, c == Y].mean(axis=1) for c in range(3)])


def test_the_overlap_votes():
    assert np.allclose(scores("overlap vote"), class_means(ROWS @ KNOWN.T))
    rare = ROWS / DENSE.sum(axis=0) @ KNOWN.T
    assert np.allclose(scores("rare-item vote"), class_means(rare))


def test_the_cosine_vote_in_blocks(monkeypatch):
    monkeypatch.setattr(votes, "BLOCK", 1000)
    cosines = cosine_similarity(ROWS, KNOWN)
    closer = (cosines[:, None, :] > cosines[:, :, None] + 1e-12).sum(axis=2)
    expected = class_means(cosines * (closer < 5))
    assert np.allclose(normalize(scores("cosine vote")), normalize(expected))


def test_the_graph_holds_each_users_ten_nearest(monkeypatch):
    monkeypatch.setattr(votes, "BLOCK", 1000)
    graph = votes.nearest_graph(TASK.X, RNG).toarray()
    cosines = cosine_similarity(DENSE) - np.eye(150)
    assert np.allclose(np.sort(graph)[:, -10:], np.sort(cosines)[:, -10:])
    assert np.allclose(graph, graph.T) and np.allclose(graph, cosines * (graph > 0))
    assert np.count_nonzero(graph) <= 2 * 10 * 150


def test_a_costly_graph_links_to_a_sample_and_says_so(monkeypatch):
    monkeypatch.setattr(votes, "MOST_PRODUCTS", 1)
    with pytest.warns(UserWarning, match="among 100 random users of the 150"):
        graph = votes.nearest_graph(TASK.X, RNG).toarray()
    assert np.allclose(graph, cosine_similarity(DENSE) * (graph > 0))
    assert np.count_nonzero(graph, axis=1).min() >= 10 and not graph.diagonal().any()


def test_label_spreading_is_the_librarys():
    graph, labels = (
        votes.nearest_graph(TASK.X, np.random.default_rng(0)),
        np.full(150, -1),
    )
    labels[PANEL[TRAIN]] = Y
    spread = spread_labels(graph, labels, 3, steps=10)
    assert np.allclose(scores("label spreading"), (spread / spread.sum(axis=0))[PANEL])


def test_naive_bayes_weighs_the_classes_alike():
    weights = compute_sample_weight("balanced", Y)
    expected = MultinomialNB().fit(KNOWN, Y, weights).predict_joint_log_proba(ROWS)
    assert np.allclose(scores("naive Bayes") + np.log(1 / 3), expected)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("columns", [20, 40])
def test_the_linear_model_is_a_balanced_ridge_classifier(form, columns):
    unit = normalize(ROWS[:, :columns])
    ridge = RidgeClassifier(unit.var(axis=0).sum(), class_weight="balanced")
    expected = ridge.fit(unit[TRAIN], Y).decision_function(unit)
    ours = linear_learner(form(7 * ROWS[:, :columns]), 3)(TRAIN, Y)
    assert np.allclose(2 * ours - 1, expected, atol=1e-3)


def test_the_svd_is_learned_from_every_user():
    codes = normalize(ROWS) @ np.linalg.svd(normalize(DENSE))[2][:32].T
    assert np.allclose(
        scores("wide SVD"), linear_learner(codes, 3)(TRAIN, Y), atol=1e-6
    )


def test_the_contrastive_encoder_saves_labels_and_disturbs_no_other_method():
    X, genres = SharedCoreModel(k=4, m=200, core=60, T=10).sample(1500, 0)
    others = ["linear model", "SVD"]
    alone, joined = (
        compare(X, genres, 8, splits=4, methods=methods).table.set_index("method")
        for methods in (others, ["contrastive", *others])
    )
    assert joined.loc[others].equals(alone)
    assert joined["score"]["contrastive"] > 0.9 > 0.6 > joined["score"]["linear model"]


def test_the_contrastive_encoder_is_left_out_if_no_user_has_two_ratings():
    X, y = np.eye(3)[np.arange(30) % 3], np.arange(30) % 3
    result = compare(X, y, 6, splits=2, methods=["SVD", "contrastive"])
    assert "two items" in result.left_out["contrastive"]
