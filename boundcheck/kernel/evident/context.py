"""What is evident from some hypotheses: signs, ranges, normal forms and definedness, by fixed and bounded steps.

Every answer about a term holds at each point where the hypotheses are true and the term is defined. Answers depend on
the hypotheses alone, never on what was asked before, so a proof replays as it was found.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, reduce

from flint import arb

from ...terms import OO, SIZE, Relation, Term, fresh_name, var, variables_of
from ..caches import remembered
from ..records import signs as sg
from ..records.atoms import ATOMS
from ..records.folds import FOLDS, Fold
from ..records.interval import BITS, INFINITY, MINUS_INFINITY, NIL, WHOLE, Interval, precision
from ..records.opaques import OPAQUES, domain_of
from ..records.signs import ALLOWED, ANY, NEGATIVE, NONNEGATIVE, NONZERO, NOUGHT, POSITIVE, decided, within
from .definedness import Obstacle, find_obstacle
from .enclosure import Enclosure
from .forms import UNITY, Base, Form, Polynomial, Rational, TooLarge, accumulate, expand, make
from .infinite_sums import enclose_series
from .normal import logarithm, normal, summands

PASSES, CHAINED_FACTS, MOST_BOUNDED_PARTS = 4, 2, 8
HIGHER_BITS = (512, 2048, 8192)


@remembered(2000)
def context_of(hypotheses: tuple[Relation, ...] = (), integers: frozenset[str] = frozenset()) -> Context:
    return Context(hypotheses, integers)


@remembered(2000)
def without_binders(relations: tuple[Relation, ...]) -> tuple[Relation, ...]:
    return tuple(relation for relation in relations if not any(map(_has_binder, relation.sides)))


@remembered(20_000)
def _has_binder(term: Term) -> bool:
    return term.is_binder or any(map(_has_binder, term.args))


def _quotient(a: Rational, b: Rational) -> Rational:
    return a * b if b in (1, -1) else Fraction(a, b)


def _scaled(factor: Rational, span: Interval) -> Interval:
    return span if factor == 1 else Interval.of(factor) * span


def _needed_by(term: Term) -> Sequence[Relation]:
    """Conditions that hold wherever the term's outermost function is defined."""
    cases, is_exact = domain_of(term) or ([], False)
    return cases[0] if is_exact and len(cases) == 1 else []


