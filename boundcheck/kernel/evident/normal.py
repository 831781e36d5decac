"""Terms into normal forms. A law of logarithms or powers is used only under signs that the context shows.

Wherever the context holds and a term is defined, its form is defined and has the same value.
"""

from __future__ import annotations

import math
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

from flint import fmpz

from ...terms import OO, E, Sort, Term, apply, fresh_name, num, var
from ..caches import remembered
from ..records.atoms import ATOMS, Atom, absolute, log
from ..records.folds import FOLDS, Fold
from ..records.opaques import OPAQUES
from ..records.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, within
from . import forms
from .definedness import evident_truth
from .forms import EULER, NOTHING, UNITY, Base, Exponent, Form, TooLarge, add, as_exponent, as_form, expand, make, multiply, power

if TYPE_CHECKING:
    from .context import Context

MOST_UNFOLDED, MOST_SHIFTS = 64, 40


def opaque(term: Term) -> Form:
    return Base("atom", term).form


def summands(term: Term, sign: int = 1) -> list[tuple[int, Term]]:
    if term.op in ("add", "sub"):
        return summands(term.args[0], sign) + summands(term.args[1], sign if term.op == "add" else -sign)
    return summands(term.args[0], -sign) if term.op == "neg" else [(sign, term)]


def normal(context: Context, term: Term) -> Form:
    try:
        return _normal(context, term)
    except TooLarge:
        return opaque(term)


def _normal(context: Context, term: Term) -> Form:
    op, form = term.op, context.form
    if op == "num":
        return as_form(term.value)
    if not term.args:
        return EULER.form if term is E else opaque(term)
    if op in ("add", "sub", "neg"):
        return add(*(form(part).scaled(sign) for sign, part in summands(term)))
    if op in FOLDS:
        return _fold(context, term, FOLDS[op])
    if op not in ATOMS:
        return _unknown(context, term)
    args = [form(argument) for argument in term.args]
    if op == "mul":
        return multiply(*args)
    if op == "div":
        return multiply(args[0], power(args[1], -1))
    if op == "pow":
        return _power(context, term, *args)
    if op == "exp":
        return _exp(args[0])
    if op == "log" and len(args) == 1:
        return logarithm(context, args[0])
    if op == "abs":
        # Two bases may have one size, as x and abs(x) do, so the powers are multiplied and not just listed.
        sizes = (make(1, {_size(context, base, e): e}) for base, e in args[0].powers.items())
        return multiply(*sizes).scaled(forms.magnitude(args[0].coefficient))
    return _application(context, op, ATOMS[op], args)


def _unknown(context: Context, term: Term) -> Form:
    """A real that is no function of reals. A test that is evidently true or false is carried out."""
    if term.op == "indicator" and (truth := evident_truth(context, term.args[0])) is not None:
        return UNITY if truth else NOTHING
    if term.op == "piecewise":
        branch, test, *rest = term.args
        truth = evident_truth(context, test)
        if truth is True:
            return context.form(branch)
        if truth is False:
            return context.form(apply("piecewise", *rest) if len(rest) > 1 else rest[0])
    return opaque(_with_normal_parts(context, term))


def _with_normal_parts(context: Context, term: Term) -> Term:
    """The term with each real argument in normal form, so that x[t + 1 - 1] is x[t]."""
    if term.op == "total":
        first, last = (context.form(end).term for end in term.ends)
        index = var(fresh_name("i_", context.variables | term.variables))
        return term.rebound(_with_normal_parts(context.over(index.name, first, last), term.at(index)), index, first, last)
    if term.op not in OPAQUES:
        return term
    are_reals = (part.sort is Sort.REAL and part is not OO for part in term.args)
    parts = zip(term.args, are_reals, strict=True)
    return apply(term.op, *(context.form(part).term if is_real else _with_normal_parts(context, part) for part, is_real in parts))


def _whole(form: Form) -> Base:
    return Base("whole", form.term, whole=form)


