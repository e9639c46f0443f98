"""Rational points that meet the hypotheses, with their edges favoured.

Points refute claims, and spare the search from subgoals that are false. They never
prove anything.
"""

import random
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

import sympy as sp
from flint import fmpq

from replearn_lib.checks.prover.balls import Point, is_exact, value
from replearn_lib.checks.prover.facts import (
    HOLDS,
    Context,
    Fact,
    Goal,
    subterms,
    symbols_in,
)
from replearn_lib.checks.prover.work import remembered

DIGITS = (10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 85)
SIMPLE = [fmpq(n, 2) for n in (0, 0, 1, 2, 2, 3, 4, 4, 6, 8, 10, 14, -1, -2, -4, -6)]


def holds(fact: Fact, point: Point) -> bool:
    """Whether the fact is certainly true at the point."""
    return HOLDS[fact.op](value(fact.expr, point), 0)


def is_inside(context: Context, point: Point) -> bool:
    """Whether the point certainly meets every hypothesis."""
    integers = [point[n] for n in context.integers if n in point]
    return all(n.q == 1 for n in integers) and all(
        holds(fact, point) for fact in context.facts
    )


def rounded(x: Any, digits: int = 3) -> Any:
    """A short rational near ``x``."""
    mantissa, exponent = f"{float(x):.{digits}e}".split("e")
    return fmpq(int(mantissa.replace(".", ""))) * fmpq(10) ** (int(exponent) - digits)


@lru_cache(20_000)  # The steps of a chain share their hypotheses.
def root_of(e: Any, x: Any) -> Any:
    """Where ``e`` vanishes, if it is linear in ``x``, or in exp, log or a power of it.

    This is a guess, to steer by: whoever uses it must prove what they need of it.
    """
    holders = [t for t in subterms(e) if t.has(x) and not (t.is_Add or t.is_Mul)]
    if not holders:
        return None
    outer, y = holders[-1], sp.Dummy(real=True)
    line = e.xreplace({outer: y})
    if line.has(x) or not line.is_polynomial(y) or (slope := line.diff(y)).has(y):
        return None
    root = -line.subs(y, 0) / slope if slope != 0 else sp.nan
    if root.has(sp.nan, sp.zoo):
        return None
    if outer == x:
        return root
    if isinstance(outer, sp.log):
        return root_of(outer.args[0] - sp.exp(root), x)
    if isinstance(outer, sp.exp):
        return root_of(outer.args[0] - sp.log(root), x)
    if outer.is_Pow and not outer.exp.has(x):
        return root_of(outer.base - root ** (1 / outer.exp), x)
    return None


@remembered
def edges(x: Any, context: Context) -> list[Any]:
    """The values of ``x`` at which some hypothesis is tight."""
    roots = [root_of(fact.expr, x) for fact in context.facts]
    return [
        r for r in dict.fromkeys(roots) if r is not None and not r.has(sp.I, sp.zoo)
    ]


@remembered
def _guides(x: Any, others: frozenset, context: Context) -> tuple[list, list, bool]:
    """Given ``others``: the edges of x, the facts that x completes, and if x >= 0."""
    near = [e for e in edges(x, context) if symbols_in(e) <= others]
    facts = [f for f in context.facts if symbols_in(f.expr) - others == {x}]
    signed = any(f.op != "!=" and f.expr in (x, x - 1) for f in facts)
    return near, facts, signed


def _draws(
    x: Any, context: Context, point: Point, rng: random.Random, reach: int
) -> Iterator[Any]:
    """Values for ``x``, given the other values in ``point``, up to about 10^reach."""
    others = frozenset(point.keys() - {x})
    near, _, signed = _guides(x, others, context)
    near = [value(e, point) for e in near]
    near = [v if is_exact(v) else rounded(v, 9) for v in near if abs(v) < 10**40]
    while True:
        scale = fmpq(10) ** rng.randint(-2 - reach, reach - 2)
        step = rng.choice([1, 1, -1]) * rng.choice(DIGITS) * scale
        way = rng.random()
        if near and way < 0.17:
            found = rng.choice(near)
        elif near and way < 0.32:
            found = rng.choice(near) + step
        elif near and way < 0.42:
            found = rng.choice(near) * (1 + step)
        elif len(near) > 1 and way < 0.6:
            low, high = rng.sample(near, 2)
            found = low + (high - low) * fmpq(rng.randint(1, 19), 20)
        elif others and way < 0.65:
            found = rng.choice(list(point.values())) + rng.choice([0, step / 100])
        else:
            found = rng.choice(SIMPLE) if way < 0.87 else step
        found = abs(found) if signed else found
        yield fmpq(found.ceil()) if x in context.integers else found


def draw(x: Any, context: Context, point: Point, rng: random.Random, reach: int) -> Any:
    """One such value, which need not meet the hypotheses."""
    return next(_draws(x, context, point, rng, reach))


def _completed(
    point: dict, context: Context, symbols: tuple, rng: random.Random, reach: int
) -> dict | None:
    """Choose the missing values one at a time, each to meet the facts it completes."""
    missing = [x for x in symbols if x not in point]
    for x in rng.sample(missing, len(missing)):
        facts = _guides(x, frozenset(point), context)[1]
        for guess in islice(_draws(x, context, point, rng, reach), 8):
            point[x] = guess
            if all(holds(fact, point) for fact in facts):
                break
        else:
            return None
    return point


@remembered
def _supply(context: Context, symbols: tuple, reach: int) -> tuple[dict, Any, Any]:
    """The points found so far, the generator, and a count of the attempts."""
    return {}, random.Random(0), Counter()


@remembered
def sample(context: Context, symbols: tuple, count: int, reach: int) -> list[Point]:
    """Up to ``count`` distinct points of the context: the same ones on every run.

    Where points are hard to come by, most are made by changing one that was found.
    """
    if not all(holds(f, {}) for f in context.facts if not symbols_in(f.expr)):
        return []
    found, rng, attempts = _supply(context, symbols, reach)
    while len(found) < count and attempts.total() < (2 if found else 4) * count:
        start = {}
        if found and attempts["changed"] < 3 * attempts["failed"]:
            kept = rng.sample(symbols, max(len(symbols) - rng.randint(1, 3), 0))
            old = rng.choice(list(found.values()))
            start = {x: old[x] for x in kept}
        kind = "changed" if start else "found"
        if (point := _completed(start, context, symbols, rng, reach)) is not None:
            found[tuple(point[x] for x in symbols)] = point
        attempts["failed" if point is None and kind == "found" else kind] += 1
    return list(found.values())[:count]


def points_for(context: Context, *terms: Any) -> list[Point]:
    """A few points of the context, at which ``terms`` can be evaluated."""
    return sample(context, context.symbols(*terms), 24, 2)


@remembered
def is_plausible(goal: Goal) -> bool:
    """Whether no sample point refutes the goal."""
    opposite = Fact(goal.expr, goal.op).negated()
    return not any(holds(opposite, p) for p in points_for(goal.context, goal.expr))


def apparent_sign(e: Any, context: Context) -> int:
    """1 or -1 if the sample points show no other strict sign, and otherwise 0."""
    return next((s for s in (1, -1) if is_plausible(Goal(s * e, ">=", context))), 0)
