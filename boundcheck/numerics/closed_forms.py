"""Guessing the closed form of a number from its digits, by continued fractions and lattice reduction."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction

from flint import arb, ctx, fmpz_mat

from ..terms import ONE, PI, ZERO, E, Term, function, num, var
from .balls import TooHard, Undefined, Unsure, fraction, magnitude
from .evaluator import Evaluator
from .roots import solve
from .simplest import complexity, simplest_between, tidy

exp, log, sqrt, atan, lambertw = map(function, ("exp", "log", "sqrt", "atan", "lambertw"))
_X = var("x")
#: (f, its inverse): x is recognised if f(x) is a simple fraction.
_DISGUISES = [
    (_X, _X),
    (exp(_X), log(_X)),
    (log(_X), exp(_X)),
    *((_X / c, _X * c) for c in (PI, E, log(2), PI**2, sqrt(PI))),
    *((_X * c, _X / c) for c in (PI, E, log(2), PI**2)),
    *((_X**2 / c, sqrt(_X * c)) for c in (ONE, PI, log(2))),
    *((_X**2 * c, sqrt(_X / c)) for c in (PI, E)),
    *((_X**n, _X ** Fraction(1, n)) for n in (3, 4, 5, 6)),
    (function("tan")(_X), atan(_X)),
    (_X * exp(_X), lambertw(_X)),
]
_COMPANIONS = (E, 1 / E, PI, log(2), log(3))


def closed_forms(value: arb, bits: int, constants: Iterable[Term] = ()) -> list[Term]:
    """Short terms that agree with `value` to about `bits` bits, the simplest first. They may use the given constants.

    >>> closed_forms(arb(3).log(), 40)[0], closed_forms((1 + arb(5).sqrt()) / 2, 40)[0]
    (log(3), 1/2 + sqrt(5/4))
    """
    if not value.is_finite() or abs(magnitude(value)) > 2000:
        return []
    if value.is_zero():
        return [ZERO]
    with ctx.workprec(2 * bits + 64):
        evaluator = Evaluator()
        evaluator.use(2 * bits + 64, False)

        def evaluate(term: Term, x: arb = value) -> arb:
            try:
                return evaluator.value(term, {"x": x.mid()})
            except (TooHard, Undefined, Unsure):
                return arb.nan()

        guesses = dict.fromkeys(map(tidy, _guesses(value, bits, [*_COMPANIONS, *constants], evaluate)))
        return sorted((guess for guess in guesses if abs(evaluate(guess) / value - 1) < arb(2) ** (6 - bits)), key=complexity)


def _guesses(value: arb, bits: int, constants: list[Term], evaluate: Callable[..., arb]) -> Iterator[Term]:
    for disguise, inverse in _DISGUISES:
        for sign in (1, -1) if value < 0 else (1,):
            if (ratio := _simple_fraction(evaluate(disguise, sign * value), bits)) is not None:
                yield sign * inverse.subs({"x": ratio})
    if (found := _relation([arb(1), value, value * value], bits)) and found[2]:
        yield from solve(found[0] + found[1] * _X + found[2] * _X**2, ZERO, "x")
    for constant in [c for c in dict.fromkeys(constants) if c.op != "num"][:16]:
        for x, reveal in ((value, lambda y: y), (1 / value, lambda y: ONE / y)):
            if (found := _relation([arb(1), evaluate(constant), x], bits)) and found[1] and found[2]:
                yield reveal(num(Fraction(-found[0], found[2])) + Fraction(-found[1], found[2]) * constant)


def _simple_fraction(value: arb, bits: int) -> Fraction | None:
    """A fraction that is far simpler than chance would put so near."""
    if not value.is_finite() or abs(magnitude(value)) > 2000:
        return None
    middle = fraction(value)
    found = simplest_between(middle - abs(middle) / 2 ** (bits - 3), middle + abs(middle) / 2 ** (bits - 3))
    return found if complexity(num(found)) < 0.6 * bits - 6 else None


def _relation(values: list[arb], bits: int) -> list[int] | None:
    """Small integers whose combination with the values is 0, to `bits` bits."""
    if not all(value.is_finite() and abs(magnitude(value)) < bits for value in values):
        return None
    rows = [[int(i == j) for j in range(len(values))] + [round(fraction(x) * 2**bits)] for i, x in enumerate(values)]
    found = [int(entry) for entry in fmpz_mat(rows).lll().tolist()[0][:-1]]
    return found if sum(entry.bit_length() for entry in found) < 0.6 * bits - 6 else None
