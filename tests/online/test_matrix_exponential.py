import numpy as np
import pytest
from scipy.linalg import expm

from replearn_lib.online import matrix_exponential
from replearn_lib.online.game import play
from replearn_lib.online.matrix_exponential import MatrixExponentialForecaster
from replearn_lib.parameters import NotConverged


def contrarian(mean):
    return -1 if mean > 0 else 1


@pytest.mark.parametrize("tol", [0.1, 1e-2, 1e-4, 1e-8])
@pytest.mark.parametrize("shape", [(1, 1), (1, 7), (2, 2), (9, 4), (7, 12)])
@pytest.mark.parametrize("kind", ["planted", "noise", "contrarian"])
def test_follows_the_dense_algorithm(shape, tol, kind):
    rng = np.random.default_rng(0)
    (N, M), b = shape, rng.uniform(0.5, 2) * np.sqrt(np.prod(shape))
    eta = np.sqrt(2 * np.log(N + M) / max(shape))
    forecaster = MatrixExponentialForecaster(shape, b, tol=tol)
    Y = np.outer(rng.choice([-1, 1], N), rng.choice([-1, 1], M))
    Y = rng.choice([-1, 1], shape) if kind == "noise" else Y
    S = np.zeros((N + M, N + M))
    for i, j in rng.permutation(list(np.ndindex(shape))):
        exact = 2 * b / (N + M) * np.tanh(eta) / eta * expm(S)[i, N + j]
        mean = forecaster.forecast(i, j)
        assert abs(mean - np.clip(exact, -1, 1)) <= tol
        y = contrarian(mean) if kind == "contrarian" else Y[i, j]
        forecaster.update(i, j, y)
        X = np.zeros_like(S)
        X[i, N + j] = X[N + j, i] = 1
        S += (y * mean < 1) * (eta * y * X - np.log(np.cosh(eta)) * X @ X)
    np.testing.assert_allclose(forecaster.exponent(), S, atol=1e-12)


def test_stays_accurate_late_in_a_long_game():
    rng = np.random.default_rng(1)
    Y = np.outer(rng.choice([-1, 1], 60), rng.choice([-1, 1], 90))
    Y *= rng.choice([-1, 1], Y.shape, p=[0.1, 0.9])
    seen, unseen = np.split(rng.permutation(list(np.ndindex(Y.shape))), [5000])
    forecaster = MatrixExponentialForecaster(Y.shape, 75)
    play(forecaster, seen, Y[*seen.T])
    gain = np.tanh(forecaster.eta) / forecaster.eta
    exact = gain * expm(forecaster.exponent())[:60, 60:][*unseen.T]
    means = [forecaster.forecast(*cell) for cell in unseen]
    np.testing.assert_allclose(means, exact.clip(-1, 1), atol=0.01)


@pytest.mark.parametrize("tol", [1e-2, 1e-8])
@pytest.mark.parametrize("shape", [(30, 8), (8, 30), (16, 16)])
def test_stays_accurate_through_a_long_pause_and_the_surprise_that_ends_it(shape, tol):
    cells = np.random.default_rng(3).permutation(list(np.ndindex(shape)))
    forecaster = MatrixExponentialForecaster(shape, 200, tol=tol)
    gain = 400 / sum(shape) * np.tanh(forecaster.eta) / forecaster.eta
    tabled = []
    for left, (i, j) in reversed(list(enumerate(cells))):
        exact = gain * expm(forecaster.exponent())[i, shape[0] + j]
        assert forecaster._score(i, j) == pytest.approx(exact, abs=tol)  # No clipping.
        tabled.append(forecaster._table is not None)
        forecaster.update(i, j, -1 if left == 50 else 1)
    assert tabled[-51:-49] == [True, False]


def test_a_table_too_large_to_score_at_once_plays_the_same_game(monkeypatch):
    def played():
        forecaster = MatrixExponentialForecaster((6, 24), 30, tol=1e-9)
        game = play(forecaster, list(np.ndindex(6, 24)), np.ones(144))
        return game.means, forecaster._table

    means, table = played()
    monkeypatch.setattr(matrix_exponential, "_LARGEST_TABLE", 143)
    singly, no_table = played()
    assert table is not None and no_table is None
    np.testing.assert_allclose(singly, means, atol=1e-9)


@pytest.mark.parametrize("b", [1e-3, 12])
def test_the_interval_always_holds_the_spectrum(b):
    forecaster = MatrixExponentialForecaster((12, 12), b, tol=1e-9)
    for shift, i in np.ndindex(12, 12):
        forecaster.update(i, (i + shift) % 12, 1)
        spectrum = np.linalg.eigvalsh(forecaster.exponent())
        low, high = forecaster.interval
        assert low <= spectrum[0] <= spectrum[-1] <= high


@pytest.mark.parametrize("share", [0.3, 1])
def test_meets_its_bound_when_only_some_cells_are_revealed(share):
    rng = np.random.default_rng(2)
    Y = np.outer(rng.choice([-1, 1], 50), rng.choice([-1, 1], 80))
    shown = rng.random(Y.shape) < share
    cells, d = np.argwhere(shown), max(shown.sum(0).max(), shown.sum(1).max())
    forecaster = MatrixExponentialForecaster(Y.shape, np.sqrt(Y.size), d=d)
    game = play(forecaster, cells, Y[shown])
    bound = np.sqrt(Y.size * 2 * d * np.log(130)) / (2 * len(cells)) + 0.005
    assert forecaster.regret_bound(len(cells)) == pytest.approx(bound)
    assert game.mistake_rate <= bound < 0.5


def test_refuses_more_than_d_cells_in_a_line():
    forecaster = MatrixExponentialForecaster((3, 3), 3, d=2)
    play(forecaster, [(0, 0), (1, 0)], [1, 1])
    with pytest.raises(ValueError, match="more than d = 2"):
        forecaster.update(2, 0, 1)
    assert forecaster.revealed[2, 0] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"b": 0}, "b must be positive"),
        ({"b": np.nan}, "b must be a finite"),
        ({"b": 1, "d": 0}, "d must be at least 1"),
        ({"b": 1, "tol": 0}, "tol must be positive"),
    ],
)
def test_refuses_bad_parameters(options, message):
    with pytest.raises(ValueError, match=message):
        MatrixExponentialForecaster((3, 3), **options)


def test_says_when_the_tolerance_is_out_of_reach():
    with pytest.raises(NotConverged, match="double precision"):
        MatrixExponentialForecaster((3, 3), 3, tol=1e-18)
