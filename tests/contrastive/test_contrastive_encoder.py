import threading

import numpy as np
import pytest
from scipy import optimize, sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from replearn_lib import SharedCoreModel
from replearn_lib.contrastive import (
    ContrastiveEncoder,
    batch_loss,
    spectral_loss,
    spectral_minimiser,
    split_views,
    toy_views,
)
from replearn_lib.contrastive.encoder import _adam, _loss_and_gradient
from replearn_lib.contrastive.sample_losses import _LOSSES
from replearn_lib.parameters import TooLarge

LAW, COUNTS = toy_views()
X, GENRES = SharedCoreModel(k=3, m=20, core=4, T=8).sample(600, 0)


def by_definition(loss, true, false):
    return {
        "hinge": np.mean([max(0, 1 - true + s) for s in false]),
        "logistic": np.log1p(np.exp(-true)) + np.mean(np.log1p(np.exp(false))),
        "spectral": -2 * true + np.mean(np.square(false)),
        "infonce": -np.log(np.exp(true) / (np.exp(true) + np.sum(np.exp(false)))),
    }[loss]


@pytest.mark.parametrize("K", [2, 3, 6])
@pytest.mark.parametrize("loss", _LOSSES)
def test_values_follow_the_definitions(loss, K):
    F, G = np.random.default_rng(0).normal(size=(2, 6, 3))
    rows = [
        by_definition(loss, F[i] @ G[i], [F[i] @ G[(i + j) % 6] for j in range(1, K)])
        for i in range(6)
    ]
    assert batch_loss(F, G, loss, K).value == pytest.approx(np.mean(rows))


@pytest.mark.parametrize("K", [2, 7])
@pytest.mark.parametrize("loss", _LOSSES)
def test_gradients_match_finite_differences(loss, K):
    views = sparse.vstack(split_views(X[:7], 0), format="coo")
    W = 2 * np.random.default_rng(0).normal(size=(X.shape[1], 2))

    def at(w):
        return _loss_and_gradient(w.reshape(W.shape), views, _LOSSES[loss], K)

    slopes = optimize.approx_fprime(W.ravel(), lambda w: at(w)[0])
    assert np.abs(slopes).max() > 0.01
    np.testing.assert_allclose(at(W)[1].ravel(), slopes, atol=1e-6)


@pytest.mark.parametrize("loss", _LOSSES)
def test_huge_scores_do_not_overflow(loss):
    F, G = 1e3 * np.random.default_rng(0).normal(size=(2, 6, 3))
    assert all(np.isfinite(part).all() for part in batch_loss(F, G, loss, 4))


@pytest.fixture(scope="module")
def toy_users():
    first, second, _ = LAW.sample(20_000, 0)
    return COUNTS[first] + COUNTS[second]


@pytest.mark.parametrize("d", [2, 4, 6])
def test_training_reaches_the_exact_linear_minimum(toy_users, d):
    best = spectral_minimiser(LAW, d, COUNTS)[0]
    f = ContrastiveEncoder(d).fit(toy_users).transform(COUNTS)
    assert 0 <= spectral_loss(LAW, f) - spectral_loss(LAW, best) < 0.005
    if d >= 4:  # The scores are then unique.
        assert LAW.marginal @ (f @ f.T - best @ best.T) ** 2 @ LAW.marginal < 0.005


def test_training_reaches_the_logistic_minimum_that_scipy_finds(toy_users):
    independent = np.outer(LAW.marginal, LAW.marginal)

    def exact(W):
        f = COUNTS / 3 @ W.reshape(10, 3)
        true, false = np.logaddexp(0, -f @ f.T), np.logaddexp(0, f @ f.T)
        return np.sum(LAW.joint * true + independent * false)

    least = optimize.minimize(exact, np.random.default_rng(0).normal(size=30)).fun
    trained = ContrastiveEncoder(3, "logistic").fit(toy_users)
    assert exact(trained.vectors_) == pytest.approx(least, abs=0.003)
    assert trained.loss_curve_[-50:].mean() == pytest.approx(least, abs=0.01)