def _size(context: Context, base: Base, exponent: Exponent) -> Base:
    """A base whose value is |base|, given that base^exponent is defined."""
    if not isinstance(exponent, int) or within(context.base_signs(base), NONNEGATIVE):
        return base
    if within(context.base_signs(base), NONPOSITIVE):
        return _whole(base.form.scaled(-1))
    return Base("abs", absolute(base.term), inner=base)


@remembered(5000)
def _primes(n: int) -> list[tuple[Base, int]]:
    factors = fmpz(n).factor_smooth(12) if n.bit_length() < 4000 else [(n, 1)]
    return [(_whole(as_form(int(prime))), int(count)) for prime, count in factors]


def _factors(context: Context, form: Form, positive: bool) -> list[tuple[Base, Exponent]]:
    """Powers of bases that are not negative, whose product is `form`, given that it is >= 0 (> 0 if `positive`)."""
    size = forms.magnitude(form.coefficient)
    found: list[tuple[Base, Exponent]] = [*_primes(size.numerator), *((prime, -n) for prime, n in _primes(size.denominator))]
    sign, unsigned, may_vanish = 1 if form.coefficient > 0 else -1, {}, False
    for base, exponent in form.powers.items():
        unsigned_base = _size(context, base, exponent)
        odd = isinstance(exponent, int) and exponent % 2 == 1
        if odd and unsigned_base.kind == "abs" and unsigned_base is not base:
            unsigned[base] = exponent
            continue
        found.append((unsigned_base, exponent))
        sign *= -1 if odd and unsigned_base is not base else 1
        may_vanish |= not (isinstance(exponent, Form) or exponent < 0 or within(context.base_signs(base), NONZERO))
    if not unsigned:
        return found
    if may_vanish and not positive:
        return [(_whole(form), 1)]
    # The other factors are not 0, so what is left has the sign that makes the product >= 0.
    if len(unsigned) == 1:
        [(base, exponent)] = unsigned.items()
        return [*found, (base if sign > 0 else _whole(base.form.scaled(-1)), exponent)]
    return [*found, (_whole(make(sign, unsigned)), 1)]


def logarithm(context: Context, form: Form) -> Form:
    if not form.coefficient:
        raise TooLarge("the logarithm of 0")
    logs = (
        (UNITY if base is EULER else Base("atom", log(base.term), inner=base).form, e)
        for base, e in _factors(context, form, True)
    )
    return add(*(multiply(of_base, as_form(exponent)) for of_base, exponent in logs))


def _exp(form: Form) -> Form:
    """exp(c*log(b) + u) is b^c*exp(u); b is positive, since its logarithm is defined."""
    exponents: dict[Base, list[Form]] = {}
    for monomial, coefficient in expand(form).items():
        logs = [base for base, exponent in monomial.powers.items() if base.kind == "atom" and base.inner and exponent == 1]
        chosen = max(logs, key=lambda base: (bool(base.term.variables), base.key), default=None)
        rest = make(coefficient, {base: exponent for base, exponent in monomial.powers.items() if base is not chosen})
        exponents.setdefault(chosen.inner if chosen and chosen.inner else EULER, []).append(rest)
    return make(1, {base: as_exponent(add(*parts)) for base, parts in exponents.items()})


def _power(context: Context, term: Term, base: Form, exponent: Form) -> Form:
    if not exponent.powers and exponent.coefficient.denominator == 1:
        return power(base, exponent.coefficient.numerator)
    if not base.coefficient and within(context.form_signs(exponent), POSITIVE):
        return NOTHING
    if not exponent.powers and base.coefficient:
        return multiply(*(make(1, {b: forms.times(e, exponent.coefficient)}) for b, e in _factors(context, base, False)))
    signs = context.signs(term.args[0])
    if within(signs, POSITIVE):
        return _exp(multiply(exponent, logarithm(context, base)))
    if within(signs, NEGATIVE) and context.is_whole(exponent) and all(map(context.is_whole, expand(exponent))):
        # b^n is (-1)^n*|b|^n, and only the monomials of n with odd coefficients bear on (-1)^n.
        odd = {monomial: 1 for monomial, coefficient in expand(exponent).items() if coefficient % 2}
        sign = as_form(-1 if odd.pop(UNITY, 0) else 1)
        parities = (opaque(num(-1) ** monomial.term) for monomial in odd)
        return multiply(sign, *parities, _exp(multiply(exponent, logarithm(context, base.scaled(-1)))))
    return opaque(base.term**exponent.term)


