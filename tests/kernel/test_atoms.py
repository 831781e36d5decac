"""Every field of every atom's record, against mpmath. A new record is tested with no new code."""

import dataclasses
import functools
from contextlib import suppress
from fractions import Fraction

import pytest
from flint import arb

from boundcheck.kernel.records.atoms import ATOMS, Atom
from boundcheck.kernel.records.interval import INFINITY, MINUS_INFINITY, WHOLE, Interval, precision
from boundcheck.terms import FUNCTIONS, PI, apply, num, var

from ..soundness import drawing, oracle
from ..soundness.oracle import Undefined, Unsure, mp

X = var("x")
OPERATORS = {"neg": (1, 1), "sgn": (1, 1), **dict.fromkeys(("add", "sub", "mul", "div", "pow"), (2, 2))}


def _arguments(rng, name):
    least, most = (FUNCTIONS | OPERATORS)[name]
    return [drawing.number(rng, rng.random() < 0.25) for _ in range(rng.randint(least, min(most, 3)))]


def _draws(name, field, count=40):
    """Arguments as terms, a point for them, and the atom's value there: None if it has none."""
    for rng in drawing.cases(f"{name}/{field}", count):
        values = _arguments(rng, name)
        point = dict(zip("xyz", values, strict=False))
        # Some records look at whether an argument is written as a number.
        args = [num(value) if rng.random() < 0.3 else var(key) for key, value in point.items()]
        try:
            yield args, point, oracle.FUNCTIONS[name](*values)
        except Undefined:
            yield args, point, None
        except Unsure:
            continue


def _around(rng, value):
    """An interval that holds the value, often at an end, and often reaching 0 or infinity."""
    near = Interval.of(value)
    lo, hi = (Interval.of(value + side * abs(drawing.number(rng))) for side in (-1, 1))
    return Interval(
        rng.choice((near.lo, near.lo, lo.lo, lo.lo, min(near.lo, arb(0)), MINUS_INFINITY)),
        rng.choice((near.hi, near.hi, hi.hi, hi.hi, max(near.hi, arb(0)), INFINITY)),
    )


def check_enclose(name, atom):
    for rng in drawing.cases(f"{name}/enclose", 500 if name in OPERATORS else 60):
        values = _arguments(rng, name)
        with suppress(Undefined, Unsure):
            value = oracle.FUNCTIONS[name](*values)
            for bits in (32, 53, 128, 128, 300):
                with precision(bits):
                    spans = [_around(rng, x) for x in values]
                    found = atom.enclose(*spans)
                    exact = all(end.is_exact() and not end.is_nan() for end in (found.lo, found.hi))
                    yield exact and oracle.holds_value(found, value), (values, spans, found)


def check_domain(name, atom):
    for args, point, value in _draws(name, "domain", 80):
        cases = atom.domain(*args) if atom.domain else [[]]
        inside = any(oracle.inside(case, (), point) for case in cases)
        yield inside == (value is not None) or not (inside or atom.domain_is_exact), point


def check_derivative(name, atom):
    step = Fraction(1, 10**24)
    for args, point, value in _draws(name, "derivative", 20):
        for key, partial in zip(point, atom.derivative(*args) or (), strict=False):
            for shift in (step, -step) if value is not None else ():
                with suppress(Undefined, Unsure):
                    moved = oracle.FUNCTIONS[name](*(point | {key: point[key] + shift}).values())
                    quotient = oracle.divide(oracle.subtract(moved, value), shift)
                    yield oracle.close(quotient, oracle.value(partial, point), 1e-6), point


def check_sign(name, atom):
    for args, point, value in _draws(name, "sign"):
        if value is not None:
            with suppress(Unsure):
                yield oracle.compare(value) == oracle.compare(oracle.value(atom.sign(*args), point)), point


def check_positive(name, atom):
    for args, point, value in _draws(name, "positive"):
        if value is not None and oracle.inside(atom.positive(*args), (), point):
            yield value > 0, point


def check_monotone(name, atom):
    graph = sorted({p["x"]: value for _, p, value in _draws(name, "monotone") if value is not None and len(p) == 1}.items())
    for (x, before), (y, after) in zip(graph, graph[1:], strict=False):
        with suppress(Unsure):
            yield oracle.compare(after, before) == atom.monotone, (x, y)