class Context:
    """Use it inside `precision()`."""

    def __init__(self, hypotheses: tuple[Relation, ...], integers: frozenset[str]) -> None:
        self.hypotheses, self.integers = hypotheses, integers
        self.variables = variables_of(hypotheses) | integers
        #: A true relation is defined, and so are its parts.
        self.defined = dict.fromkeys(part for relation in hypotheses for side in relation.sides for part in side.subterms())
        self.is_empty = False
        self.ranges: dict[Term, Interval] = {}
        #: Signs of monomials, and of polynomials that the hypotheses bound.
        self.known: dict[Form, int] = {}
        self.facts: dict[Form, tuple[Polynomial, int]] = {}
        implied = (condition for part in self.defined for condition in _needed_by(part) if condition.variables)
        # t == t says only that t is defined. Of a scalar t it is still read, since 1/0 == 1/0 empties the domain.
        stated = (r for r in hypotheses if r.op != "==" or r.left is not r.right or r.left.is_scalar)
        relations = sorted(dict.fromkeys([*stated, *implied]), key=lambda relation: relation.gap.size)
        self._forget()
        for relation in relations:
            self._bound_sides(relation)
        for _ in range(PASSES if relations else 0):
            before = dict(self.known)
            self._learn(relations)
            if self.known == before or self.is_empty:
                break

    def _forget(self) -> None:
        self.enclose = Enclosure({}, self._sharpen)
        self._forms: dict[Term, Form] = {}
        self._signs: dict[Term, int] = {}
        self._base_signs: dict[Base, int] = {}
        self.obstacles: dict[Term, Obstacle | None] = {}

    def over(self, index: str, first: Term, last: Term) -> Context:
        """The context inside a sum, whose ends are defined and whose index is a new name."""
        ends = (first <= var(index),) if last is OO else (first <= var(index), var(index) <= last)
        # A hypothesis with a sum in it is left out: to read it, the new context would enter that sum again, without end.
        return context_of(without_binders(self.hypotheses) + ends, self.integers | {index})

    def form(self, term: Term) -> Form:
        if term not in self._forms:
            self._forms[term] = normal(self, term)
        return self._forms[term]

    def obstacle(self, term: Term, assumed: frozenset[Term] = frozenset()) -> Obstacle | None:
        """The innermost part that is not evidently defined, if there is one."""
        return find_obstacle(self, term, assumed)

    def shows(self, relation: Relation) -> bool:
        """Whether the relation is evidently true wherever its sides are defined."""
        return self.is_empty or within(self.signs(relation.gap), ALLOWED[relation.op])

    def is_whole(self, form: Form) -> bool:
        """Whether the form's value is evidently an integer."""
        if form.coefficient.denominator != 1:
            return False
        for base, exponent in form.powers.items():
            if isinstance(exponent, Form):
                counts = self.is_whole(exponent) and within(self.form_signs(exponent), NONNEGATIVE)
            else:
                counts = exponent.denominator == 1 and exponent > 0
            if not counts or not self._is_whole_base(base):
                return False
        return True

    def _is_whole_base(self, base: Base) -> bool:
        term = base.term
        if base.kind != "atom":
            inside = [base.whole] if base.whole else list(base.parts)
            inside += [base.inner.form] if base.inner else []
            return bool(inside) and all(map(self.is_whole, inside))
        if term.op in ("min", "max"):
            return all(self.is_whole(self.form(argument)) for argument in term.args)
        if term.op == "var":
            return term.name in self.integers
        if term.op == "symbol":
            return term.kind == SIZE
        return term.op in ("floor", "ceil") or (term.op in OPAQUES and OPAQUES[term.op].is_integer)

    def integers_near(self, term: Term) -> range:
        """A few candidates for the term's floor and ceiling; none if it ranges widely."""
        precisions = (BITS,) if term.variables else (BITS, *HIGHER_BITS)
        for bits in precisions:
            with precision(bits):
                span = self.enclose(term) if bits == BITS else self.enclose_constant(term)
                if span.is_finite and span.hi - span.lo < 2 and abs(span.lo) < arb(2) ** (bits - 8):
                    return range(int(span.lo.floor().unique_fmpz()), int(span.hi.ceil().unique_fmpz()) + 1)
        return range(0)

    def signs(self, term: Term) -> int:
        if term not in self._signs:
            found = self.enclose(term).signs
            if not decided(found):
                found &= self._structure(term)
            if not decided(found):
                found &= self.form_signs(self.form(term))
            self._signs[term] = found
        return self._signs[term]

    def form_signs(self, form: Form, of_base: Callable[[Base], int] | None = None) -> int:
        found = self.known.get(form.monomial, ANY) & reduce(
            sg.times, self._power_signs(form, of_base or self.base_signs), POSITIVE
        )
        return sg.times(sg.of_number(form.coefficient), found)

    def _power_signs(self, form: Form, of_base: Callable[[Base], int]) -> list[int]:
        return [POSITIVE if isinstance(e, Form) else sg.raised(of_base(base), e) for base, e in form.powers.items()]

    def base_signs(self, base: Base) -> int:
        if base not in self._base_signs:
            found = self._plain_signs(base)
            for look in (self._inner_signs, self._chained_signs, self._precise_signs):
                if not decided(found):
                    found &= look(base)
            self._base_signs[base] = found
        return self._base_signs[base]

    def _plain_signs(self, base: Base) -> int:
        if base.whole:
            return self.form_signs(base.whole, self._plain_signs)
        return self.known.get(base.form, ANY) & self.enclose(base.term).signs

    def _structure(self, term: Term) -> int:
        """The signs that follow from those of the term's arguments."""
        op, args = term.op, term.args
        if op in ("add", "sub", "neg"):
            return reduce(
                sg.plus, (self.signs(part) if sign > 0 else sg.negate(self.signs(part)) for sign, part in summands(term))
            )
        if op in ("mul", "div"):
            return sg.times(self.signs(args[0]), self.signs(args[1]) & (NONZERO if op == "div" else ANY))
        if op == "pow":
            base = self.signs(args[0])
            if args[1].op == "num":
                return sg.raised(base, args[1].value)
            # Whatever the exponent, a power is negative or 0 only if its base can be.
            return base | POSITIVE
        if op in ("min", "max"):
            return sg.extreme(min if op == "min" else max, [self.signs(argument) for argument in args])
        if op in FOLDS:
            return self._fold_signs(term, FOLDS[op])
        if op not in ATOMS:
            return ANY
        atom = ATOMS[op]
        if atom.positive and all(map(self.shows, atom.positive(*args))):
            return POSITIVE
        return self.signs(atom.sign(*args)) if atom.sign else ANY

    def _fold_signs(self, term: Term, fold: Fold) -> int:
        first, last = term.ends
        name = fresh_name("i_", self.variables | term.variables)
        some = fold.signs(self.over(name, first, last).signs(term.at(var(name))))
        if last is OO:
            return some if fold.is_linear else ANY
        if fold.empty is None or self.shows(first <= last):
            return some
        return some | sg.of_number(fold.empty.value)

    def _inner_signs(self, base: Base) -> int:
        if base.whole:
            return self.form_signs(base.whole)
        if base.kind != "sum":
            return self._structure(base.term)
        parts = [monomial.scaled(coefficient) for monomial, coefficient in base.parts.items()]
        each = [self.form_signs(part) for part in parts]
        if len(parts) == 2 and not sum(base.parts.values()):
            # f(a) - f(b) has the sign of a - b, or the opposite, if f is strictly monotone.
            a, b = (monomial.term for monomial in sorted(base.parts, key=base.parts.__getitem__, reverse=True))
            are_alike = a.op == b.op and len(a.args) == len(b.args) == 1
            if are_alike and a.op in ATOMS and a.op != "exp" and ATOMS[a.op].monotone:
                return reduce(sg.plus, each) & self.signs(ATOMS[a.op].monotone * (a.args[0] - b.args[0]))
        if sorted(each) == [NEGATIVE, POSITIVE] and any(isinstance(e, Form) for part in parts for e in part.powers.values()):
            # Two positive numbers compare as their logarithms do.
            large, small = parts if each[0] == POSITIVE else parts[::-1]
            try:
                return self.signs(logarithm(self, large).term - logarithm(self, small.scaled(-1)).term)
            except TooLarge:
                return ANY
        return reduce(sg.plus, each)

    def _chained_signs(self, base: Base) -> int:
        """The base as a multiple of a known polynomial or two, plus a remainder whose sign is plain."""
        own = {inner for monomial in base.parts for inner in monomial.powers}

        def of_base(other: Base) -> int:
            return self.base_signs(other) if other in own else self._plain_signs(other)

        @cache
        def of_monomial(monomial: Form) -> int:
            return self.form_signs(monomial, of_base)

        def search(parts: Polynomial, facts: list[tuple[Polynomial, int]], depth: int) -> int:
            found = reduce(sg.plus, (of_monomial(m) if c > 0 else sg.negate(of_monomial(m)) for m, c in parts.items()), NOUGHT)
            if not decided(found):
                found &= self._span(parts).signs
            if not depth:
                return found
            for position, (fact, signs) in enumerate(facts):
                for factor in dict.fromkeys(_quotient(parts[m], c) for m, c in fact.items() if m in parts and m.powers):
                    if decided(found):
                        return found
                    rest = dict(parts)
                    accumulate(rest, fact, -factor)
                    if len(rest) <= len(parts) + 1:
                        others = facts[:position] + facts[position + 1 :]
                        found &= sg.plus(sg.times(sg.of_number(factor), signs), search(rest, others, depth - 1))
            return found

        return search(base.parts or {base.form: 1}, list(self.facts.values()), CHAINED_FACTS) if base.whole is None else ANY

    def _span(self, parts: Polynomial) -> Interval:
        total = Interval(NIL, NIL)
        for monomial, c in parts.items():
            span = self.enclose(monomial.term)
            total += -span if c == -1 else _scaled(c, span)
        return total

    def _precise_signs(self, base: Base) -> int:
        """A constant's sign, at rising precision."""
        found = ANY
        if base.term.variables:
            return found
        is_costly = any(part.is_binder or part.op == "zeta" for part in base.term.subterms())
        precisions = HIGHER_BITS[:1] if is_costly else HIGHER_BITS
        for bits in precisions:
            with precision(bits):
                found &= self.enclose_constant(base.term).signs
            if decided(found):
                break
        return found

    def enclose_constant(self, term: Term) -> Interval:
        return Enclosure({}, self._sharpen)(term)

    def _sharpen(self, term: Term, span: Interval) -> Interval:
        if term.op == "sum" and term.last is OO and not term.variables:
            span = span.meet(enclose_series(context_of(), term) or WHOLE)
        return span.meet(self.ranges[term]) if term in self.ranges else span

    def _learn(self, relations: list[Relation]) -> None:
        """One pass: read each relation in the light of the last pass, then start afresh with what was learnt."""
        learnt = [pair for relation in relations for pair in self._signs_given_by(relation)]
        learnt += [(self.form(var(name)), self.signs(var(name))) for name in sorted(self.variables)]
        for form, signs in learnt:
            self._note(form, signs)
        for relation in relations:
            self._bound_sides(relation)
        self._forget()

    def _signs_given_by(self, relation: Relation) -> list[tuple[Form, int]]:
        """The signs of the gap; and for each of its factors, those that fit with what the other factors may be."""
        form, allowed = self.form(relation.gap), ALLOWED[relation.op]
        self.is_empty |= not allowed & self.signs(relation.gap)
        learnt = [(form, allowed)]
        each = self._power_signs(form, self.base_signs)
        for position, (base, exponent) in enumerate(form.powers.items()):
            if not isinstance(exponent, Form):
                others = reduce(sg.times, each[:position] + each[position + 1 :], sg.of_number(form.coefficient))
                fits = [s for s in (NEGATIVE, NOUGHT, POSITIVE) if sg.times(sg.raised(s, exponent), others) & allowed]
                learnt.append((base.whole or base.form, sum(fits)))
        return learnt

    def _note(self, form: Form, signs: int) -> None:
        """Keep the form's signs, and bound each of its monomials by the others."""
        if not form.powers:
            self.is_empty |= not signs & sg.of_number(form.coefficient)
            return
        form, signs = form.monomial, sg.times(sg.of_number(form.coefficient), signs)
        self.known[form] = signs = signs & self.known.get(form, ANY)
        self.is_empty |= not signs
        if signs in (ANY, NONZERO, 0):
            return
        try:
            parts = dict(expand(form))
        except TooLarge:
            return
        if signs in (POSITIVE, NEGATIVE) and self.is_whole(make(1, form.powers)):
            # A positive integer is at least 1.
            accumulate(parts, {UNITY: 1}, -1 if signs == POSITIVE else 1)
            signs |= NOUGHT
        if len(parts) > 1:
            self.facts[form] = (parts, signs)
        total = Interval(MINUS_INFINITY if signs & NEGATIVE else arb(0), INFINITY if signs & POSITIVE else arb(0))
        if len(parts) > MOST_BOUNDED_PARTS:
            return
        for monomial, coefficient in parts.items():
            if monomial.powers:
                rest = self._span({m: c for m, c in parts.items() if m is not monomial})
                self._narrow(monomial.term, (total - rest) / Interval.of(coefficient))

    def _bound_sides(self, relation: Relation) -> None:
        if relation.op != "!=":
            small, large = relation.sides if relation.op in ("<", "<=") else relation.sides[::-1]
            lo, hi = self.enclose(small), self.enclose(large)
            self._narrow(small, hi if relation.op == "==" else Interval(MINUS_INFINITY, hi.hi))
            self._narrow(large, lo if relation.op == "==" else Interval(lo.lo, INFINITY))

    def _narrow(self, term: Term, span: Interval) -> None:
        """Keep that the term is defined and lies in the span, wherever the hypotheses hold."""
        if term.variables:
            old = self.enclose(term)
            lo, hi = max(old.lo, span.lo), min(old.hi, span.hi)
            if term.op == "var" and term.name in self.integers:
                lo, hi = lo.ceil().lower() if lo.is_finite() else lo, hi.floor().upper() if hi.is_finite() else hi
            if lo > hi:
                self.is_empty = True
            elif lo > old.lo or hi < old.hi:
                self.ranges[term] = Interval(lo, hi)
                self.enclose = Enclosure({}, self._sharpen)
