"""A long sum in a rate: compare it term by term with a sum of powers, whose order is known."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from ...kernel.atoms import log
from ...kernel.forms import Exponent, Form, as_form, times
from ...kernel.goal import Goal
from ...kernel.sums import termwise
from ...terms import ONE, OO, Relation, Term, apply, fresh_name, num, var
from .bounds import Bound, under
from .constants import rounded_up
from .products import Needs, Product, Reader, raised

if TYPE_CHECKING:
    from .dominance import Dominance

#: Beside the power that the body itself holds. Nearer to -1 asks less of the body, and gives a larger constant.
UPPER_POWERS = (Fraction(-1, 2), -1, Fraction(-9, 10), Fraction(-11, 10))
LOWER_POWERS = (1, -1, 4)
_N = var("n")


@dataclass
class PowerSum:
    """The sum of i^power for i = 1..n is at most, or at least, `value`, a term in n."""

    power: Exponent
    value: Term


def _power_sums(reader: Reader, own: Exponent, upper: bool) -> Iterator[PowerSum]:
    shows = reader.context.shows
    for power in dict.fromkeys([own, *(UPPER_POWERS if upper else LOWER_POWERS)]):
        a = as_form(power).term
        b = reader.tidy(a + 1)
        if not reader.is_constant(a):
            continue
        if power == -1:
            yield PowerSum(power, 1 + log(_N) if upper else log(_N + 1))
        elif shows(b > 0) and (shows(a <= 0) or shows(a >= 0)):
            yield PowerSum(power, _N**b / b if shows(a <= 0) == upper else _N**b)
        elif shows(b < 0):
            yield PowerSum(power, reader.tidy(a / b) if upper else ONE)


def by_terms(dominance: Dominance, domain: Goal, small: Term, large: Term, depth: int) -> Bound | None:
    """For a ratio that holds a sum S as a factor: the rate says that S is at most, or at least, of some order."""
    reader = dominance.reader(domain, free_exponents=True)
    ratio = reader.size(small) / reader.size(large)
    for fold, exponent in ratio.powers.items():
        if fold.op != "sum" or fold.args[3] is OO or isinstance(exponent, Form):
            continue
        first, last = fold.args[2:]
        if not domain.context.shows(first <= last):
            raise Needs(first <= last)
        order = (ratio / Product(ONE, {fold: exponent})) ** (-1 / Fraction(exponent))
        for quantity, power in order.powers.items():
            if isinstance(power, Form) or power < 0:
                reader.require_positive(quantity)
        if found := _compare(dominance, domain, fold, order.term, exponent > 0, depth):
            sides, power = ((fold, order.term) if exponent > 0 else (order.term, fold)), abs(exponent)
            rest = reader.size(small) / reader.size(sides[0]) ** power
            for quantity, left in rest.powers.items():
                if isinstance(left, Form) or left < 0:
                    reader.require_positive(quantity)
            constant = reader.tidy(raised(found.constant, power))
            step = dominance.ledger.fact(domain, "pow.keeps", sides[0], found.constant * sides[1], num(power))
            dominance.ledger.combine(domain, small <= constant * large, [(rest.term, step)])
            return dominance.simplified(domain, small, large, Bound(constant, found.lines))
    return None


def _compare(dominance: Dominance, domain: Goal, fold: Term, order: Term, upper: bool, depth: int) -> Bound | None:
    ledger, reader = dominance.ledger, dominance.reader(domain)
    body, index, first, last = fold.args
    [inside] = termwise(domain.asking(fold <= fold))
    j, term = var(min(inside.integers - domain.integers)), inside.conclusion.left
    count, place = reader.tidy(last - first + 1), (index if first is ONE else index - first + 1)
    own = dominance.reader(inside, free_exponents=True).size(term).powers.get(j, 0)
    for known in _power_sums(reader, own, upper):
        value = known.value.subs({"n": count})
        weight, scale = raised(place, known.power), order / value
        model = scale * weight.subs({index.name: j})
        found = dominance.bound(inside, *((term, model) if upper else (model, term)), depth + 1)
        if found is None:
            continue
        constant, powers = found.constant, apply("sum", weight, index, first, last)
        factor = constant * scale if upper else scale / constant
        compared = apply("sum", factor * weight, index, first, last)
        whole = fold <= compared if upper else compared <= fold
        [each] = termwise(domain.asking(whole))
        proved = term <= constant * model if upper else model <= constant * term
        ledger.combine(inside, each.conclusion, [(ONE if upper else 1 / constant, proved)])
        ledger.enter(domain.asking(whole), lambda node: node.apply("termwise"))
        listed = _listed(dominance, domain, powers, known, upper)
        if upper:
            ledger.combine(domain, fold <= constant * order, [(ONE, whole), (factor, listed)])
        else:
            ledger.combine(domain, order <= constant * fold, [(constant, whole), (scale, listed)])
        return Bound(constant, (*under(f"Term by term, {proved}", found.lines), f"Add up, with {listed}."))
    return None


def _listed(dominance: Dominance, domain: Goal, powers: Term, known: PowerSum, upper: bool) -> Relation:
    """The order of the sum of powers, which the general prover shows with the sum's end as a variable of its own."""
    first, last = powers.args[2:]
    n = var(fresh_name("n", domain.variables | {powers.args[1].name}))
    total = apply("sum", *powers.args[:3], n)
    value = known.value.subs({"n": domain.context.form(n - first + 1).term})
    kept = [r for r in domain.premises if r.variables <= total.variables]
    general = Goal(
        total <= value if upper else value <= total, (*kept, n >= first), (), domain.integers & total.variables | {n.name}
    )
    return dominance.ledger.lemma(domain, general, {n.name: last})