@pytest.mark.parametrize("loss", _LOSSES)
def test_every_loss_reveals_the_genres(loss):
    encoder = ContrastiveEncoder(3, loss, steps=60, batch_size=128)
    pipeline = clone(make_pipeline(encoder, LogisticRegression()))
    assert pipeline.fit(X[:500], GENRES[:500]).score(X[500:], GENRES[500:]) == 1


def test_estimator_checks():
    check_estimator(ContrastiveEncoder(2, steps=2, batch_size=16), on_skip=None)


def test_the_seed_decides_the_result():
    first, again, other = (
        ContrastiveEncoder(steps=3, rng=seed).fit_transform(X) for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again) and not np.allclose(first, other)


@pytest.mark.parametrize("steps", [1, 7])
def test_dealing_ahead_changes_no_draw_and_leaves_no_thread(steps, monkeypatch):
    def fit():
        rng = np.random.default_rng(0)
        return ContrastiveEncoder(steps=steps, rng=rng).fit(X).vectors_, rng.random()

    threads = set(threading.enumerate())
    ahead = fit()
    assert set(threading.enumerate()) <= threads
    monkeypatch.setattr(
        "replearn_lib.contrastive.encoder._one_ahead",
        lambda draw, count: (draw() for _ in range(count)),
    )
    np.testing.assert_equal(fit(), ahead)


def test_a_huge_catalogue_unseen_movies_and_empty_users():
    def users(*lists):
        starts = np.cumsum([0, *map(len, lists)])
        parts = np.ones(starts[-1]), np.concatenate(lists).astype(int), starts
        return sparse.csr_array(parts, shape=(len(lists), 10**12))

    encoder = ContrastiveEncoder(steps=3).fit(users([1, 10**11], [5], []))
    assert encoder.movies_.tolist() == [1, 10**11]
    codes = encoder.transform(users([1], [1, 5], [5], []))
    assert np.array_equal(codes[:2], encoder.vectors_[[0, 0]]) and not codes[2:].any()


@pytest.mark.parametrize(
    "settings, data, message",
    [
        ({"loss": "triplet"}, X, "loss must be one of"),
        ({"d": 0}, X, "d must be at least 1"),
        ({"K": 1}, X, "K must be at least 2"),
        ({"K": 9, "batch_size": 8}, X, "K must be at most batch_size"),
        ({"learning_rate": 0}, X, "learning_rate must be positive"),
        ({}, np.eye(3), "at least two ratings"),
        ({}, -X, "Negative values"),
    ],
)
def test_bad_input_is_named(settings, data, message):
    with pytest.raises(ValueError, match=message):
        ContrastiveEncoder(**settings).fit(data)


def test_bad_batches_are_refused():
    with pytest.raises(ValueError, match="one shape"):
        batch_loss(np.eye(3), np.eye(2))
    with pytest.raises(ValueError, match="K must be at most the number of pairs"):
        batch_loss(np.eye(3), np.eye(3), K=4)
    with pytest.raises(TooLarge):
        ContrastiveEncoder(batch_size=10**10).fit(X)
    with pytest.raises(TooLarge, match="dealing these ratings"):
        ContrastiveEncoder().fit([[10**12, 1], [1, 10**12]])


def test_the_optimiser_takes_the_steps_of_scikit_learns_adam():
    start = np.random.default_rng(0).normal(size=(4, 3))
    theirs = start.copy()
    peer = AdamOptimizer([theirs], beta_1=0.9, beta_2=0.99, epsilon=1e-12)
    for rate in np.linspace(0.1, 0, 30, endpoint=False):
        peer.learning_rate_init = rate
        peer.update_params([theirs], [4 * theirs**3])
    ours, _ = _adam(lambda W: (np.sum(W**4), 4 * W**3), start, steps=30, rate=0.1)
    np.testing.assert_allclose(ours, theirs, rtol=1e-9)
