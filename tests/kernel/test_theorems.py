"""Each trusted theorem about vectors and functions, and the expansion of random terms, against exact small instances."""

import itertools

import pytest

from boundcheck.kernel.arrays.expansion import expansion_in
from boundcheck.kernel.arrays.function_classes import FUNCTION_THEOREMS
from boundcheck.kernel.arrays.vector_theorems import VECTOR_THEOREMS
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.opening import spelt_out
from boundcheck.kernel.records.interval import precision
from boundcheck.terms import ONE, Declined, Domain, Relation, read_claim, read_domain, read_term

from ..soundness import drawing
from ..soundness.structure_oracle import state, worlds

SCOPE = read_domain("x vector, y vector, v[i] vector, f function").scope
TOTAL = "sum(i*v[i], i, 1, 3)"
ARGUMENTS = {
    "norm.coordinates": ["x - y", "c"],
    "norm.largest": ["x - y"],
    "inner.coordinates": ["x", "y"],
    "total.split": [TOTAL, "c"],
    "total.shift": [TOTAL],
    "increasing.keeps": ["f", "s", "t"],
}


def _instances(name, theorem):
    if name in ARGUMENTS:
        return [ARGUMENTS[name]]
    points = sum(sort == "vector" for sort in theorem.sorts[-1])
    constants = ["m", "c"][: len(theorem.sorts[0]) - 1 - points]
    return [["f", *constants, *names[:points]] for names in (["s", "t"], ["x", "y"])]


def _states(premises, conclusions, count):
    domain = Domain((), assumptions=tuple(part.term if isinstance(part, Relation) else part for part in premises), scope=SCOPE)
    found = itertools.islice(worlds(domain, conclusions, seed=int(drawing.SEED)), int(count * drawing.SOAK))
    return [state(conclusion, world) for world in found for conclusion in conclusions]


THEOREMS = {name: theorem for name, theorem in (VECTOR_THEOREMS | FUNCTION_THEOREMS).items() if not theorem.new}


@pytest.mark.parametrize("name", THEOREMS)
def test_the_theorem_holds(name):
    for texts in _instances(name, THEOREMS[name]):
        states = _states(*THEOREMS[name].statement(*(read_term(text, (), SCOPE) for text in texts)), 25)
        assert set(states) <= {"true", "unsure"} and states


def test_the_instances_would_show_a_wrong_theorem():
    premises, [conclusion] = THEOREMS["convex.interpolation"].statement(*(read_term(t, (), SCOPE) for t in "fcxy"))
    assert "false" in _states(premises[1:], [conclusion], 25)
    assert "false" in _states(premises, [Relation(conclusion.left, ">=", 2 * conclusion.right)], 25)


FORMS = {
    "R": ["inner(V, V)", "norm(V)^2", "norm(V)", "norm(V, 1)", "trace(M)", "schatten(M, 2)", "(V)[1]", "f(V)", "R*R", "(R - R)"],
    "V": ["(V + V)", "(V - V)", "(R*V)", "(V/t)", "(M*V)", "sum(V, i, 1, n)", "grad(f, V)"],
    "M": ["(M + M)", "(M*M)", "transpose(M)", "inv(M)", "outer(V, V)", "(R*M)", "(M)^2", "sum(M, i, 1, n)"],
}
FORMS["R"] += ["sum(R, i, 1, n)"] * 2
LEAVES = {"R": ["t", "2", "a[i]", "-1"], "V": ["x", "u", "v[i]", "v[i]"], "M": ["A", "S", "Id", "B[i]"]}
NAMES = "x vector, u vector, v[i] vector, a[i] real, A matrix, S symmetric, B[i] matrix, f convex, n integer, i integer"
CONDITIONS = ["n >= 1", "n >= 0", "n >= -1", "n >= 1, t > 0, det(A) != 0", "n >= 1, norm(u) == 1"]


def _drawn(rng, sort, depth):
    text = rng.choice(FORMS[sort] if depth else LEAVES[sort])
    return "".join(_drawn(rng, part, rng.randrange(depth // 2, depth)) if depth and part in FORMS else part for part in text)


def test_an_expansion_has_the_value_of_its_term():
    compared = 0
    for rng in drawing.cases("expansion", 80):
        claim = spelt_out(read_claim(f"{_drawn(rng, 'R', 4)} >= 0", f"{NAMES}, {rng.choice(CONDITIONS)}"))
        term = claim.sides[0]
        try:
            with precision():
                expanded = expansion_in(Goal.on(claim.domain, ONE >= 0).context).form(term).term
        except Declined:
            continue
        for world in itertools.islice(worlds(claim.domain, [term, expanded], seed=rng.randrange(1000), tries=20), 3):
            if state(term.eq(term), world) == "true":
                assert state(term.eq(expanded), world) in ("true", "unsure"), f"{term} became {expanded} at {world}"
                compared += 1
    assert compared > 50
