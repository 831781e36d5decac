"""Logarithms and exponentials among the quantities of a rate. Both are a pair: a term u >= 1, and log(u) one scale below it."""

from __future__ import annotations

import itertools
from dataclasses import replace
from fractions import Fraction
from functools import partial

from ...kernel.evident.forms import Exponent, as_form
from ...kernel.goal import Goal
from ...kernel.records.atoms import absolute, exp, log
from ...terms import ONE, ZERO, Relation, Term
from ..proving.gaps import total
from .comparisons import Cases, Comparisons
from .constants import rounded_up
from .exponents import Domination, Weighting
from .monomials import Needs, Product, Reader, raised
from .proof_store import ProofStore, Uses

MOST_PAIRS, STEEPEST = 8, 50


class Scales(Comparisons):
    """Comparisons, with those that lead from one scale to the next."""

    def __init__(self, domain: Goal, reader: Reader, store: ProofStore) -> None:
        super().__init__(domain, reader, store)
        #: Each logarithm, with the term of which it is the logarithm.
        self.logs: dict[Term, Term] = {}
        #: For a logarithm that stays away from 0, a constant below it.
        self.least: dict[Term, Weighting] = {}

    def study_quantity(self, quantity: Term) -> None:
        if quantity.op == "exp":
            self._study_pair(quantity.args[0], quantity)
            self._study_rounded(quantity, quantity.args[0])
        elif quantity.op == "log" and quantity.args[0].op != "binomial":  # Its factorials cancel; estimates serve better.
            self._study_pair(quantity, quantity.args[0])
            self._study_logarithm(quantity, quantity.args[0])
        else:
            super().study_quantity(quantity)

    def _study_rounded(self, high: Term, low: Term) -> None:
        """Rounding an exponent costs a constant factor."""
        if low.op not in ("floor", "ceil"):
            return
        x = low.args[0]
        steps = {"ceil.above": (x, low), "ceil.near": (low, x + 1), "floor.below": (low, x), "floor.near": (x, low + 1)}

        def uses(name: str) -> Uses:
            self.store.combine(self.domain, steps[name][0] <= steps[name][1], self.by_fact(name, x)())
            return self.by_fact("exp.keeps", *steps[name])()

        for name in steps:
            if name.startswith(low.op):
                self.add(exp(steps[name][0]), exp(steps[name][1]), partial(uses, name))

    def _study_pair(self, low: Term, high: Term) -> None:
        if low in self.logs:
            return
        self.logs[low] = high

        def tangent(c: Exponent) -> Domination:
            power, share = raised(high, c), self.reader.tidy(1 / as_form(c).term)
            member = self.comparison(low, power if c == 1 else share * power, self.by_fact("log.tangent", power, factor=share))
            # 1/c counts as a constant even if it holds a variable, so that all members have the same quantities.
            return replace(member, above=Product(share) * self.reader.size(high) ** c)

        self.add(low, high, at=tangent)
        self.add(ONE, high)

    def _study_logarithm(self, low: Term, high: Term) -> None:
        context, inside = self.domain.context, self.reader.size(high)
        if not context.enclose(low).lo > 0:
            self.add(low, high - 1, self.by_fact("log.tangent", high))
            self.add(high - 1, high * low, self.by_fact("log.tangent", 1 / high, factor=high))
        parts = [log(raised(quantity, exponent)) for quantity, exponent in inside.powers.items()]
        parts += [log(inside.constant)] * (inside.constant is not ONE)
        if len(parts) > 1 and all(map(self.reader.is_positive, inside.powers)):
            try:
                self.study_sum(low, total(parts))
            except Needs as needs:
                self.cases.append(Cases(needs.relation, [Product()]))

    def derive(self, target: Product) -> None:
        """Inner quantities come first, since what is found about them serves the outer ones."""
        if any(high.op == "exp" for high in self.logs.values()):
            for quantity in target.powers:
                if quantity.op != "exp" and self.domain.context.shows(quantity >= 1):
                    self.study(log(quantity))
        for quantity in sorted(self.sums, key=lambda quantity: quantity.size):
            self.derive_for_sum(quantity)
        pairs = sorted(self.logs.items(), key=lambda pair: pair[0].size)[:MOST_PAIRS]
        for low, high in pairs:
            self._keep_from_zero(low, high)
            self._exponentiate(low, high, ONE, exp(1))
        for (low, high), (other_low, other_high) in itertools.permutations(pairs, 2):
            self._take_logarithms(low, high, other_low, other_high)
            if "exp" in (high.op, other_high.op):
                self._exponentiate(low, high, other_low, other_high)
                self._suggest_race(target, low, high, other_low, other_high)
        for quantity in sorted(self.sums, key=lambda quantity: quantity.size) if pairs else ():
            self.derive_for_sum(quantity)

    def _keep_from_zero(self, low: Term, high: Term) -> None:
        found = self.within_constant(ONE, high)
        if found and self.domain.context.shows(found.constant < 1):
            least = self.reader.tidy(1 / found.constant)

            def uses() -> Uses:
                self.store.combine(self.domain, least <= high, [(least, self.prove(found))])
                return [(ONE, self.store.fact(self.domain, "log.keeps", least, high))]

            self.add(log(least), low, uses)
        if away := self.within_constant(ONE, low):
            self.least[low] = away
        else:
            self.cases.append(
                Cases(low <= 1 if high.op == "exp" else high <= 2, [self.reader.size(high), self.reader.size(low) ** -1])
            )

    def _take_logarithms(self, low: Term, high: Term, other_low: Term, other_high: Term) -> None:
        """u <= K*v^C gives log(u) <= log(K) + C*log(v), and log(K) is absorbed if log(v) stays away from 0."""
        away = self.least.get(other_low)
        power = self.least_power(high, other_high, 1 / away.constant if away else ZERO)
        found = None if power is None else self.within_constant(high, raised(other_high, power))
        if found is None or power is None or not self.reader.is_constant(as_form(power).term):
            return
        context, factor, excess = self.domain.context, as_form(power).term, None
        if not context.shows(found.constant <= 1):
            if away is None:
                return
            excess = log(found.constant) if context.shows(found.constant >= 1) else absolute(log(found.constant))
            factor = factor + excess * away.constant

        def uses() -> Uses:
            taken = self.store.fact(self.domain, "log.keeps", *self.prove(found).sides)
            absorbed = [(excess, self.prove(away))] if excess and away else []
            return [(ONE, taken), *absorbed, (self.reader.tidy(simple - factor), other_low >= 0)]

        # An irrational factor would soon stand in an exponent.
        simple = (context.form(factor).powers and rounded_up(context, factor)) or self.reader.tidy(factor)
        self.add(low, other_low if simple is ONE else simple * other_low, uses)

    def _exponentiate(self, low: Term, high: Term, other_low: Term, other_high: Term) -> None:
        """log(u) <= K*log(v) gives u <= v^K."""
        if found := self.within_constant(low, other_low):
            self.add(high, other_high**found.constant, partial(self._exponentiated, found))

    def _exponentiated(self, found: Weighting) -> Uses:
        return [(ONE, self.store.fact(self.domain, "exp.keeps", *self.prove(found).sides))]

    def next_cases(self) -> Relation | None:
        """If log(u) outgrows log(v), then u outgrows every power of v. A split rules out a direction that denies it."""
        for (low, high), (other_low, other_high) in itertools.permutations(self.logs.items(), 2):
            rates = [self.growth(self.reader.size(term)) for term in (low, other_low, high, other_high)]
            if rates[0] > rates[1] and 0 <= rates[2] < STEEPEST * rates[3]:
                power = int(rates[2] / rates[3]) + 1
                both_logs = "exp" not in (high.op, other_high.op)
                self.cases.append(Cases(high <= raised(other_high, power) if both_logs else low <= power * other_low, []))
        return super().next_cases()

    def _suggest_race(self, target: Product, low: Term, high: Term, other_low: Term, other_high: Term) -> None:
        """For u^a/v^b: either a*log(u) is well below b*log(v), or log(v) <~ log(u), which may leave little room."""
        above, below = (target.powers.get(quantity, 0) for quantity in (high, other_high))
        if self.number(above) > 0 > self.number(below):
            share = self.reader.tidy(as_form(below).term / as_form(above).term * Fraction(-1, 2))
            self.cases.append(Cases(low <= share * other_low, []))