def _application(context: Context, name: str, atom: Atom, args: list[Form]) -> Form:
    """The first entry of the atom's record that applies: a law, a value, a rounding, a period, a shift, a reflection."""
    terms = [argument.term for argument in args]
    laws = atom.laws(*terms) if atom.laws else ()
    for conditions, equal in laws:
        if all(map(context.shows, conditions)):
            return context.form(equal)
    argument, x = args[0], terms[0]
    if atom.value and not argument.powers and (value := atom.value(Fraction(argument.coefficient))):
        return context.form(value)
    if atom.rounds:
        for k in context.integers_near(x):
            if all(map(context.shows, atom.rounds(x, num(k)))):
                return as_form(k)
    if atom.period:
        period, gain = atom.period
        turns = expand(context.form(x / period))
        whole = add(
            *(m.scaled(math.floor(c)) for m, c in turns.items() if context.is_whole(m) and (m == UNITY or c.denominator == 1))
        )
        if whole.coefficient:
            return context.form(apply(name, x - whole.term * period) + gain * whole.term)
    if atom.shift:
        step, forward, backward = atom.shift
        steps = forms.constant_part(as_exponent(context.form(x / step)))
        shifted = forward(x - step) if steps >= 1 else backward(x + step)
        if not 0 <= steps < 1 and -MOST_SHIFTS <= steps <= MOST_SHIFTS and context.obstacle(shifted, frozenset([x])) is None:
            return context.form(shifted)
    leading = min(expand(argument).items(), key=lambda part: (not part[0].term.variables, part[0].key), default=(UNITY, 0))
    if atom.reflect and leading[1] < 0 and (leading[0].term.variables or not atom.period):
        return context.form(atom.reflect(-x))
    return opaque(apply(name, *terms))


def _without(exponent: Exponent, index: str) -> Exponent:
    """The pieces of an exponent that do not hold the index."""
    if not isinstance(exponent, Form) or index not in exponent.term.variables:
        return exponent
    steady = (piece.scaled(c) for piece, c in forms.pieces(exponent).items() if index not in piece.term.variables)
    return as_exponent(add(*steady))


def _joined(context: Context, fold: Fold, terms: list[Term]) -> Form:
    on_forms = {"add": add, "mul": multiply}.get(fold.pair)
    if on_forms:
        return on_forms(*map(context.form, terms))
    return context.form(reduce(lambda a, b: apply(fold.pair, a, b), terms))


def _fold(context: Context, term: Term, fold: Fold) -> Form:
    """A short sum is written out, and factors without the index leave a long one."""
    first = context.form(term.first).term
    last = OO if term.last is OO else context.form(term.last).term
    count = None if last is OO else context.form(last - first + 1)
    if count and not count.powers and count.coefficient.denominator == 1 and count.coefficient <= MOST_UNFOLDED:
        terms = [term.at(first + k) for k in range(count.coefficient.numerator)]
        if terms or fold.empty is not None:
            return _joined(context, fold, terms)
    if count and context.shows(last < first):
        return opaque(term) if fold.empty is None else context.form(fold.empty)
    index = var(fresh_name("i_", context.variables | term.variables))
    inside = context.over(index.name, first, last).form(term.at(index))
    steady = {base: _without(e, index.name) for base, e in inside.powers.items() if index.name not in base.term.variables}
    factor = make(inside.coefficient, steady).term
    if context.obstacle(factor) is None and (last is not OO or context.shows(factor.ne(0))):
        rest = make(1, {b: forms.plus(e, forms.times(steady.get(b, 0), -1)) for b, e in inside.powers.items()})
        if fold.repeated and rest == UNITY and count and context.shows(count.term >= 0):
            return context.form(fold.repeated(factor, count.term))
        if fold.is_linear:
            return multiply(context.form(factor), opaque(term.rebound(rest.term, index, first, last)))
    return opaque(term.rebound(inside.term, index, first, last))
