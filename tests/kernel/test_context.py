"""Normal forms, signs, ranges and definedness, against mpmath on random terms."""

from contextlib import suppress

from boundcheck.kernel.evident.context import context_of
from boundcheck.kernel.evident.derivative import NotDifferentiable, derivative
from boundcheck.kernel.queries import enclose_value, sign_of, simplify, undefined_part
from boundcheck.kernel.records.interval import precision
from boundcheck.terms import Domain, num, read_term, var

from ..soundness import drawing, oracle
from ..soundness.oracle import Undefined, Unsure


def test_all_that_a_context_says_of_a_term_holds_at_its_points():
    checked = 0
    for rng in drawing.cases("context", 120):
        domain = drawing.domain(rng)
        points = drawing.points(rng, domain.conditions, domain.integers, drawing.NAMES, 8)
        with precision():
            context = context_of(domain.conditions, domain.integers)
            assert not (points and context.is_empty), domain
            for draw in (drawing.term, drawing.product) * (4 if points else 0):
                checked += _check_term(context, draw(rng, rng.randint(2, 4)), points, domain)
    assert checked > 3000


def _check_term(context, term, points, domain):
    form, signs, span, obstacle = context.form(term), context.signs(term), context.enclose(term), context.obstacle(term)
    checked = 0
    for point in points:
        case = f"{term} | {domain} | {point}"
        try:
            value = oracle.value(term, point)
        except Undefined:
            assert obstacle, f"said to be defined: {case}"
            continue
        except Unsure:
            continue
        checked += 1
        assert not (obstacle and obstacle.certain), f"said to be undefined: {case}"
        assert oracle.holds_value(span, value), f"outside {span}: {case}"
        assert oracle.state(form.term.eq(term), point) in ("true", "unsure"), f"not {form}: {case}"
        with suppress(Unsure):
            assert signs & oracle.sign_bit(value), f"wrong sign: {case}"
            assert not context.is_whole(form) or oracle.is_whole(value), f"said to be an integer: {case}"
    return checked


def test_answers_about_closed_terms():
    decided = 0
    for rng in drawing.cases("closed", 700):
        term = drawing.term(rng, rng.randint(1, 4), ())
        try:
            value = oracle.value(term, {})
        except Undefined:
            assert sign_of(term) is None, term
            continue
        except Unsure:
            continue
        assert undefined_part(term) is None, term
        assert oracle.holds_value(enclose_value(term), value), term
        assert oracle.state(simplify(term).eq(term), {}) in ("true", "unsure"), term
        with suppress(Unsure):
            assert sign_of(term) in (None, oracle.compare(value)), term
            decided += sign_of(term) is not None
    assert decided > 400


def test_derivatives_match_difference_quotients():
    checked, step = 0, oracle.ONE / 10**20
    for rng in drawing.cases("derivative", 300):
        term = drawing.term(rng, 3, ("x", "x", "y"))
        point = {"x": drawing.number(rng), "y": drawing.number(rng)}
        with suppress(NotDifferentiable, Undefined, Unsure):
            slope = oracle.value(derivative(term, "x"), point)
            here, there = (oracle.value(term, point | {"x": point["x"] + shift}) for shift in (0, step))
            quotient = oracle.divide(oracle.subtract(there, here), step)
            assert oracle.close(quotient, slope, 1e-4), (term, point)
            checked += 1
    assert checked > 150


def test_a_variable_may_be_called_e():
    e = var("e")
    simple = simplify(e * read_term("exp(1)") / e, Domain((e > 0,)))
    assert not simple.variables and sign_of(simple - num(2)) == 1
