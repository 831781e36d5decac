"""True claims of our own, and the prover as the soundness tests call it."""

import time
from dataclasses import replace
from fractions import Fraction

from boundcheck.search.prove import ProofSearch
from boundcheck.terms import Claim, Domain

#: Each has a point of equality or a limit of equality, so that almost any nudge makes it false.
TIGHT = [
    ("exp(-x) <= 1 - x + x^2/2", "x >= 0"),
    ("log(x) >= 1 - 1/x", "x > 0"),
    ("x*log(x) >= x - 1", "x > 0"),
    ("sqrt(x*y) <= (x + y)/2", "x >= 0, y >= 0"),
    ("abs(x + y) <= abs(x) + abs(y)", ""),
    ("max(x, y) <= log(exp(x) + exp(y))", ""),
    ("(1 + x)^y <= 1 + x*y", "x >= 0, 0 <= y <= 1"),
    ("(1 + x)^n >= 1 + n*x", "n integer, n >= 0, x >= 0"),
    ("x^y <= 1", "0 <= x <= 1, y >= 0"),
    ("tanh(x) <= x", "x >= 0"),
    ("sin(x) >= x - x^3/6", "x >= 0"),
    ("atan(x) >= x/(1 + x^2)", "x >= 0"),
    ("x*(1 - x) <= 1/4", ""),
    ("2^n >= n + 1", "n integer, n >= 0"),
    ("floor(n/2) >= (n - 1)/2", "n integer"),
    ("ceil(x) <= 2*x", "x >= 1/2"),
    ("sum(1/i^2, i, 1, n) <= 2 - 1/n", "n integer, n >= 1"),
    ("sum(i, i, 1, n) == n*(n + 1)/2", "n integer, n >= 0"),
    ("factorial(n) >= 2^(n - 1)", "n integer, n >= 1"),
    ("x*y <= x*log(x) - x + exp(y)", "x > 0"),
    ("min(x, y) <= 2*x*y/(x + y)", "x > 0, y > 0"),
    ("(x + y)^2 <= 2*x^2 + 2*y^2", ""),
]


def nudged(rng, claim):
    """The claim made strict, with one part moved a little, or on a wider domain."""
    domain, side = claim.domain, rng.choice(claim.sides)
    part, shift = rng.choice(list(side.subterms(bound=True))), Fraction(rng.choice((1, -1)), 10 ** rng.choice((0, 2, 9, 25)))
    kind = rng.choice(("strict", "term", "term", "drop", "widen", "real"))
    if kind == "strict":
        return replace(claim, ops=tuple({"==": "!=", "<=": "<", ">=": ">"}.get(op, op) for op in claim.ops))
    if kind == "term":
        return replace(claim, sides=tuple(s.replace({part: part + shift}) if s is side else s for s in claim.sides))
    if kind == "real" or not domain.conditions:
        return replace(claim, domain=replace(domain, integers=frozenset()))
    chosen, *others = rng.sample(domain.conditions, len(domain.conditions))
    wider = [] if kind == "drop" else [chosen.gap + abs(shift) >= 0]
    return replace(claim, domain=replace(domain, conditions=(*others, *wider)))


def prove(claim, steps):
    """Work is counted in steps; the clock is only a guard."""
    return ProofSearch(claim).run(steps, time.monotonic() + 20)


def is_provable(goal):
    return prove(Claim.of(goal.conclusion, Domain(goal.premises, goal.integers)), 200).status is not None
