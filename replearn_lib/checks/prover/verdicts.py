"""The prover's front door: try to refute a claim, then to prove it, then say which."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import flint
import sympy as sp

from replearn_lib.checks.aliases import Conditions, Expression
from replearn_lib.checks.prover import witness
from replearn_lib.checks.prover.balls import PRECISION, TERMS, compiled, value
from replearn_lib.checks.prover.binders import evaluated
from replearn_lib.checks.prover.claims import Claim, claims
from replearn_lib.checks.prover.domains import is_met, needs
from replearn_lib.checks.prover.enclosures import enclosed
from replearn_lib.checks.prover.facts import (
    HOLDS,
    Context,
    Goal,
    is_infinite,
    settled,
    symbols_in,
)
from replearn_lib.checks.prover.failures import failure_in_balls
from replearn_lib.checks.prover.language import BINDERS, Unreadable
from replearn_lib.checks.prover.points import sample
from replearn_lib.checks.prover.reading import as_condition, as_expression
from replearn_lib.checks.prover.search import search, with_normal_forms
from replearn_lib.checks.prover.work import (
    Exhausted,
    attempted,
    current,
    new_work,
    within,
)

RELATIONS = ("<=", "<", "==", ">=", ">")
SECONDS = 8.0  # of processor time, for everything
ADVICE = "Split the step into smaller ones, or add a hypothesis"


@dataclass(frozen=True)
class Verdict:
    """What :func:`prove` found. It is truthy only if the claim was proved.

    Parameters
    ----------
    status : {"proved", "refuted", "undecided"}
    reason : str
        By what means, or what was tried.
    witness : dict or None
        For a refuted claim, an exact value for each symbol, at which the hypotheses
        hold and the claim does not.
    defined : bool
        False if a side may have no real value somewhere.
    """

    status: str
    reason: str
    witness: dict[sp.Basic, sp.Expr] | None = None
    defined: bool = True

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __repr__(self) -> str:
        return f"{self.status}: {self.reason}"


def _refuted(found: witness.Witness | None) -> Verdict | None:
    if found is None:
        return None
    where = ", ".join(f"{key} = {number}" for key, number in found.point.items())
    return Verdict("refuted", found.failure + (where and f" at {where}"), found.point)


def _defined_context(claim: Claim, depth: int) -> Context | Verdict:
    """The context, with all that makes the sides defined proved and added to it."""
    context = claim.context
    for need in (need for term in claim.terms for need in needs(term, claim.context)):
        where = need.context.given(*context.facts)
        if not is_met(need):
            proved = (
                w for w in need.ways if all(search(Goal(*f, where), depth) for f in w)
            )
            if (way := next(proved, None)) is None:
                wanted = " and ".join(map(str, need.ways[0]))
                reason = f"{need.term} may be undefined, since {wanted} was not proved"
                return Verdict("undecided", reason, defined=False)
            context = context.given(*way) if need.context == claim.context else context
    return context


def _proved(claim: Claim, depth: int) -> Verdict | None:
    context = _defined_context(claim, depth)
    if isinstance(context, Verdict):
        return context
    terms = [evaluated(e, context) if is_infinite(e) else e for e in claim.terms]
    closed = replace(claim, small=terms[0], big=terms[1])
    if closed != claim and (refuted := witness.nearby(closed)):
        return _refuted(refuted)  # In closed form the sides could be evaluated.
    terms, context = enclosed(terms, context)
    if any(map(is_infinite, terms)):
        return Verdict("undecided", "a series or integral was not shown to converge")
    small, big = map(settled, terms)
    means = search(Goal(big - small, claim.op, with_normal_forms(context)), depth)
    names = [name.replace("_", " ") for name in dict.fromkeys(means or ())]
    return Verdict("proved", "by " + ", ".join(names)) if means else None


def _of_numbers(claim: Claim) -> Verdict | None:
    """A claim with no symbols is settled by its balls, unless they overlap."""
    if claim.symbols or claim.hypotheses:
        return None
    point = {TERMS: 20_000}
    for bits in (PRECISION, 8 * PRECISION):
        with flint.ctx.workprec(bits):
            if HOLDS[claim.op](value(claim.big, point) - value(claim.small, point), 0):
                return Verdict("proved", "by arithmetic")
            if failure := failure_in_balls(claim, point):
                return Verdict("refuted", failure, {})
    return None


def _is_contradictory(claim: Claim) -> bool:
    """Whether some fact is proved false from the others."""
    facts, integers = claim.context
    if sample(claim.context, claim.symbols, 80, 2):
        return False
    goals = [Goal(sp.S.NegativeOne, ">=", claim.context)]
    for fact in reversed(facts):
        others = Context(tuple(f for f in facts if f != fact), integers)
        opposite = fact.negated()
        goals.append(Goal(opposite.expr, opposite.op, others))
    # Hypotheses on sums seldom yield a point, and a deep search of them is slow.
    depths = range(1 if any(f.expr.has(*BINDERS) for f in facts) else 3)
    return any(search(goal, depth) for depth in depths for goal in goals)


def _may_be_empty(claim: Claim) -> bool:
    """Whether the hypotheses are of a kind that yields points, and none was found."""
    elusive = any(f.op == "==" or f.expr.has(*BINDERS) for f in claim.context.facts)
    return not (elusive or witness.has_a_point(claim))


def _attempt(job: Callable[[], Any], seconds: float, deadline: float) -> Any:
    """A job's answer, or None if it fails or runs out of work."""
    seconds = min(seconds, deadline - time.process_time())
    try:
        return within(seconds, partial(attempted, job))
    except Exhausted:
        return None


