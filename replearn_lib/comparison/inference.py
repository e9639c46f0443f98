"""Balanced accuracy, its uncertainty, and when a lead is beyond noise.

A method's **credit** is an array of splits by users: 1 where it is right, 0 where it is
wrong, a share where classes tie, and NaN where the user was not tested.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import special

FALSE_ALARM = 0.05


class Estimate(NamedTuple):
    """A mean, its standard error, and the degrees of freedom of that error."""

    mean: float
    error: float
    freedom: float

    def margin(self, miss: float) -> float:
        """The distance that the mean overshoots by with probability ``miss``."""
        return float(-self.error * special.stdtrit(self.freedom, miss))


class Lead(NamedTuple):
    """The best ``method``, and its ``lead`` over the ``rival`` that it beats least
    surely. ``low`` is a lower confidence bound on that lead. ``beaten`` lists the
    families whose every method it surely beats."""

    method: str
    rival: str
    lead: float
    low: float
    beaten: tuple[str, ...]


def credit(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each user, the chance that a class of largest score is her own."""
    scores = np.asfortranarray(scores)  # Rows are short, so go column by column.
    best = np.isclose(scores, scores.max(axis=1, keepdims=True), rtol=1e-9, atol=0)
    return best[np.arange(y.size), y] / best.sum(axis=1)


def estimate(credits: np.ndarray, y: np.ndarray, reuse: float) -> Estimate:
    """The balanced mean of one method's credits, or of the difference of two.

    More splits of the same users do not remove the luck of having those users. So
    with J splits whose scores have variance s^2, the variance of their mean is taken
    to be s^2 / J + s^2 reuse + (1 / k^2) sum_c v_c / n_c.

    The first term is the luck of the splits. The second is that of the training users,
    of whom each split takes the share ``reuse``. The third is that of the test users:
    v_c is the variance of mean credit among the n_c of class c. One is added to its
    sum of squares, so that a tiny class that happens to agree is not taken as certain.
    The degrees of freedom are Satterthwaite's. All this is approximate.
    """
    k, J, tested = y.max() + 1, len(credits), ~np.isnan(credits)
    earned, members = np.where(tested, credits, 0), np.eye(k)[y]
    scores = np.mean((earned @ members) / (tested @ members), axis=1)

    ever = tested.any(axis=0)
    users, classes = earned.sum(axis=0)[ever] / tested.sum(axis=0)[ever], y[ever]
    n = np.bincount(classes)
    deviations = users - (np.bincount(classes, users) / n)[classes]
    freedoms = np.maximum(n - 1, 1)
    v = (np.bincount(classes, deviations**2) + 1) / freedoms

    parts = np.append(v / n / k**2, scores.var(ddof=1) * (1 / J + reuse))
    freedom = parts.sum() ** 2 / np.sum(parts**2 / np.append(freedoms, J - 1))
    return Estimate(float(scores.mean()), float(np.sqrt(parts.sum())), float(freedom))


def find_lead(
    credits: Mapping[str, np.ndarray],
    families: Mapping[str, str],
    y: np.ndarray,
    reuse: float,
) -> Lead:
    """Pair the best method with chance, and with each method of another family.

    Its family wins if every one of these leads has a positive lower bound. Any of the
    M methods might have come out best, so each bound may fail with probability
    0.05 / M. The number of rivals needs no such allowance: a false win must get past
    the one rival that is truly as good.
    """
    best = max(credits, key=lambda name: estimate(credits[name], y, reuse).mean)
    rivals = [name for name in credits if families[name] != families[best]]
    gaps = {name: estimate(credits[best] - credits[name], y, reuse) for name in rivals}
    gaps["chance"] = estimate(credits[best] - 1 / (y.max() + 1), y, reuse)
    miss = FALSE_ALARM / len(credits)
    low = {name: gap.mean - gap.margin(miss) for name, gap in gaps.items()}
    if low["chance"] <= 0:
        return Lead(best, "chance", gaps["chance"].mean, low["chance"], ())
    standing = {families[name] for name in rivals if low[name] <= 0}
    beaten = sorted({families[name] for name in rivals} - standing)
    rival = min(low, key=low.__getitem__)
    return Lead(best, rival, gaps[rival].mean, low[rival], tuple(beaten))