def check_laws(name, atom):
    for args, point, value in _draws(name, "laws"):
        for conditions, equal in atom.laws(*args) if value is not None else ():
            if oracle.inside(conditions, (), point):
                with suppress(Unsure):
                    yield oracle.close(value, oracle.value(equal, point)), (point, equal)
    # A law about one irrational argument fires at no random point.
    for conditions, equal in atom.laws(X) if FUNCTIONS[name][0] == 1 else ():
        for place in (c.right for c in conditions if c.op == "==" and c.left is X):
            at = oracle.real(oracle.value(place, {}))
            yield oracle.close(mp.re(getattr(mp, name)(at)), oracle.value(equal, {})), place
    # Nor does a law about the value of another function.
    for inner in ("asin", "atan") if FUNCTIONS[name][0] == 1 else ():
        argument = apply(inner, Fraction(2, 7))
        for equal in (equal for conditions, equal in atom.laws(argument) if not conditions and not atom.domain):
            yield oracle.close(oracle.value(apply(name, argument), {}), oracle.value(equal, {})), argument


def check_value(name, atom):
    for x in {Fraction(a, b) for a in range(-12, 25) for b in (1, 2, 3, 4)}:
        if (found := atom.value(x)) is not None:
            yield oracle.close(mp.re(getattr(mp, name)(oracle.real(x))), oracle.value(found, {})), x


def _identity(name, field, left, right, exact_domain=True):
    for _, point, _ in _draws(name, field):
        try:
            value = oracle.value(left, point)
            with suppress(*[] if exact_domain else [Undefined]):
                yield oracle.close(value, oracle.value(right, point)), point
        except Undefined:
            yield oracle.state(left.eq(left), point) == "undefined", point
        except Unsure:
            continue


def check_reflect(name, atom):
    return _identity(name, "reflect", apply(name, -X), atom.reflect(X))


def check_shift(name, atom):
    step, forward, backward = atom.shift
    yield from _identity(name, "forward", apply(name, X + step), forward(X), exact_domain=False)
    yield from _identity(name, "backward", apply(name, X - step), backward(X), exact_domain=False)


def check_period(name, atom):
    period, gain = atom.period
    for k in (1, -3):
        yield from _identity(name, "period", apply(name, X + k * period), apply(name, X) + k * gain)


def check_rounds(name, atom):
    for args, point, value in _draws(name, "rounds"):
        for k in range(int(value) - 2, int(value) + 3):
            yield oracle.inside(atom.rounds(*args, num(k)), (), point) == (value == k), point


def check_limits(name, atom):
    for direction, (value, order) in atom.limits.items():
        for size in (mp.mpf(500), mp.mpf(900)):
            distance = abs(getattr(mp, name)(direction * size) - oracle.real(oracle.value(value, {})))
            yield distance <= 2 * size**-order + mp.mpf(10) ** -105, direction


CHECKS = {key.removeprefix("check_"): check for key, check in list(globals().items()) if key.startswith("check_")}
FIELDS = [(name, field) for name, atom in ATOMS.items() for field in CHECKS if getattr(atom, field) or field == "domain"]


@pytest.mark.parametrize(("name", "field"), FIELDS)
def test_the_record_agrees_with_mpmath(name, field):
    results = list(CHECKS[field](name, ATOMS[name]))
    assert results, "the check reached no case"
    assert [case for passed, case in results if not passed] == []


def test_no_function_and_no_field_goes_untested():
    assert set(FUNCTIONS) - {"sum", "prod"} <= set(ATOMS) <= set(oracle.FUNCTIONS)
    assert {field.name for field in dataclasses.fields(Atom)} - {"domain_is_exact"} == set(CHECKS)


@pytest.mark.parametrize(
    ("name", "field", "broken"),
    [
        ("sin", "enclose", functools.partial(Interval.rising, function=arb.sin, values=WHOLE)),
        ("log", "domain", lambda x, b=None: [[x >= 0]]),
        ("cos", "derivative", lambda x: [apply("sin", x)]),
        ("acos", "sign", lambda x: x),
        ("erfc", "monotone", 1),
        ("sqrt", "laws", lambda x: [((), x / 2)]),
        ("gamma", "value", lambda x: num(x) if x == 3 else None),
        ("floor", "reflect", lambda x: -apply("floor", x)),
        ("sin", "period", (PI, 0)),
        ("ceil", "rounds", lambda x, k: [k - 1 <= x, x < k]),
        ("atan", "limits", {1: (PI / 2, 2)}),
    ],
)
def test_a_broken_record_is_caught(name, field, broken):
    assert not all(passed for passed, _ in CHECKS[field](name, dataclasses.replace(ATOMS[name], **{field: broken})))