def _if_readable(job: Callable[..., Any], *args: Any) -> Any:
    """A job's answer, or a verdict that names the term that it could not read."""
    try:
        return job(*args)
    except Unreadable as term:
        return Verdict("undecided", f"the prover cannot read {str(term) or 'a term'}")


def _judge(claim: Claim, deadline: float) -> Verdict | None:
    """The verdict on one case of a claim, or None if no point meets its hypotheses."""
    if _attempt(lambda: _is_contradictory(claim), 2, deadline):
        return None
    stages: list[tuple[float, Callable[[], Verdict | None]]] = [
        (1.0, lambda: _of_numbers(claim)),
        (1.0, lambda: _refuted(witness.nearby(claim))),
        (2.0, lambda: _if_readable(_proved, claim, 3)),
        (2.5, lambda: _refuted(witness.far(claim))),
        (1.0, lambda: _refuted(witness.exact(claim))),
        (SECONDS, lambda: _proved(claim, 6)),
    ]
    obstacle = None
    for seconds, stage in stages:
        verdict = _attempt(stage, seconds, deadline)
        if verdict and not _attempt(lambda: not _may_be_empty(claim), 1, deadline + 1):
            return Verdict("undecided", "no point was found that meets the hypotheses")
        if verdict is not None and verdict.status != "undecided":
            return verdict
        obstacle = obstacle if verdict is None else verdict
    rules = ", ".join(current.get().rules_tried).replace("_", " ") or "none applied"
    tried = f"no witness was found, and no proof by z3 or the rules ({rules})"
    return Verdict("undecided", tried) if obstacle is None else obstacle


def _verdicts(cases: Iterator[Claim]) -> Iterator[Verdict]:
    """A verdict on each case that has points, until one is refuted or time is up."""
    deadline = time.process_time() + SECONDS
    next_case = partial(_if_readable, next, cases, False)
    while case := _attempt(next_case, SECONDS, deadline + 0.5):
        if (verdict := _judge(case, deadline)) is not None:
            yield verdict
            if verdict.status == "refuted":
                return
    if case is None:
        yield Verdict("undecided", "the claim is too large, or too odd, to read")
    elif case is not False:
        yield case


def _combined(verdicts: list[Verdict]) -> Verdict:
    if not verdicts:
        raise ValueError("the hypotheses contradict each other")
    worst = min(
        verdicts, key=lambda v: ["refuted", "undecided", "proved"].index(v.status)
    )
    if worst.status == "undecided":
        return replace(worst, reason=f"{worst.reason}. {ADVICE}")
    return worst


def prove(
    lhs: Expression, relation: str, rhs: Expression, assuming: Conditions = ()
) -> Verdict:
    """Decide whether ``lhs relation rhs`` wherever the hypotheses hold.

    The claim is that at each such point every subterm is real and finite, and the
    relation ("<=", "<", "==", ">=" or ">") is true. Symbols are real, and have the
    signs and integrality that they were declared with. A float means the decimal
    that it prints as. The prover sees what sympy hands it, and sympy has already
    turned ``x / x`` into 1, unless that was written under ``sympy.evaluate(False)``.

    Hypotheses that contradict each other raise ``ValueError``.

    Parameters
    ----------
    lhs, rhs : Expr or number
        The two sides.
    relation : str
        Between them.
    assuming : relation or sequence of relations
        The hypotheses.

    Returns
    -------
    Verdict

    Examples
    --------
    >>> x = sp.Symbol("x", real=True)
    >>> prove(x / (1 + x), "<=", sp.log(1 + x), assuming=[x > -1]).status
    'proved'
    >>> prove(sp.exp(x), "<=", 1 + x + x**2, assuming=[x <= 2])
    refuted: the relation is false at x = 2
    """
    if relation not in RELATIONS:
        raise ValueError(
            f"relation must be one of {', '.join(RELATIONS)}; got {relation!r}"
        )
    sides, hypotheses = [as_expression(lhs), as_expression(rhs)], as_condition(assuming)
    small, big = sides[::-1] if ">" in relation else sides
    with new_work(), sp.evaluate(True), flint.ctx.workprec(PRECISION):
        # An older proof's copy of a term is slow to recognise, at every lookup.
        compiled.cache_clear()
        symbols_in.cache_clear()
        op = relation.replace("<", ">")
        return _combined(list(_verdicts(claims(small, op, big, hypotheses))))
