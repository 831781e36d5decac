"""Finding a constant K together with a proof of f <= K*g: by summands, by exponents, by cases, and last by the general prover."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from typing import cast

from ...kernel.evident.normal import summands
from ...kernel.goal import Goal
from ...numerics.effort import share_of_steps, spend
from ...terms import ONE, ZERO, CertificateError, Relation, Term, apply
from ..proving.gaps import total
from ..proving.plan import DEAD_ENDS, Node, domain_cases, is_evident
from ..proving.samples import samples_of
from ..standard_bounds import bounds_on
from ..tactics.scalar.tidying import equalities
from ..telling.explaining import explain
from .constants import rounded_up
from .exponents import Unproved
from .found import Majorant, Strength, stated, told, under
from .logarithms import Scales
from .monomials import SUMS, Needs, Reader
from .proof_store import ProofStore
from .rate_sums import by_partial_sums, by_terms
from .rough_values import guessed_constants
from .special_orders import add_estimates, add_guesses

MOST_RETRIES, GLANCE = 4, 0.3


class Dominance:
    """The constant may depend on the variables in `fixed`."""

    def __init__(self, store: ProofStore, fixed: frozenset[str], strength: Strength) -> None:
        self.store, self.fixed, self.strength = store, fixed, strength
        self.failed: set[Goal] = set()
        #: The last part that could not be bounded, of those that were not taken apart any further.
        self.stuck = ""
        #: There, rates r such that the ratio may grow along x = t^r.
        self.direction: dict[str, Fraction] = {}
        self.glanced = False

    def bound(self, domain: Goal, small: Term, large: Term, depth: int = 0) -> Majorant | None:
        """A success is kept for the whole search, so that each round goes on where the last one stopped."""
        goal = domain.asking(small <= large)
        kept, key = self.store.engine.memory, (Majorant, goal, self.fixed)
        if key not in kept and goal not in self.failed:
            spend(1)
            self.store.allowance, result = self.strength.aside, None
            for method in (self._pinned, self._glance, self._structured, self._guessed):
                try:
                    result = result or method(goal, small, large, depth)
                except DEAD_ENDS:
                    continue
            if result:
                kept[key] = result
            else:
                self.failed.add(goal)
        return cast("Majorant | None", kept.get(key))

    def _pinned(self, domain: Goal, small: Term, large: Term, depth: int) -> Majorant | None:
        """A variable that the hypotheses fix gives way to its value."""
        for move in equalities(domain):
            move.build(plan := Node(domain))
            rest = plan.children[-1].goal
            if (
                plan.rule == "substitute"
                and not self.reader(domain).is_constant(plan.arguments["old"])
                and (found := self.bound(rest, *rest.conclusion.sides, depth))
            ):
                self.store.enter(domain.asking(small <= found.constant * large), move.build)
                return Majorant(found.constant, (plan.note, *found.lines))
        return None

    def _glance(self, domain: Goal, small: Term, large: Term, depth: int) -> Majorant | None:
        """Taking a claim apart can use up every step, so the general prover has a short turn at the whole of it first."""
        if not self.strength.guessing or self.glanced:
            return None
        self.glanced = True
        with share_of_steps(GLANCE):
            return self._guessed(domain, small, large, depth)
        return None

    def reader(self, domain: Goal, free_exponents: bool = False) -> Reader:
        return Reader(domain.context, self.fixed, free_exponents)

    def _structured(self, domain: Goal, small: Term, large: Term, depth: int) -> Majorant | None:
        context, reader = domain.context, self.reader(domain)
        if found := by_partial_sums(self, domain, small, large, depth):
            return found
        try:
            if obstacle := context.obstacle(large - small):
                conditions = (c for case in domain_cases(obstacle.part)[:1] for c in case if not is_evident(domain, c))
                condition = next(conditions, None)
                if condition is not None and condition.right is ZERO:
                    reader.sign(condition.left)  # This asks for the sign of a factor, if that is what is missing.
                return self._settle(domain, small, large, depth, condition)
            if context.shows(small <= large):
                return self._entered(domain, small, large, ONE, [])
            if reader.sign(large) <= 0:
                return None
            if context.shows(small <= 0):
                return self._entered(domain, small, large, ONE, [(ONE, small <= 0), (ONE, large >= 0)])
            if parts := self._summands(domain, small):
                found = self._by_summands(domain, small, parts, large, depth)
                if found or all(context.shows(part >= 0) for part in parts):
                    return found
            reader.sign(small)
            return by_terms(self, domain, small, large, depth) or self._by_exponents(domain, small, large, depth)
        except Needs as needs:
            return self._settle(domain, small, large, depth, needs.relation)

    def _entered(self, domain: Goal, small: Term, large: Term, constant: Term, uses: list[tuple[Term, Relation]]) -> Majorant:
        self.store.combine(domain, small <= constant * large, uses) if uses else self.store.require(
            domain, small <= constant * large
        )
        return Majorant(constant)

    def widen(self, domain: Goal, small: Term, large: Term, constant: Term, wider: Term) -> None:
        if wider is not constant:
            extra = domain.context.form(wider - constant).term
            self._entered(domain, small, large, wider, [(ONE, small <= constant * large), (extra, large >= 0)])

    def common(self, domain: Goal, constants: Iterable[Term]) -> Term:
        """A constant that is evidently no smaller than any of these."""
        distinct = list(dict.fromkeys(constants))
        largest = (a for a in distinct if all(domain.context.shows(b <= a) for b in distinct))
        return next(largest, None) or domain.context.form(total(distinct)).term

    def _summands(self, domain: Goal, term: Term) -> list[Term]:
        """Of a sum, or of a product with a factor that is a sum of positive terms."""
        if term.op in SUMS:
            return [part if sign > 0 else -part for sign, part in summands(term)]
        for position in (0, 1) if term.op == "mul" else (0,) if term.op == "div" else ():
            parts = self._summands(domain, term.args[position])
            if parts and all(domain.context.shows(part >= 0) for part in parts):
                return [apply(term.op, *term.args[:position], part, *term.args[position + 1 :]) for part in parts]
        return []

    def _by_summands(self, domain: Goal, small: Term, parts: list[Term], large: Term, depth: int) -> Majorant | None:
        dropped = [part for part in parts if domain.context.shows(part <= 0)]
        bounds = []
        for part in parts:
            if part not in dropped:
                if not (found := self.bound(domain, part, large, depth)):
                    return None
                bounds.append((part, found))
        constant = domain.context.form(total(found.constant for _, found in bounds)).term
        uses = [(ONE, part <= found.constant * large) for part, found in bounds] + [(ONE, part <= 0) for part in dropped]
        self._entered(domain, small, large, constant, uses)
        lines = [line for part, found in bounds for line in under(f"{stated(part, found.constant, large)}", found.lines)]
        return Majorant(constant, ("Bound each summand that is positive." if dropped else "Bound each summand.", *lines))

    def _by_exponents(self, domain: Goal, small: Term, large: Term, depth: int) -> Majorant | None:
        parts = [part for term in (small, large, *(r.gap for r in domain.premises)) for part in term.subterms()]
        moving = any(p.op == "pow" and all(argument.variables - self.fixed for argument in p.args) for p in parts)
        splits = []
        for free_exponents in (True, False) if moving else (False,):
            scales = Scales(domain, self.reader(domain, free_exponents), self.store)
            target = scales.reader.size(small) / scales.reader.size(large)
            scales.study(small, large)
            scales.study_hypotheses()
            add_estimates(scales)
            for derived in (False, True):
                if derived and self.strength.guessing:
                    add_guesses(scales)
                if derived:
                    scales.derive(target)
                if found := self._solved(scales, small, large, depth):
                    return found
            splits.append(scales.next_cases())
        split = next((relation for relation in splits[::-1] if relation is not None), None)
        if split is None or depth >= self.strength.depth:
            self.stuck = str(domain.asking(Relation(small, "<~", large)))
            self.direction = {quantity.name: rate for quantity, rate in scales.direction.items() if quantity.op == "var" and rate}
            return None
        # A question of sign often has one answer; a rivalry between two terms seldom has.
        return (self._settle if split.op in (">", ">=") else self._by_cases)(domain, small, large, depth, split)

    def _solved(self, scales: Scales, small: Term, large: Term, depth: int) -> Majorant | None:
        domain = scales.domain
        for _ in range(MOST_RETRIES):
            solution = scales.solve(small, large, plain=True)
            if solution is None:
                return None
            try:
                scales.prove(solution)
            except Unproved as unproved:
                scales.withdraw(unproved.comparison)
                continue
            except CertificateError:
                return None
            found = self.simplified(domain, small, large, Majorant(solution.constant, told(solution)))
            if found.constant.variables <= self.fixed:
                return found
            # The exponents' variables are in the constant, which may still be bounded.
            if depth < self.strength.depth and (inner := self.bound(domain, found.constant, ONE, depth + 2)):
                uses = [(ONE, solution.relation), (large, found.constant <= inner.constant * ONE)]
                return self._entered(domain, small, large, inner.constant, uses)._replace(lines=found.lines)
            return None
        return None

    def simplified(self, domain: Goal, small: Term, large: Term, found: Majorant) -> Majorant:
        """With a simple number for the constant, if one is evidently no smaller."""
        constant = rounded_up(domain.context, found.constant) or found.constant
        self.widen(domain, small, large, found.constant, constant)
        return found._replace(constant=constant)

    def _settle(self, domain: Goal, small: Term, large: Term, depth: int, relation: Relation | None) -> Majorant | None:
        """Go on once a relation is decided: by a proof of it or of its opposite, or else in each case."""
        if relation is None or depth > 2 * self.strength.depth or {relation, relation.negated()} & set(domain.premises):
            return None
        opposite = Relation(relation.left, "<=", relation.right) if relation.op == ">=" else relation.negated()
        for lemma in (relation, opposite):
            if lemma not in domain.premises and samples_of(domain).allows(lemma) and self.follows(domain, lemma):
                found = self.bound(domain.knowing(lemma), small, large, depth + 1)
                return found and self._after(domain, small, large, found, lambda node: node.apply("cut", lemma=lemma))  # noqa: B023
        return self._by_cases(domain, small, large, depth, relation)

    def follows(self, domain: Goal, relation: Relation) -> bool:
        for instance in bounds_on(relation.left, "sign"):
            if instance.relation == relation:
                # In general no further condition distracts the prover.
                with suppress(CertificateError):
                    self.store.lemma(domain, instance.general, instance.at)
        return self.store.search(domain.asking(relation), max(self.strength.aside, self.strength.guessing))

    def _after(self, domain: Goal, small: Term, large: Term, found: Majorant, build: Callable[[Node], object]) -> Majorant:
        self.store.enter(domain.asking(small <= found.constant * large), build)
        return found

    def _by_cases(self, domain: Goal, small: Term, large: Term, depth: int, on: Relation) -> Majorant | None:
        halves = []
        for case in (on, on.negated()):
            half = domain.given(case)
            if not (found := self.bound(half, small, large, depth + 1)):
                return None
            halves.append((case, half, found))
        constant = self.common(domain, (found.constant for *_, found in halves))
        for _, half, found in halves:
            self.widen(half, small, large, found.constant, constant)
        lines = tuple(line for case, _, found in halves for line in under(f"If {case}", found.lines))
        return self._after(domain, small, large, Majorant(constant, lines), lambda node: node.apply("split", on=on))

    def _guessed(self, domain: Goal, small: Term, large: Term, depth: int) -> Majorant | None:
        """Where the domain seems empty or a side is 0, the prover is asked at any depth."""
        allowance = self.strength.guessing if depth <= self.strength.guessing_depth else 0
        if not samples_of(domain).points or domain.context.shows(large <= 0):
            constants, allowance = [ONE], max(allowance, self.strength.aside)
        else:
            constants = guessed_constants(domain, small, large) if allowance else []
        for constant in constants:
            goal = domain.asking(small <= constant * large)
            if self.store.search(goal, allowance):
                return Majorant(constant, explain(self.store.engine, [goal]))
        return None
