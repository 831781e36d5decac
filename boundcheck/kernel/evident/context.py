"""What is evident from some hypotheses: signs, ranges, normal forms and definedness, by fixed and bounded steps.

Every answer about a term holds at each point where the hypotheses are true and the term is defined. Answers depend on
the hypotheses alone, never on what was asked before, so a proof replays as it was found.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache, reduce

from flint import arb

from ...terms import BINDERS, OO, Relation, Term, fresh_name, var, variables_of
from ..records import signs as sg
from ..records.atoms import ATOMS
from ..records.interval import BITS, INFINITY, MINUS_INFINITY, NIL, WHOLE, Interval, precision
from ..records.signs import ALLOWED, ANY, NEGATIVE, NONNEGATIVE, NONZERO, NOUGHT, POSITIVE, decided, within
from .definedness import Obstacle, find_obstacle
from .enclosure import Enclosure
from .forms import UNITY, Base, Form, Polynomial, Rational, TooLarge, accumulate, expand, make
from .infinite_sums import enclose_series
from .normal import logarithm, normal, summands

PASSES, CHAINED_FACTS = 4, 2
HIGHER_BITS = (512, 2048, 8192)


@lru_cache(maxsize=2000)
def context_of(hypotheses: tuple[Relation, ...] = (), integers: frozenset[str] = frozenset()) -> Context:
    return Context(hypotheses, integers)


def _quotient(a: Rational, b: Rational) -> Rational:
    return a * b if b in (1, -1) else Fraction(a, b)


def _needed_by(term: Term) -> Sequence[Relation]:
    """Conditions that hold wherever the term's outermost function is defined."""
    atom = ATOMS.get(term.op)
    cases = atom.domain(*term.args) if atom and atom.domain and atom.domain_is_exact else []
    return cases[0] if len(cases) == 1 else []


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
        relations = sorted(dict.fromkeys([*hypotheses, *implied]), key=lambda relation: relation.gap.size)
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
        plain = tuple(r for r in self.hypotheses if not any(part.op in BINDERS for part in r.gap.subterms()))
        return context_of(plain + ends, self.integers | {index})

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
            term = base.term
            if isinstance(exponent, Form):
                counts = self.is_whole(exponent) and within(self.form_signs(exponent), NONNEGATIVE)
            else:
                counts = exponent.denominator == 1 and exponent > 0
            if base.kind == "atom" and term.op in ("min", "max"):
                counts = counts and all(self.is_whole(self.form(argument)) for argument in term.args)
            elif base.kind == "atom":
                counts = counts and (term.name in self.integers if term.op == "var" else term.op in ("floor", "ceil"))
            else:
                inside = [base.whole] if base.whole else [base.inner.form] if base.inner else list(base.parts)
                counts = counts and bool(inside) and all(map(self.is_whole, inside))
            if not counts:
                return False
        return True

    def integers_near(self, term: Term) -> range:
        """A few candidates for the term's floor and ceiling; none if it ranges widely."""
        for bits in (BITS, *HIGHER_BITS) if not term.variables else (BITS,):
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
        if op in BINDERS:
            return self._fold_signs(term)
        if not args:
            return ANY
        atom = ATOMS[op]
        if atom.positive and all(map(self.shows, atom.positive(*args))):
            return POSITIVE
        return self.signs(atom.sign(*args)) if atom.sign else ANY

    def _fold_signs(self, term: Term) -> int:
        body, index, first, last = term.args
        name = fresh_name("i_", self.variables | term.variables)
        inside = self.over(name, first, last).signs(body.subs({index.name: var(name)}))
        if term.op == "prod":
            return ANY if inside & NEGATIVE or last is OO else inside | POSITIVE
        some = sg.plus(inside, inside)
        return some if last is OO or self.shows(first <= last) else some | NOUGHT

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
            if a.op == b.op and len(a.args) == len(b.args) == 1 and a.op != "exp" and ATOMS[a.op].monotone:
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
            for position, (fact, signs) in enumerate(facts if depth else ()):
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
            total = total + span if c == 1 else total - span if c == -1 else total + Interval.of(c) * span
        return total

    def _precise_signs(self, base: Base) -> int:
        """A constant's sign, at rising precision."""
        found = ANY
        costly = any(part.op in (*BINDERS, "zeta") for part in base.term.subterms())
        for bits in () if base.term.variables else HIGHER_BITS[: 1 if costly else None]:
            with precision(bits):
                found &= self.enclose_constant(base.term).signs
            if decided(found):
                break
        return found

    def enclose_constant(self, term: Term) -> Interval:
        return Enclosure({}, self._sharpen)(term)

    def _sharpen(self, term: Term, span: Interval) -> Interval:
        if term.op == "sum" and term.args[3] is OO and not term.variables:
            span = span.meet(enclose_series(context_of(), term) or WHOLE)
        return span.meet(self.ranges[term]) if term in self.ranges else span

    def _learn(self, relations: list[Relation]) -> None:
        """One pass: read each relation in the light of the last pass, then start afresh with what was learnt."""
        lessons = [lesson for relation in relations for lesson in self._lessons(relation)]
        lessons += [(self.form(var(name)), self.signs(var(name))) for name in sorted(self.variables)]
        for form, signs in lessons:
            self._note(form, signs)
        for relation in relations:
            self._bound_sides(relation)
        self._forget()

    def _lessons(self, relation: Relation) -> list[tuple[Form, int]]:
        """The signs of the gap; and for each of its factors, those that fit with what the other factors may be."""
        form, allowed = self.form(relation.gap), ALLOWED[relation.op]
        self.is_empty |= not allowed & self.signs(relation.gap)
        lessons = [(form, allowed)]
        each = self._power_signs(form, self.base_signs)
        for position, (base, exponent) in enumerate(form.powers.items()):
            if not isinstance(exponent, Form):
                others = reduce(sg.times, each[:position] + each[position + 1 :], sg.of_number(form.coefficient))
                fits = [s for s in (NEGATIVE, NOUGHT, POSITIVE) if sg.times(sg.raised(s, exponent), others) & allowed]
                lessons.append((base.whole or base.form, sum(fits)))
        return lessons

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
        for monomial, coefficient in parts.items() if len(parts) <= 8 else ():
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
