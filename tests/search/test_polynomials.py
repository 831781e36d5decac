"""Polynomial steps come with evidence, and z3 is only the last resort."""

import math
import subprocess
import sys
from fractions import Fraction

import pytest

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.records.interval import precision
from boundcheck.kernel.rules.combination import combine
from boundcheck.numerics.effort import allowing
from boundcheck.search.polynomials.identities import identity
from boundcheck.search.polynomials.orthants import orthant_proof
from boundcheck.search.prove import ProofSearch
from boundcheck.terms import read_claim

POSITIVE = "x > 0, y > 0, z > 0"
# A true claim, its domain, and a change to it that makes it fail at the point.
IDENTITIES = {
    "linear": ("x + y <= 5", "x <= 2*y, 3*y < 5", "5", "4.9", {"x": "33/10", "y": "33/20"}),
    "a product": ("x*y + 1 >= x + y", "x >= 1, y >= 1", "+ 1", "+ 0.9", {"x": 1, "y": 2}),
    "a square": ("x^2 + 2*y^2 + 4 >= 2*x*y + 4*y", "", "+ 4 ", "+ 3.99 ", {"x": 2, "y": 2}),
    "strict": ("x^2 + y^2 + 1 > x*y + x", "", "+ 1 ", "+ 1/3 ", {"x": "2/3", "y": "1/3"}),
    "an equality": ("x*y <= 1/2", "x^2 + y^2 == 1", "1/2", "0.47", {"x": "3/5", "y": "4/5"}),
    "a root": ("2*sqrt(x*y) <= x + y", "x >= 0, y >= 0", "2*", "2.01*", {"x": 1, "y": 1}),
}
ORTHANTS = {
    "Schur": (
        "x^3 + y^3 + z^3 + 3*x*y*z >= x*y*(x + y) + y*z*(y + z) + z*x*(z + x)",
        POSITIVE,
        "3*",
        "2.99*",
        {"x": 1, "y": 1, "z": 1},
    ),
    "a simplex": ("x*y + y*z + z*x <= 2*x*y*z + 7/27", f"{POSITIVE}, x + y + z == 1", "7/27", "1/4", dict.fromkeys("xyz", "1/3")),
    "a sphere": ("x*y*z*(x + y + z) <= 3", f"{POSITIVE}, x*y + y*z + z*x <= 3", "<= 3", "<= 2.99", {"x": 1, "y": 1, "z": 1}),
    "a triangle": (
        "x^2 + y^2 + z^2 < 2*(x*y + y*z + z*x)",
        "x + y > z, y + z > x, z + x > y",
        "2*",
        "1*",
        {"x": 1, "y": 1, "z": 1},
    ),
}


def _found(search, text, where):
    claim = read_claim(text, where)
    goal = Goal.on(claim.domain, claim.links[0])
    with precision(), allowing(5000, math.inf, {}):
        return goal, search(goal, 0) or search(goal, 1)
    return goal, None


def _holds(text, point):
    exact = {name: Fraction(value) for name, value in point.items()}
    return eval(text.replace("^", "**").replace(", ", " and ") or "True", {"sqrt": math.sqrt}, exact)


def _proof(text, where):
    search = ProofSearch(read_claim(text, where))
    return next(attempt for level in range(4) if (attempt := search.advance(level, math.inf)).status).certificate


@pytest.mark.parametrize(("text", "where", "old", "new", "point"), IDENTITIES.values(), ids=IDENTITIES)
def test_an_identity_is_found_and_none_for_a_false_neighbour(text, where, old, new, point):
    goal, arguments = _found(identity, text, where)
    with precision():
        assert combine(goal, **arguments) == ()
    assert _holds(where, point) and not _holds(text.replace(old, new), point)
    assert _found(identity, text.replace(old, new), where)[1] is None


@pytest.mark.parametrize(("text", "where", "old", "new", "point"), ORTHANTS.values(), ids=ORTHANTS)
def test_differences_are_found_and_none_for_a_false_neighbour(text, where, old, new, point):
    assert _found(orthant_proof, text, where)[1] is not None
    assert "z3 on polynomials" not in _proof(text, where)["trusts"]
    assert _holds(where, point) and not _holds(text.replace(old, new), point)
    assert _found(orthant_proof, text.replace(old, new), where)[1] is None


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("sqrt(4*x + 1) + sqrt(4*y + 1) + sqrt(4*z + 1) <= sqrt(21)", f"{POSITIVE}, x + y + z == 1"),
        ("x/sqrt(y + z) + y/sqrt(z + x) + z/sqrt(x + y) >= sqrt(3*(x + y + z)/2)", POSITIVE),
        ("(x + 7*y)^(1/3) + (y + 7*z)^(1/3) + (z + 7*x)^(1/3) <= 6", f"{POSITIVE}, x + y + z == 3"),
    ],
)
def test_a_sum_of_roots_is_proved_without_z3(text, where):
    proof = _proof(text, where)
    assert "z3 on polynomials" not in proof["trusts"] and proof["format"] == 2


def test_proof_and_replay_work_where_z3_is_not_installed():
    script = """if True:
        import math, sys
        sys.modules["z3"] = None
        from boundcheck.kernel.replay import replay
        from boundcheck.search.prove import ProofSearch
        from boundcheck.terms import CertificateError, read_claim
        proof = ProofSearch(read_claim("a^2 + b^2 + c^2 >= a*b + b*c + c*a")).advance(1, math.inf).certificate
        print(replay(proof).status)
        try:
            replay(proof | {"proof": [{"rule": "algebra"}]})
        except CertificateError as error:
            print(error)
    """
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.startswith("proved\n") and "pip install z3-solver" in printed
