"""The orders of the quantities that are not built from sums, powers and logarithms: by standard estimates, or guessed.

Neither kind is trusted. Each is a lemma, which the general prover must prove if a rate comes to use it.
"""

from __future__ import annotations

from fractions import Fraction
from functools import partial

from flint import arb

from ...kernel.goal import Goal
from ...kernel.records.atoms import exp, log
from ...kernel.records.interval import fraction
from ...numerics.evaluator import value_at
from ...terms import ONE, Term, var
from ..proving.plan import is_evident
from ..standard_bounds import bounds_on
from ..tactics.scalar.tidying import range_bounds
from .comparisons import Cases, Comparisons
from .monomials import SUMS, Needs, Product
from .proof_store import Uses
from .rough_values import guessed_constants

_X = var("x")
_UNDERSTOOD = ("var", "min", "max", "floor", "ceil", "abs", "exp", "log", *SUMS, "sum", "prod")
_ALGEBRAIC = ("var", "num", "const", "add", "sub", "neg", "mul", "div")


def add_estimates(known: Comparisons) -> None:
    for quantity in list(known.quantities):
        _add_estimates(known, quantity)


def add_guesses(known: Comparisons) -> None:
    for quantity in list(known.quantities):
        if _is_hard(known, quantity) and not _add_estimates(known, quantity):
            with known.noting_needs():
                _add_guess(known, quantity)


def _add_estimates(known: Comparisons, quantity: Term) -> bool:
    instances = list(bounds_on(quantity, "order"))
    for instance in instances:
        missing = [condition for condition in instance.conditions if not is_evident(known.domain, condition)]
        general = instance.general
        if not missing:
            _add_lemma(
                known, general if general.conclusion.op == "<=" else general.asking(general.conclusion.mirrored()), instance.at
            )
        elif missing[0].op != "==":
            known.cases.append(Cases(missing[0], [Product()]))
    return bool(instances)


def _add_lemma(known: Comparisons, general: Goal, at: dict[str, Term]) -> None:
    known.add(*general.conclusion.subs(at).sides, partial(_instance, known, general, at))


def _instance(known: Comparisons, general: Goal, at: dict[str, Term]) -> Uses:
    sides = general.conclusion.sides
    if not any(side.op == "log" and side.args[0].op == "binomial" for side in sides):
        return [(ONE, known.store.lemma(known.domain, general, at))]
    # The prover finds these sooner without the logarithm.
    small, large = (side.args[0] if side.op == "log" else exp(side) for side in sides)
    return known.by_fact("log.keeps", *known.store.lemma(known.domain, general.asking(small <= large), at).sides)()


def _is_hard(known: Comparisons, quantity: Term) -> bool:
    """A special function, or a difference in which functions may cancel beyond their first order."""
    if quantity.op in SUMS:
        return bool(known.sums.get(quantity, ((), ()))[1]) and any(part.op not in _ALGEBRAIC for part in quantity.subterms())
    return quantity.op not in _UNDERSTOOD


def _add_guess(known: Comparisons, quantity: Term) -> None:
    """Read the quantity as a function of one inner term, and compare it with a power, near 0 or near infinity."""
    parts = sorted((part for part in quantity.subterms() if part is not quantity), key=lambda part: -part.size)
    marker = var("x___")
    inner = next((p for p in parts if quantity.replace({p: marker}).variables == {marker.name} and p.op != "exp"), None)
    if inner is None:
        return
    function = quantity.replace({inner: marker}).subs({marker.name: _X})
    if known.reader.sign(inner) < 0:
        function, inner = function.subs({"x": -_X}), -inner
    span = known.domain.context.enclose(inner)
    if not span.hi.is_finite() and span.lo < 2:
        known.cases.append(Cases(inner <= 2, [Product()]))
        return
    bounds = range_bounds(known.domain, inner, _X)
    shape = _order(function, span.hi.is_finite()) if not (span.lo > 0 and span.hi.is_finite()) else ONE
    if shape is None:
        return
    for small, large in ((function, shape), (shape, function)):
        general = Goal(small <= large, tuple(bounds))
        if general.context.obstacle(shape):
            raise Needs(inner > 0)
        for constant in guessed_constants(general, small, large)[:1]:
            _add_lemma(known, general.asking(small <= constant * large), {"x": inner})


def _order(function: Term, at_zero: bool) -> Term | None:
    """x^a*log(x)^b, if the function seems to be of that order."""
    sizes = [
        value_at(log(function), {"x": arb(2) ** (-k if at_zero else k)}) for k in ((10, 20, 40) if at_zero else (40, 80, 160))
    ]
    unit = arb(2).log() * (-10 if at_zero else 40)
    power = (sizes[2] - 2 * sizes[1] + sizes[0]) / unit
    logs = (sizes[1] - sizes[0] - power * unit) / arb(2).log()
    if not (abs(power) < 20 and abs(logs) < 20):
        return None
    a, b = fraction(power.mid()).limit_denominator(6), fraction(logs.mid()).limit_denominator(1)
    if at_zero and b:
        return None
    return (Product(ONE, {_X: 1}) ** _exact(a) * Product(ONE, {log(_X): 1}) ** _exact(b)).term


def _exact(value: Fraction) -> Fraction | int:
    return value.numerator if value.denominator == 1 else value
