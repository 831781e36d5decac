"""The table of standard bounds, and samples of goals that hold opaque reals."""

import random

import pytest

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.records.interval import precision
from boundcheck.search.proving.samples import samples_of
from boundcheck.search.standard_bounds import bounds_on, standard_bounds
from boundcheck.symbolic import to_sympy
from boundcheck.terms import read_claim, read_term

LEMMAS = list(dict.fromkeys(lemma for use in ("close", "order", "sign") for lemma in standard_bounds(use)))


@pytest.mark.parametrize("lemma", LEMMAS, ids=str)
def test_each_standard_bound_holds_by_sympy_and_is_found_by_its_left_side(lemma):
    rng, held = random.Random(0), 0
    for _ in range(200):
        scale = 1 if lemma.domain.integers else 7
        point = {name: read_term(f"{rng.randint(-8, 30)}/{scale}") for name in sorted(lemma.variables)}
        if held < 3 and all(to_sympy(condition.subs(point)).doit() for condition in lemma.domain.conditions):
            assert to_sympy(lemma.links[0].gap.subs(point)).evalf(30, chop=True) >= 0, point
            held += 1
    assert held == 3
    left = lemma.sides[0].subs({"x": read_term("a + 1")})
    assert lemma in [found.lemma for use in ("close", "order", "sign") for found in bounds_on(left, use)]


def test_a_bound_is_not_found_for_another_function():
    assert not list(bounds_on(read_term("log(x, 3)"), "close"))
    assert not list(bounds_on(read_term("log(gamma(x))"), "order"))


@pytest.mark.parametrize(
    ("text", "where", "seems_true"),
    [
        ("log(x[1]) <= x[2]", "x[1] > 0, x[2] >= x[1]", True),
        ("x[1] <= x[2]", "x[1] > 0", False),
        ("norm(x) + inner(x, y)^2 >= 0", "x vector, y vector", True),
        ("inner(x, y) <= norm(x)*norm(y)", "x vector, y vector", False),
    ],
)
def test_an_opaque_real_is_bound_only_by_the_premises_and_its_sign(text, where, seems_true):
    claim = read_claim(text, where)
    with precision():
        samples = samples_of(Goal.on(claim.domain, claim.links[0]))
    assert len(samples.points) > 20
    assert samples.supports(claim.links[0]) == seems_true
