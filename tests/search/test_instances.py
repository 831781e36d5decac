"""Generated instances meet their conditions, and the float evaluator agrees with the tests' exact one."""

from fractions import Fraction

import numpy as np
import pytest

from boundcheck.kernel.opening import spelt_out
from boundcheck.search.instances import instances
from boundcheck.terms import read_claim

from ..soundness import structure_oracle

#: Each is true only because of its conditions, and the second bound is broken by some instance.
CLAIMS = [
    ("sum(p[i]^2, i, 1, n) <= 1", "9/10", "n integer, all(p[i] >= 0, i, 1, n), sum(p[i], i, 1, n) == 1"),
    ("x[n]/2^n <= 1", "1/2", "n integer, n >= 0, x[0] == 1, all(x[k+1] == 2*x[k], k, 0, n - 1)"),
    ("E[X*Y] - E[X]*E[Y] <= 0", "-1/100", "X random, Y random, independent(X, Y)"),
    ("E[X^2] <= 1", "1/2", "X random, E[X] == 0, abs(X) <= 1"),
    ("E[(s[1] + s[2])^2] <= 2", "1", "s[i] rademacher"),
    ("inner(u, v) <= 1", "1/2", "u vector, v vector, norm(u) == 1, norm(v) <= 1"),
    ("trace(A - B) <= 0", "-1", "A symmetric, B symmetric, B - A psd"),
    ("norm(grad(f, x)) - norm(x - z) <= 0", "-1/9", "x vector, z vector, f smooth(1), norm(grad(f, z)) == 0"),
    ("f(2) - f(0) <= 2", "1", "f convex, f lipschitz(1)"),
    ("f(1) - f(x) <= 0", "-1", "f increasing, x >= 1"),
]


@pytest.mark.parametrize("opening", [lambda claim: claim, spelt_out])
@pytest.mark.parametrize(("text", "too_small", "where"), CLAIMS)
def test_instances_meet_the_conditions_and_are_varied(text, too_small, where, opening):
    claim = opening(read_claim(text, where))
    batches = instances(claim.domain, claim.sides)
    values = np.concatenate([batch(claim.sides[0]) for batch in batches])
    assert len(values) >= 30
    assert all(batch.holds(claim.links[0]).all() for batch in batches)
    assert values.max() > Fraction(too_small)


@pytest.mark.parametrize("opening", [lambda claim: claim, spelt_out])
@pytest.mark.parametrize(("text", "too_small", "where"), CLAIMS)
def test_the_oracles_worlds_meet_the_conditions(text, too_small, where, opening):
    claim = opening(read_claim(text, where))
    worlds = [world for world, _ in zip(structure_oracle.worlds(claim.domain, claim.sides, tries=40), range(4), strict=False)]
    assert all(structure_oracle.state(claim.links[0], world) in ("true", "unsure") for world in worlds)
    assert worlds or "==" in where


def test_an_empty_domain_has_no_instances():
    claim = read_claim("E[X] <= 1", "X random, 0 <= X <= 1, Var[X] >= 1/3")
    assert not instances(claim.domain, claim.sides)
