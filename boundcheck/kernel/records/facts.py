"""Classical facts about the atoms, which the kernel trusts. A certificate lists those that it uses.

A fact maps terms to (premises, conclusion): where the premises are true and the conclusion is defined, it is true.
tests/kernel/test_facts.py checks each against mpmath. Sources: NIST DLMF 5.6.1, 5.11(ii) and 25.2, for gamma and zeta.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...terms import OO, PI, CertificateError, Relation, Term, apply, fresh_name, var, variables_of
from .atoms import ATOMS, HALF, atan, binomial, ceil, cos, digamma, exp, floor, gamma, is_integer, lambertw, log, sin, zeta
from .folds import FOLDS

Statement = tuple[Sequence[Relation], Relation]


def _sum(body: Callable[[Term], Term], first: Term | int, last: Term, *others: Term) -> Term:
    index = var(fresh_name("i", variables_of([last, *others])))
    return apply("sum", body(index), index, first, last)


def _stirling(x: Term) -> Term:
    return (x - HALF) * log(x) - x + log(2 * PI) / 2


def _zeta_tail(s: Term, n: Term) -> Term:
    return zeta(s) - _sum(lambda i: i**-s, 1, n, s)


def _require_finite(fold: Term) -> None:
    if fold.op not in ("sum", "prod") or fold.last is OO:
        raise CertificateError(f"{fold} is not a finite sum or product")


def _shift_index(fold: Term) -> Statement:
    _require_finite(fold)
    return [], fold.eq(fold.rebound(fold.at(fold.index + 1), first=fold.first - 1, last=fold.last - 1))


def _split_range(fold: Term, middle: Term) -> Statement:
    _require_finite(fold)
    joined = apply(FOLDS[fold.op].pair, fold.rebound(last=middle), fold.rebound(first=middle + 1))
    return [is_integer(middle), fold.first - 1 <= middle, middle <= fold.last], fold.eq(joined)


def _two_point(name: str, direction: int) -> dict[str, Callable[..., Statement]]:
    def images(x: Term, y: Term, op: str) -> Relation:
        return Relation(apply(name, x), op if direction > 0 else op.replace("<", ">"), apply(name, y))

    return {
        f"{name}.keeps": lambda x, y: ([x <= y], images(x, y, "<=")),
        f"{name}.keeps_strictly": lambda x, y: ([x < y], images(x, y, "<")),
        f"{name}.reflects": lambda x, y: ([images(x, y, "<=")], x <= y),
        f"{name}.reflects_strictly": lambda x, y: ([images(x, y, "<")], x < y),
    }


FACTS: dict[str, Callable[..., Statement]] = {
    "pow.keeps": lambda x, y, c: ([x >= 0, x <= y, c >= 0], x**c <= y**c),
    "pow.keeps_strictly": lambda x, y, c: ([x >= 0, x < y, c > 0], x**c < y**c),
    "pow.reflects": lambda x, y, c: ([y >= 0, c > 0, x**c <= y**c], x <= y),
    "pow.reflects_strictly": lambda x, y, c: ([y >= 0, c > 0, x**c < y**c], x < y),
    "integer.gap": lambda a, b: ([is_integer(a), is_integer(b), a < b], a + 1 <= b),
    "floor.below": lambda x: ([], floor(x) <= x),
    "floor.near": lambda x: ([], x < floor(x) + 1),
    "ceil.above": lambda x: ([], x <= ceil(x)),
    "ceil.near": lambda x: ([], ceil(x) < x + 1),
    "exp.tangent": lambda x: ([], exp(x) >= 1 + x),
    "exp.series": lambda x, n: ([x >= 0, is_integer(n), n >= 0], _sum(lambda i: x**i / gamma(i + 1), 0, n, x) <= exp(x)),
    "log.tangent": lambda x: ([], log(x) <= x - 1),
    "sin.circle": lambda x: ([], (sin(x) ** 2 + cos(x) ** 2).eq(1)),
    "sin.addition": lambda x, y: ([], sin(x + y).eq(sin(x) * cos(y) + cos(x) * sin(y))),
    "cos.addition": lambda x, y: ([], cos(x + y).eq(cos(x) * cos(y) - sin(x) * sin(y))),
    "atan.reciprocal": lambda x: ([x > 0], atan(x).eq(PI / 2 - atan(1 / x))),
    "lambertw.inverse": lambda x: ([], (lambertw(x) * exp(lambertw(x))).eq(x)),
    "gamma.stirling_upper": lambda x: ([x > 0], log(gamma(x)) < _stirling(x) + 1 / (12 * x)),
    "gamma.stirling_lower": lambda x: ([x > 0], log(gamma(x)) > _stirling(x) + 1 / (12 * x) - 1 / (360 * x**3)),
    "gamma.stirling_plain": lambda x: ([x > 0], log(gamma(x)) > _stirling(x)),
    "gamma.tangent": lambda x, a: ([x > 0, a > 0], log(gamma(x)) >= log(gamma(a)) + digamma(a) * (x - a)),
    "gamma.log_convex": lambda x, s: ([x > 0, s >= 0, s <= 1], gamma(x + s) <= x**s * gamma(x)),
    "digamma.keeps": lambda x, y: ([x > 0, x <= y], digamma(x) <= digamma(y)),
    "digamma.upper": lambda x: ([x > 0], digamma(x) < log(x) - 1 / (2 * x)),
    "digamma.lower": lambda x: ([x > 0], digamma(x) > log(x) - 1 / (2 * x) - 1 / (12 * x**2)),
    "digamma.lower_plain": lambda x: ([x > 0], digamma(x) > log(x) - 1 / x),
    "zeta.series": lambda s: ([s > 1], _sum(lambda i: i**-s, 1, OO, s).eq(zeta(s))),
    "zeta.tail_upper": lambda s, n: ([s > 1, is_integer(n), n >= 1], _zeta_tail(s, n) < n ** (1 - s) / (s - 1)),
    "zeta.tail_lower": lambda s, n: ([s > 1, is_integer(n), n >= 0], _zeta_tail(s, n) > (n + 1) ** (1 - s) / (s - 1)),
    "binomial.positive": lambda n, k: ([is_integer(n), is_integer(k), n >= 0], binomial(n, k) >= 0),
    "binomial.theorem": lambda n, x, y: (
        [is_integer(n), n >= 0],
        _sum(lambda i: binomial(n, i) * x**i * y ** (n - i), 0, n, x, y).eq((x + y) ** n),
    ),
    "sum.split": _split_range,
    "sum.shift": _shift_index,
}
FACTS |= {key: fact for name, atom in ATOMS.items() if atom.monotone for key, fact in _two_point(name, atom.monotone).items()}
#: Those that a certificate of format 1 can name. Add later facts below this line.
FIRST_FACTS = frozenset(FACTS)


def _integral(term: Callable[[Term], Term], last: Term | int, *others: Term) -> Term:
    x = var(fresh_name("x", variables_of(others)))
    return apply("integral", term(x), x, 0, last)


# Euler's two integrals.
FACTS["gamma.integral"] = lambda s, c, q: (
    [s > 0, c > 0, q > 0],
    _integral(lambda x: x ** (s - 1) * exp(-c * x**q), OO, s, c, q).eq(gamma(s / q) / (q * c ** (s / q))),
)
FACTS["beta.integral"] = lambda a, b: (
    [a > 0, b > 0],
    _integral(lambda x: x ** (a - 1) * (1 - x) ** (b - 1), 1, a, b).eq(gamma(a) * gamma(b) / gamma(a + b)),
)
