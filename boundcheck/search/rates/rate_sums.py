"""A long sum in a rate: compare it term by term with a sum of powers or a geometric or telescoping one."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ...kernel.evident.forms import Exponent, Form, as_form
from ...kernel.goal import Goal
from ...kernel.records.atoms import exp, log, sqrt
from ...kernel.rules.sums import termwise
from ...numerics.effort import share_of_steps
from ...terms import ONE, OO, ZERO, Relation, Term, apply, fresh_name, num, var
from ..proving.plan import Node
from .found import Bounder, Majorant, under
from .monomials import SUMS, Needs, Product, Reader, raised
from .paths import balances

#: Beside the power that the body itself holds. Nearer to -1 asks less of the body, and gives a larger constant.
UPPER_POWERS = (Fraction(-1, 2), -1, Fraction(-9, 10), Fraction(-11, 10))
LOWER_POWERS = (-1, 1, 4)


class Model(NamedTuple):
    """The sum of `weight` up to `end` is at most, or at least, `value`, a term in `end`."""

    weight: Term
    value: Term
    #: A bound below `value` that is easier to prove by induction.
    sharper: Term | None = None


def _models(reader: Reader, fold: Term, end: Term, own: Exponent, ratio: Exponent, upper: bool) -> Iterator[Model]:
    """For a body that holds i^own and exp(ratio*i)."""
    shows, index, first = reader.context.shows, fold.index, fold.first
    place, count = (index, end) if first is ONE else (index - first + 1, end - first + 1)
    if ratio != 0:
        c = reader.tidy(as_form(ratio).term / 2)
        if upper and reader.is_constant(c) and (shows(c > 0) or shows(c < 0)):
            yield Model(exp(c * index), exp(c * end) / (1 - exp(-c)) if shows(c > 0) else exp(c * first) / (1 - exp(c)))
        return
    if upper and (peaks := list(_peaks(reader, fold, end))):
        yield from peaks
        return
    if upper and own != 0 and first.variables and shows(first >= 1) and shows(as_form(own).term < -1):
        a = as_form(own).term
        if reader.is_constant(a):
            yield Model(index**a, reader.tidy(a / (a + 1)) * first ** reader.tidy(a + 1))
    if upper and fold.last.variables & fold.body.variables and not isinstance(own, Form) and own < 0:
        yield from _from_both_ends(reader, fold, place, Fraction(own))
    for scale in _scales(reader, fold) if upper else ():
        yield Model((place + scale) ** -2, 1 / scale)
        yield Model(1 / (place + scale), log(1 + count / scale))
    if not upper and shows(fold.body.subs({index.name: first}).eq(0)):
        yield from [Model(index - first, count * (count - 1) / 2)] * shows(fold.last > first)
        return
    for power in dict.fromkeys([own] * (own != 0) + list(UPPER_POWERS if upper else LOWER_POWERS)):
        a = as_form(power).term
        b, weight = reader.tidy(a + 1), raised(place, power)
        if not reader.is_constant(a):
            continue
        if power == -1:
            yield Model(weight, 1 + log(count) if upper else log(count + 1))
        elif shows(b > 0) and (shows(a <= 0) or shows(a >= 0)):
            yield Model(weight, count**b / b if shows(a <= 0) == upper else count**b)
        elif shows(b < 0):
            yield Model(weight, reader.tidy(a / b) if upper else ONE)


def _from_both_ends(reader: Reader, fold: Term, place: Term, power: Fraction) -> Iterator[Model]:
    """For a convolution, whose terms fall away from both ends of the range."""
    remaining, count, degree = fold.last - fold.index + 1, reader.tidy(fold.last - fold.first + 1), power + 1
    if any(reader.tidy(part) is reader.tidy(remaining) for part in fold.body.subterms()):
        # Each half is at most its integral from 1/2 on.
        if degree == 0:
            half = log(2 * count + 1)
        else:
            half = (count + 1) ** degree / degree if degree > 0 else 2 ** num(-degree) / -degree
        yield Model(place**power + remaining**power, 2 * half)


def _peaks(reader: Reader, fold: Term, end: Term) -> Iterator[Model]:
    """Where two geometric terms cross, the body may rise and fall as the steps of x/(1 + x) do, for x the root of their ratio."""
    body, index = fold.body, fold.index
    for gap in balances([body]):
        if gap.op == "sub" and index.name in gap.variables:
            for x in (sqrt(gap.args[0] / gap.args[1]), sqrt(gap.args[1] / gap.args[0])):
                x, step = reader.tidy(x), reader.tidy(x / x.subs({index.name: index - 1}))
                if not step.variables and reader.context.shows(step > 1) and reader.is_positive(x):
                    most = reader.tidy(1 / (step - 1))
                    yield Model(x / ((1 + x) * (step + x)), most, (most * x / (1 + x)).subs({index.name: end}))


def _scales(reader: Reader, fold: Term) -> list[Term]:
    """Where the body changes from one power of the index to another, as 1/(h^2 + i^2) does at h."""
    body, index = fold.body, fold.index
    context, found = reader.context.over(index.name, ONE, OO), {}
    for gap in balances([body]) if index.name not in reader.context.variables else ():
        sides = [Reader(context, reader.fixed, True).size(side) for side in gap.args] if gap.op in SUMS else []
        power = (ratio := sides[0] / sides[1]).powers.get(index, 0) if sides else 0
        if power != 0 and not isinstance(power, Form):
            found[reader.tidy(((ratio / Product(ONE, {index: power})) ** (-1 / Fraction(power))).term)] = abs(Fraction(power))
    # In h^2 + i + i^2 it is the highest power that takes over.
    usable = (
        scale for scale in sorted(found, key=lambda scale: -found[scale]) if scale.variables and index.name not in scale.variables
    )
    return [scale for scale in usable if reader.is_positive(scale)][:1]


def by_partial_sums(dominance: Bounder, domain: Goal, small: Term, large: Term, depth: int) -> Majorant | None:
    """An infinite sum of terms that are not negative has every bound that all its partial sums have."""
    series = next((part for part in small.subterms() if part.op == "sum" and part.last is OO), None)
    if series is None:
        return None
    j, inside = domain.asking(small <= large).inside(series)
    inside, partial = inside.asking(ZERO <= ZERO), series.rebound(last=j)
    rest = small.replace({series: ZERO})
    factor = domain.context.form(small.replace({series: ONE}) - rest).term
    found = dominance.bound(inside, small.replace({series: partial}), large, depth) if domain.context.shows(factor > 0) else None
    if found is None:
        return None
    scaled = found.constant * large
    most = (scaled - rest) / factor

    def build(node: Node) -> None:
        _, bounded, later = node.apply("converge", series=series, bound=most, upto=series.first)
        bounded.apply("rewrite", to=small.replace({series: partial}) <= scaled, factor=1 / factor)
        later.apply("rewrite", to=series <= most, factor=factor)

    dominance.store.enter(domain.asking(small <= scaled), build)
    return Majorant(found.constant, (f"Bound the sum up to any {j}.", *found.lines))


def by_terms(dominance: Bounder, domain: Goal, small: Term, large: Term, depth: int) -> Majorant | None:
    """For a ratio that holds a sum S as a factor: the rate says that S is at most, or at least, of some order."""
    reader = dominance.reader(domain, free_exponents=True)
    ratio = reader.size(small) / reader.size(large)
    for fold, exponent in ratio.powers.items():
        if fold.op != "sum" or fold.last is OO or isinstance(exponent, Form):
            continue
        first, last = fold.ends
        if not domain.context.shows(first <= last):
            raise Needs(first <= last)
        order = (ratio / Product(ONE, {fold: exponent})) ** (-1 / Fraction(exponent))
        for quantity, held in order.powers.items():
            if isinstance(held, Form) or held < 0:
                reader.require_positive(quantity)
        if found := _compare(dominance, domain, fold, order.term, exponent > 0, depth):
            sides, power = ((fold, order.term), exponent) if exponent > 0 else ((order.term, fold), -exponent)
            rest = reader.size(small) / reader.size(sides[0]) ** power
            for quantity, left in rest.powers.items():
                if isinstance(left, Form) or left < 0:
                    reader.require_positive(quantity)
            constant = reader.tidy(raised(found.constant, power))
            step = dominance.store.fact(domain, "pow.keeps", sides[0], found.constant * sides[1], num(power))
            dominance.store.combine(domain, small <= constant * large, [(rest.term, step)])
            return dominance.simplified(domain, small, large, Majorant(constant, found.lines))
    return None


def _compare(dominance: Bounder, domain: Goal, fold: Term, order: Term, upper: bool, depth: int) -> Majorant | None:
    store, reader = dominance.store, dominance.reader(domain)
    index, (first, last) = fold.index, fold.ends
    [inside] = termwise(domain.asking(fold <= fold))
    j, term = var(min(inside.integers - domain.integers)), inside.conclusion.left
    end = var(fresh_name("n", domain.variables | {index.name}))
    body = dominance.reader(inside, free_exponents=True).size(term).powers
    for known in _models(reader, fold, end, body.get(j, 0), body.get(exp(j), 0), upper):
        weight, scale, found = known.weight, order / known.value.subs({end.name: last}), None
        model = scale * weight.subs({index.name: j})
        with share_of_steps(0.7):
            found = dominance.bound(
                inside, *((term, model) if upper else (model, term)), max(depth + 1, dominance.strength.depth - 4)
            )
        if found is None:
            continue
        constant, powers = found.constant, apply("sum", weight, index, first, last)
        factor = constant * scale if upper else scale / constant
        compared = apply("sum", factor * weight, index, first, last)
        whole = fold <= compared if upper else compared <= fold
        [each] = termwise(domain.asking(whole))
        proved = term <= constant * model if upper else model <= constant * term
        store.combine(inside, each.conclusion, [(ONE if upper else 1 / constant, proved)])
        store.enter(domain.asking(whole), lambda node: node.apply("termwise"))
        listed = _listed(dominance, domain, powers, known.sharper or known.value, end, upper)
        if known.sharper:
            listed = store.combine(domain, powers <= known.value, [(ONE, listed)])
        if upper:
            store.combine(domain, fold <= constant * order, [(ONE, whole), (factor, listed)])
        else:
            store.combine(domain, order <= constant * fold, [(constant, whole), (scale, listed)])
        return Majorant(constant, (*under(f"Term by term, {proved}", found.lines), f"Add up, with {listed}."))
    return None


def _listed(dominance: Bounder, domain: Goal, powers: Term, value: Term, end: Term, upper: bool) -> Relation:
    """The model's sum, which the general prover bounds with the sum's end as a variable of its own."""
    first, last = powers.ends
    total = powers.rebound(last=end)
    kept = (*(r for r in domain.premises if r.variables <= total.variables), end >= first)
    if last.variables & powers.body.variables:
        kept += (end <= last,)
    general = (
        domain.asking(total <= value if upper else value <= total)
        .keeping(kept, ())
        .with_integer(end.name)
        .without_idle_integers()
    )
    return dominance.store.lemma(domain, general, {end.name: last})
