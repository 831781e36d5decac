"""An integrand on its range: what it seems to do there, and where it changes its formula. This only proposes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce

from ....kernel.evident.forms import expand
from ....kernel.goal import Goal
from ....kernel.records.signs import POSITIVE
from ....kernel.rules.integration import INFINITE, between, new_variable
from ....numerics.effort import remembered, spend
from ....terms import ZERO, Declined, Relation, Term, apply, relations_of
from ...proving.plan import Node
from ...proving.samples import Samples, samples_of
from ..branching import BRANCHING, as_branches
from ..driver import is_provable, shows
from ..summing.sum_steps import SIDE_ALLOWANCE
from ..summing.views import inverted


def has_integral(relation: Relation) -> bool:
    return any(part.op == "integral" for side in relation.sides if not side.is_scalar for part in side.subterms(bound=True))


def without_integrals(goal: Goal) -> Goal:
    return goal.keeping(*([r for r in listed if not has_integral(r)] for listed in (goal.hypotheses, goal.known)))


def sampled(goal: Goal, relation: Relation) -> Samples:
    """Points at which the relation can be tried. The conditions that hold an integral are ignored."""
    return samples_of(without_integrals(goal).asking(relation))


def seems(goal: Goal, relation: Relation) -> bool:
    return sampled(goal, relation).supports(relation)


def in_the_case(node: Node, condition: Relation) -> Node:
    """Go on with a defined condition: proved if that is easy, and otherwise as the first of two cases."""
    goal = node.goal
    if shows(goal, condition):
        return node
    if seems(goal, condition) and is_provable(goal.asking(condition), SIDE_ALLOWANCE):
        return node.then("cut", lemma=condition)
    usual, other = node.apply("split", on=condition)
    if condition.op == "!=" or shows(goal, condition.gap >= 0):
        # In the other case the sides are equal, which may fix a variable.
        for name in (part for part in condition.gap.subterms() if part.op == "var"):
            value = inverted(condition.gap, name, ZERO)
            if value is not None and goal.obstacle(value) is None and seems(other.goal, name.eq(value)):
                other.apply("substitute", old=name, new=goal.context.form(value).term)
                break
    return usual


class Kink(Declined):
    """The integrand changes its formula at a point, which may lie inside the range."""

    def __init__(self, at: Term) -> None:
        self.at = at


class Integrand:
    """The term of an upward integral at a new variable `x`, and the goal `inside` that has x in the open range."""

    def __init__(self, goal: Goal, integral: Term) -> None:
        self.goal, self.integral = without_integrals(goal), integral
        self.x = new_variable(goal, integral)
        self.term = integral.at(self.x)
        self.inside = self.goal.given(*between(integral, self.x))
        self.finite_ends = [end for end in integral.ends if end not in INFINITE]

    def moves(self, term: Term) -> bool:
        return self.x.name in term.variables

    def at(self, term: Term, point: Term) -> Term:
        return term.replace({self.x: point})

    def tidy(self, term: Term) -> Term:
        return self.inside.context.form(term).term

    def seems(self, relation: Relation) -> bool:
        return seems(self.inside, relation)

    def integrated(self, term: Term) -> Term:
        """The integral of another term over this range."""
        index = self.x if self.integral.index.name in term.variables else self.integral.index
        return self.integral.rebound(term.replace({self.x: index}), index)

    def smooth(self) -> tuple[Term, list[Relation]]:
        """One formula for the whole range, and the tests that decide for it. Raises Kink if there seems to be none."""
        tests: list[Relation] = []
        return self._opened(self.term, tests), tests

    def _opened(self, term: Term, tests: list[Relation]) -> Term:
        if not self.moves(term) or not term.args or term.is_binder:
            return term
        if term.op in BRANCHING:
            met, test, otherwise = as_branches(term)
            sides = (relations_of(side) or () for side in (test.args if test.op == "or" else (test,)))
            is_met = any(all(self._holds(link, tests) for link in links) for links in sides)
            return self._opened(met if is_met else otherwise, tests)
        parts = [self._opened(part, tests) for part in term.args]
        if term.op == "abs":
            return parts[0] if self._holds(parts[0] >= 0, tests) else -parts[0]
        if term.op in ("min", "max"):
            return reduce(lambda a, b: a if self._holds(a <= b if term.op == "min" else a >= b, tests) else b, parts)
        return apply(term.op, *parts)

    def _holds(self, test: Relation, tests: list[Relation]) -> bool:
        test = Relation(self._opened(test.left, tests), test.op, self._opened(test.right, tests))
        roots = list(self._roots(test.gap))
        if kink := next(filter(self._may_be_inside, roots), None):
            raise Kink(kink)
        for outcome, shown in ((True, test), (False, test.negated())):
            if self.seems(shown):
                tests.append(shown)
                return outcome
        raise Kink(roots[0]) if roots else Declined(f"where {test} holds is not known")

    def _roots(self, gap: Term) -> Iterator[Term]:
        form = self.inside.context.form(gap)
        guesses = [gap, *(base.term for base in form.powers)]
        with suppress(Declined):
            # Two monomials are equal where their ratio is 1.
            parts = [monomial.scaled(c).term for monomial, c in expand(form).items()]
            guesses += [self.tidy(parts[0] / parts[1]) + 1] if len(parts) == 2 else []
        for guess in filter(self.moves, guesses):
            if (root := inverted(guess, self.x, ZERO)) is not None:
                root = root if self.goal.obstacle(root) else self.goal.context.form(root).term
                is_even = any(part.op == "pow" and self.moves(part.args[0]) for part in guess.subterms())
                for each in (root, -root) if is_even else (root,):
                    if sampled(self.goal, each >= 0).allows(self.at(gap, each).eq(0)):
                        yield each

    def _may_be_inside(self, point: Term) -> bool:
        bounds = between(self.integral, point)
        samples = sampled(self.goal, sum((bound.gap for bound in bounds), point) >= 0)
        signs = zip(*(samples.each_sign(bound.gap) for bound in bounds), strict=True)
        return not bounds or any(all(sign == POSITIVE for sign in row) for row in signs)


@remembered
def integrand_of(goal: Goal, integral: Term) -> Integrand:
    spend(1)
    return Integrand(goal, integral)
