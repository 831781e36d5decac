"""What is known about the quantities of a rate, as comparisons between products, and which cases would tell more."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...kernel.evident.forms import Exponent
from ...kernel.evident.normal import summands
from ...kernel.goal import Goal
from ...kernel.records.atoms import absolute, log
from ...numerics.effort import spend
from ...terms import ONE, Relation, Term
from ..proving.gaps import total
from ..tactics.scalar.tidying import range_bounds
from .exponents import Domination, ExponentProgramme, Weighting
from .monomials import SUMS, Needs, Product, Reader
from .proof_store import ProofStore, Uses

MOST_QUANTITIES = 40


@dataclass
class Cases:
    """A relation to split on. In each of its cases, one of the products in `bounded` is bounded."""

    on: Relation
    bounded: list[Product]


class Comparisons(ExponentProgramme):
    """`study` notes what is plain about each quantity. `derive` adds what takes a linear programme to see."""

    def __init__(self, domain: Goal, reader: Reader, store: ProofStore) -> None:
        super().__init__(domain, reader, store)
        self.quantities: dict[Term, None] = {}
        self.cases: list[Cases] = []
        #: Each sum with what it adds and what it takes away.
        self.sums: dict[Term, tuple[list[Term], list[Term]]] = {}
        self._stated: set[Relation] = set()

    def add(
        self, small: Term, large: Term, uses: Callable[[], Uses] = tuple, at: Callable[[Exponent], Domination] | None = None
    ) -> Domination | None:
        """Note small <= large, for sides that are not negative. `uses` gives what `ProofStore.combine` needs to prove it."""
        if (small <= large) in self._stated and not at:
            return None
        self._stated.add(small <= large)
        with self.noting_needs():
            if self.reader.sign(small) > 0 and self.reader.sign(large) > 0:
                comparison = self.comparison(small, large, uses)
                comparison.at = at
                if comparison.ratio.powers:
                    self.comparisons.append(comparison)
                    self.study(small, large)
                    return comparison
        return None

    def comparison(self, small: Term, large: Term, uses: Callable[[], Uses]) -> Domination:
        def prove() -> None:
            if steps := uses():
                self.store.combine(self.domain, small <= large, steps)
            self.store.require(self.domain, small <= large)

        return Domination(small, large, self.reader.size(small), self.reader.size(large), prove)

    def by_fact(self, name: str, *at: Term, factor: Term = ONE) -> Callable[[], Uses]:
        return lambda: [(factor, self.store.fact(self.domain, name, *at))]

    @contextlib.contextmanager
    def noting_needs(self) -> Iterator[None]:
        try:
            yield
        except Needs as needs:
            self.cases.append(Cases(needs.relation, []))

    def study_hypotheses(self) -> None:
        context = self.domain.context
        for relation in self.domain.hypotheses:
            for stated in (relation, relation.mirrored()):
                if stated.op in ("<", "<=", "==") and not self.reader.is_constant(stated.gap):
                    if context.shows(stated.left >= 0):
                        self.add(stated.left, stated.right)
                    elif context.shows(stated.right <= 0):
                        self.add(-stated.right, -stated.left)

    def study(self, *terms: Term) -> None:
        for quantity in [quantity for term in terms for quantity in self.reader.size(term).powers]:
            if quantity not in self.quantities and len(self.quantities) < MOST_QUANTITIES:
                spend(0.5)
                self.quantities[quantity] = None
                self._study_range(quantity)
                with self.noting_needs():
                    self.study_quantity(quantity)

    def study_quantity(self, quantity: Term) -> None:
        op, args = quantity.op, quantity.args
        if op in SUMS:
            self.study_sum(quantity, quantity)
        elif op in ("min", "max"):
            for argument in args:
                self.add(*((quantity, argument) if op == "min" else (argument, quantity)))
            self.study(*args)
            each = [self.reader.size(quantity) / self.reader.size(argument) for argument in args]
            self.cases.append(Cases(args[0] <= args[1], [ratio ** (1 if op == "max" else -1) for ratio in each]))
        elif op == "floor":
            self.add(quantity, args[0], self.by_fact("floor.below", *args))
            self.add(args[0], quantity + 1, self.by_fact("floor.near", *args))
        elif op == "ceil":
            self.add(args[0], quantity, self.by_fact("ceil.above", *args))
            self.add(quantity, args[0] + 1, self.by_fact("ceil.near", *args))
        elif op == "abs" and args[0].op != "var":
            if args[0].op in SUMS:
                self.add(
                    quantity,
                    total(part if self.domain.context.shows(part >= 0) else absolute(part) for _, part in summands(args[0])),
                )
            self.cases.append(Cases(args[0] >= 0, [Product()]))

    def _study_range(self, quantity: Term) -> None:
        for bound in range_bounds(self.domain, quantity, quantity):
            if bound.right.value > 0:
                self.add(*(bound.sides if bound.op[0] == "<" else bound.sides[::-1]))
        if quantity.op != "var" and self.domain.integers and self.domain.context.shows(quantity >= 1):
            self.add(ONE, quantity)

    def study_sum(self, quantity: Term, written: Term) -> None:
        """`written` is the quantity as a sum."""
        added, taken = self.sums[quantity] = self.reader.signed_parts(written)
        self.study(*added, *taken)
        if not taken:
            for part in added:
                self.add(part, quantity, lambda part=part: _signs_of(_without(added, part)))  # type: ignore[misc]
        elif added:
            self.add(quantity, total(added), lambda: _signs_of(taken))
            self.add(total(taken), total(added), lambda: _signs_of([quantity]))
            if quantity is written:
                self._study_difference(quantity, total(added), total(taken))

    def _study_difference(self, difference: Term, large: Term, small: Term) -> None:
        """Powers that are close differ as their logarithms do, and the logarithm of a power is simpler than the power."""
        ratio = self.reader.size(large) / self.reader.size(small)
        plain = all(exponent in (1, -1) and quantity.op != "exp" for quantity, exponent in ratio.powers.items())
        if not plain and self.reader.is_positive(small) and self.reader.is_positive(large):
            apart = log(large / small)
            self.add(small * apart, difference, self.by_fact("log.tangent", large / small, factor=small))
            self.add(difference, large * apart, self.by_fact("log.tangent", small / large, factor=large))

    def within_constant(self, small: Term, large: Term) -> Weighting | None:
        """A solution whose constant really is one."""
        solution = self.solve(small, large)
        return solution if solution and self.reader.is_constant(solution.constant) else None

    def derive_for_sum(self, quantity: Term) -> None:
        added, taken = self.sums[quantity]
        if not taken:
            self._find_dominant(quantity, added)
        elif added:
            self._rule_out_cancelling(quantity, total(added), taken)

    def _find_dominant(self, quantity: Term, parts: list[Term]) -> None:
        """A sum is at most a multiple of a summand that dominates the others. If none does, two rivals are worth a split."""
        rivals = list(parts)
        for small, large in itertools.permutations(parts, 2):
            if small in rivals and large in rivals and small is not large and self.within_constant(small, large):
                rivals.remove(small)
        found = [self.within_constant(part, rivals[0]) for part in parts] if len(rivals) == 1 else []
        if found and all(found):
            solutions = [solution for solution in found if solution]
            constant = self.reader.tidy(total(solution.constant for solution in solutions))
            self.add(quantity, constant * rivals[0], lambda: [(ONE, self.prove(solution)) for solution in solutions])
        elif len(rivals) > 1:
            self.cases.append(Cases(rivals[0] <= rivals[1], [self.reader.size(quantity) / self.reader.size(r) for r in rivals]))

    def _rule_out_cancelling(self, quantity: Term, added: Term, taken: list[Term]) -> None:
        """A difference is a fixed share of what it adds, if what it takes away is a smaller share."""
        context = self.domain.context
        for parts in ([total(taken)], taken):
            solutions = [solution for part in parts if (solution := self.within_constant(part, added))]
            share = self.reader.tidy(1 - total(solution.constant for solution in solutions))
            if len(solutions) == len(parts) and context.shows(share > 0):
                self.add(share * added, quantity, lambda: [(ONE, self.prove(solution)) for solution in solutions])  # noqa: B023
                return
        size = self.reader.size(added)
        self.cases.append(
            Cases(2 * total(taken) <= added, [size / self.reader.size(quantity), size / self.reader.size(total(taken))])
        )

    def next_cases(self) -> Relation | None:
        """After a failure, the split that looks most useful: best, one that rules out the direction in which the target grew."""
        context = self.domain.context
        open_cases = [
            c for c in self.cases if not (context.shows(c.on) or context.shows(c.on.negated()) or self._was_split(c.on))
        ]
        telling = [cases for cases in open_cases if all(self.growth(product) > 0 for product in cases.bounded)]
        return next((cases.on for cases in telling or open_cases), None)

    def _was_split(self, relation: Relation) -> bool:
        return relation in self.domain.premises or relation.negated() in self.domain.premises


def _without(parts: list[Term], part: Term) -> list[Term]:
    return parts[: parts.index(part)] + parts[parts.index(part) + 1 :]


def _signs_of(parts: list[Term]) -> Uses:
    return [(ONE, part >= 0) for part in parts]
