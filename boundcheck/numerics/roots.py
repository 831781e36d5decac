"""Solving an equation for one variable, in closed form. The solutions are proposals: some may be spurious or undefined."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import islice

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from ..terms import ONE, ZERO, Term, function, num
from .balls import TooHard, fraction, rational
from .functions import NUMERICS, roots_of
from .simplest import neatest, tidy

MAX_SOLUTIONS = 8
MAX_SIZE = 300
_MAX_DEGREE = 24
_MAX_PRODUCTS = 4000
exp, log, sqrt = map(function, ("exp", "log", "sqrt"))


@lru_cache(maxsize=4096)
def solve(left: Term, right: Term, name: str) -> tuple[Term, ...]:
    """Terms for `name` that make the sides equal.

    >>> from boundcheck.terms import read_term
    >>> x = read_term("x")
    >>> solve(read_term("exp(2*x)"), num(3), "x"), solve(x + 5 / x, read_term("2*sqrt(5)"), "x")[0].variables
    ((log(3)/2,), frozenset())
    """
    if left.size + right.size > MAX_SIZE:
        return ()
    found = map(tidy, islice(_solve(left, right, name, 4), 3 * MAX_SOLUTIONS))
    return tuple(dict.fromkeys(term for term in found if term.size <= MAX_SIZE))[:MAX_SOLUTIONS]


def _solve(left: Term, right: Term, name: str, depth: int) -> Iterator[Term]:
    if name not in left.variables:
        left, right = right, left
    if name not in left.variables or depth < 0:
        return
    if name in right.variables:
        yield from _solve_mixed(left - right, name, depth)
    elif left.op == "var":
        yield right
    elif left.op in NUMERICS:
        holders = [position for position, argument in enumerate(left.args) if name in argument.variables]
        if len(holders) == 1 or left.op in ("min", "max"):
            for position in holders:
                for value in _undo(left, position, right):
                    yield from _solve(left.args[position], tidy(value), name, depth)
        else:
            yield from _solve_mixed(left if right is ZERO else left - right, name, depth)


def _undo(term: Term, position: int, y: Term) -> list[Term]:
    """The values of one argument at which the term equals y."""
    inverse, others = NUMERICS[term.op].inverse, term.args[:position] + term.args[position + 1 :]
    if inverse is None:
        return []
    return inverse(y, position, *others) if others else inverse(y)


def _solve_mixed(term: Term, name: str, depth: int) -> Iterator[Term]:
    """Zeros of a term in which the variable stands more than once: factor it, with each function's value as an unknown."""
    try:
        ring = _Ring(term)
        factors = [factor for factor, _ in ring.fraction(term)[0].factor()[1]]
    except TooHard:
        return
    for factor in factors:
        held = [i for i, degree in enumerate(factor.degrees()) if degree > 0 and name in ring.atoms[i].variables]
        if len(held) == 1:
            for root in _polynomial_roots(ring.coefficients(factor, held[0])):
                yield from _solve(ring.atoms[held[0]], tidy(root), name, depth - 1)
        elif held:
            for left, right in _reductions(ring, factor, held):
                yield from _solve(left, right, name, depth - 1)


def _reductions(ring: _Ring, factor: fmpq_mpoly, held: list[int]) -> Iterator[tuple[Term, Term]]:
    """Simpler equations whose solutions may be zeros of a polynomial in several functions of the variable."""
    atoms = [ring.atoms[i] for i in held]
    for position, atom in zip(held, atoms, strict=True):
        if atom.op in ("abs", "min", "max"):
            for branch in (atom.args[0], -atom.args[0]) if atom.op == "abs" else atom.args:
                yield ring.term(factor).replace({atom: branch}), ZERO
            return
        if atom.op == "sqrt" and factor.degrees()[position] == 1:
            parts = ring.coefficients(factor, position)
            yield parts.get(0, ZERO) ** 2, parts.get(1, ZERO) ** 2 * atom.args[0]
            return
    if all(atom.op == "exp" for atom in atoms) and (powers_of := _as_powers(atoms)):
        yield ring.term(factor).replace(powers_of), ZERO
    if len(factor) == 2 and any(atom.op in ("exp", "pow") for atom in atoms):
        # One product equals another, so their logarithms agree.
        (powers, weight), (other_powers, other_weight) = factor.terms()
        logs = [int(a - b) * _logarithm(atom) for atom, a, b in zip(ring.atoms, powers, other_powers, strict=True) if a != b]
        yield tidy(sum(logs, ZERO)), log(num(fraction(-other_weight / weight)))
    if len(atoms) == 2 and atoms[0].op == atoms[1].op and atoms[0].op in NUMERICS:
        yield from ((a, b) for a, b in zip(atoms[0].args, atoms[1].args, strict=False) if a is not b)


