"""The canonical text. Replay knows a claim only by it, so it must read back as the very same claim."""

import random
from fractions import Fraction

import pytest

from boundcheck.terms import PI, Claim, E, InputError, error_at, num, read_claim, read_domain, read_relation, read_term, var

from ..soundness import drawing, oracle


def test_random_claims_read_back():
    for rng in drawing.cases("reading", 500):
        claim = Claim.of(drawing.relation(rng, rng.randint(1, 5)), drawing.domain(rng))
        assert read_claim(claim.text, claim.where) == claim


def test_random_numbers_read_back():
    for rng in drawing.cases("numbers", 2000):
        value = Fraction(
            rng.randint(-999, 999) * 10 ** rng.choice((0, 0, 3, 9, 30)), 2 ** rng.randrange(9) * 5 ** rng.randrange(30)
        )
        value /= rng.choice((1, 1, 1, 3))
        for term in (num(value), var("x") / value, num(value) ** var("x"), var("x") - value):
            assert read_term(str(term)) is term
    assert read_term(str(num(7**6000))).value == 7**6000


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-1", 0.5),
        ("8/4/2", 1),
        ("1 - 2 - 3", -4),
        ("2*-3", -6),
        ("2^-1*4", 2),
        ("2.5e-1", 0.25),
    ],
)
def test_precedence(text, value):
    assert oracle.value(read_term(text), {}) == value


@pytest.mark.parametrize(("name", "constant"), [("e", E), ("pi", PI)])
def test_a_variable_and_a_constant_of_one_name_stay_apart(name, constant):
    claim = Claim.of(var(name) <= constant)
    again = read_claim(claim.text, claim.where)
    assert again.sides[0] is var(name) and not again.sides[1].variables
    assert oracle.close(oracle.value(again.sides[1], {}), oracle.value(constant, {}))


def test_a_chain_of_conditions_is_its_links():
    assert read_domain("n integer, 0 < x <= n, y real") == read_domain("0 < x, x <= n, n integer")


@pytest.mark.parametrize(
    "text",
    ["", "2x", "x y", "(x", "x)", "f(x)", "log()", "log(1, 2, 3)", "sum(1, 2, 3, 4)", "sum(i, i, oo, 1)", "oo", "1 + oo",
     "+x", "x²", "sgn(x)", "1e99999", "1" * 10_001, "(" * 1000 + "x" + ")" * 1000, "-" * 1000 + "x", "x" + "+x" * 1000,
     "exp(" * 300 + "x" + ")" * 300],
    ids=lambda text: text[:20],
)  # fmt: skip
def test_what_is_not_plain_is_refused(text):
    with pytest.raises(InputError):
        read_term(text)


@pytest.mark.parametrize("text", ["x", "0 < x < 1", "x <~ y", "x = y"])
def test_a_relation_is_one_comparison(text):
    with pytest.raises(InputError):
        read_relation(text)


def test_random_text_is_read_or_refused():
    rng, read = random.Random(0), 0
    tokens = [*"xe10(),-+*/^<\x00é", ".5", "1e", "<=", "==", "log", "sum", "oo", "integer", "real"]
    for _ in range(4000):
        try:
            domain = read_domain(" ".join(rng.choices(tokens, k=rng.randrange(1, 6))))
        except InputError:
            continue
        read += 1
        assert read_domain(str(domain)) == domain
    assert read > 10


def test_an_error_points_at_its_place_and_prints_no_control_codes():
    message = str(error_at("bad", "a\nb \x1b[2J c", 4, 8, cause="here", remedy="Mend it."))
    assert message.splitlines() == ["bad at line 2, column 3", "    b  [2J c", "      ^^^^ here", "  Mend it."]
