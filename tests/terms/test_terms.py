"""Terms: sharing, substitution without capture, and nothing simplified away."""

import pickle
from contextlib import suppress
from fractions import Fraction

import pytest

from boundcheck.terms import Domain, InputError, fresh_name, num, read_domain, read_relation, read_term, var

from ..soundness import drawing, oracle

x, y = var("x"), var("y")


def test_equal_terms_are_one_immutable_object():
    term = x**2 / (1 + y)
    assert term is read_term("x^2/(1 + y)") is pickle.loads(pickle.dumps(term))
    with pytest.raises(AttributeError):
        term.op = "add"


@pytest.mark.parametrize("text", ["x/x", "0*log(x)", "x^0", "1/0", "sqrt(x)^2", "x - x", "-(-x)"])
def test_nothing_is_simplified(text):
    assert str(read_term(text)) == text


def test_floats_and_undecided_relations_are_refused():
    with pytest.raises(TypeError, match="not from 0.1"):
        x + 0.1
    with pytest.raises(TypeError, match="no truth value"):
        bool(x < y)


@pytest.mark.parametrize("name", ["x - x", "log(x)", "", "2", "oo"])
def test_a_name_cannot_read_as_something_else(name):
    with pytest.raises(InputError, match="cannot name a variable"):
        var(name)


def test_an_index_is_local_and_captures_nothing():
    assert read_term("sum(i*x, i, 1, i)").variables == {"i", "x"}
    assert str(read_term("sum(i*x, i, 1, i)").subs({"i": 3})) == "sum(i*x, i, 1, 3)"
    assert str(read_term("sum(i*x, i, 1, 2)").subs({"x": var("i")})) == "sum(i1*i, i1, 1, 2)"
    assert str(read_term("(i + 1)*sum(i + 1, i, 1, 2)").replace({read_term("i + 1"): y})) == "y*sum(i + 1, i, 1, 2)"
    assert fresh_name("i", ["i", "i1"]) == "i2"


def test_substitution_commutes_with_evaluation():
    names, checked = ("x", "n", "i", "i1", "j"), 0
    for rng in drawing.cases("substitution", 400):
        term = drawing.fold(rng, 3, names)
        values = {name: var(rng.choice(names)) + rng.randrange(2) for name in rng.sample(names, 2)}
        point = {name: Fraction(rng.randint(1, 4)) for name in names}
        with suppress(oracle.Undefined, oracle.Unsure):
            expected = oracle.value(term, point | {name: oracle.value(value, point) for name, value in values.items()})
            checked += 1
            assert oracle.state(term.subs(values).eq(term.subs(values)), point) != "undefined"
            assert oracle.close(oracle.value(term.subs(values), point), expected), (term, values)
    assert checked > 200


@pytest.mark.parametrize("op", oracle.RELATIONS)
def test_mirror_negation_and_gap(op):
    relation = read_relation(f"x {op} y")
    for value in (-1, 0, 1):
        point = {"x": Fraction(value), "y": Fraction(0)}
        truth = oracle.state(relation, point)
        assert oracle.state(relation.mirrored(), point) == truth != oracle.state(relation.negated(), point)
        assert oracle.state(read_relation(f"{relation.gap} {op.replace('<', '>')} 0"), point) == truth


def test_a_value_for_an_integer_must_be_one():
    assert read_domain("n integer, n > x").subs({"n": 2}) == Domain((num(2) > x,))
    assert str(read_domain("n integer").subs({"n": x / 2})) == "floor(x/2) == x/2"