def _as_powers(exponentials: list[Term]) -> dict[Term, Term]:
    """exp(2*x) and exp(-x) as powers of one exponential, if they are."""
    first = exponentials[0].args[0]
    ratios = [neatest(atom.args[0] / first) for atom in exponentials]
    if any(ratio.op != "num" for ratio in ratios):
        return {}
    parts = math.lcm(*(ratio.value.denominator for ratio in ratios))
    return {atom: exp(tidy(first / parts)) ** (ratio.value * parts) for atom, ratio in zip(exponentials, ratios, strict=True)}


def _logarithm(atom: Term) -> Term:
    return atom.args[1] * log(atom.args[0]) if atom.op == "pow" else log(atom)


def _polynomial_roots(coefficients: dict[int, Term]) -> list[Term]:
    degree = max(coefficients)
    if degree == 0:
        return []
    lead, constant = coefficients[degree], coefficients.get(0, ZERO)
    if set(coefficients) <= {0, degree}:
        return [-constant / lead] if degree == 1 else roots_of(tidy(-constant / lead), num(degree))
    if degree % 2 == 0 and set(coefficients) <= {0, degree // 2, degree}:
        centre = tidy(-coefficients[degree // 2] / (2 * lead))
        spread = sqrt(centre**2 - constant / lead)
        # The centre is the root if the discriminant is 0 in a way that factoring did not see.
        roots = [centre + spread, centre - spread, *([] if tidy(spread.args[0]).op == "num" else [centre])]
        return roots if degree == 2 else [x for root in roots for x in roots_of(tidy(root), num(degree // 2))]
    if degree == 3 and all(part.op == "num" for part in coefficients.values()):
        return _cardano(*(coefficients.get(power, ZERO).value / lead.value for power in (2, 1, 0)))
    return []


def _cardano(a: Fraction, b: Fraction, c: Fraction) -> list[Term]:
    """The root of x^3 + a*x^2 + b*x + c, if only one is real."""
    p, q = b / 3 - a * a / 9, a * b / 6 - c / 2 - a**3 / 27
    if q * q + p**3 <= 0:
        return []
    u = (abs(q) + sqrt(q * q + p**3)) ** Fraction(1, 3)
    return [(1 if q >= 0 else -1) * (u - p / u) - a / 3]


class _Ring:
    """Polynomials in a term's atoms: its variables, and the values of functions that are not rational."""

    def __init__(self, term: Term) -> None:
        self.atoms = list(dict.fromkeys(_atoms(term)))
        self.context = fmpq_mpoly_ctx.get(("a", max(1, len(self.atoms))))

    def fraction(self, term: Term) -> tuple[fmpq_mpoly, fmpq_mpoly]:
        one = self.context.constant(1)
        if term.op == "num":
            return one * rational(term.value), one
        if not _is_rational(term):
            return self.context.gen(self.atoms.index(term)), one
        a, b = self.fraction(term.args[0])
        if term.op == "neg":
            return -a, b
        if term.op == "pow":
            power = int(term.args[1].value)
            top, bottom = one, one
            for _ in range(abs(power)):
                top, bottom = _times(top, a), _times(bottom, b)
            return (top, bottom) if power >= 0 else (bottom, top)
        c, d = self.fraction(term.args[1])
        if term.op in ("mul", "div"):
            return (_times(a, c), _times(b, d)) if term.op == "mul" else (_times(a, d), _times(b, c))
        c = c if term.op == "add" else -c
        return (a + c, b) if b == d else (_times(a, d) + _times(c, b), _times(b, d))

    def coefficients(self, polynomial: fmpq_mpoly, position: int) -> dict[int, Term]:
        """The polynomial by powers of one atom."""
        parts: dict[int, Term] = {}
        if len(polynomial) > MAX_SIZE // 4:
            return {0: ONE}
        for powers, coefficient in polynomial.terms():
            monomial = num(fraction(coefficient))
            for index, (atom, power) in enumerate(zip(self.atoms, powers, strict=False)):
                if power and index != position:
                    monomial = monomial * atom ** int(power)
            degree = int(powers[position]) if position >= 0 else 0
            parts[degree] = parts.get(degree, ZERO) + monomial
        return {degree: tidy(part) for degree, part in parts.items()}

    def term(self, polynomial: fmpq_mpoly) -> Term:
        return self.coefficients(polynomial, -1)[0]


def _times(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    if len(a) * len(b) > _MAX_PRODUCTS or a.total_degree() + b.total_degree() > 4 * _MAX_DEGREE:
        raise TooHard
    return a * b


def _is_rational(term: Term) -> bool:
    if term.op == "pow":
        power = term.args[1]
        return power.op == "num" and power.value.denominator == 1 and abs(power.value) <= _MAX_DEGREE
    return term.op in ("num", "add", "sub", "mul", "div", "neg")


def _atoms(term: Term) -> Iterator[Term]:
    if _is_rational(term):
        for argument in term.args:
            yield from _atoms(argument)
    else:
        yield term
