"""A proof by a chart: the gap as a polynomial on an orthant, whose sign difference substitution or squares give."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ...kernel.evident.quotients import Quotients, is_arithmetic, polynomial_term
from ...kernel.goal import Goal
from ...kernel.rules.orthant import Cone, cone_goal
from ...numerics.effort import remembered, spend
from ...terms import ONE, ZERO, CertificateError, Term, var
from ..proving.plan import Node, is_evident
from .cones import Subdivision, is_negative_at_a_corner
from .identities import Identity, identity
from .orthant_charts import Chart, charts, with_ratios
from .systems import System, product, system_of

#: For each level of effort: rounds of differences, and the level at which open cones are tried as identities, if any.
ATTEMPTS = (((1, None), (2, None)), ((3, None), (0, 1), (1, 1), (5, None)), ((0, 2), (1, 2), (2, 1)))
MOST_MONOMIALS, MOST_CONES = 1100, 20_000


class OrthantProof(NamedTuple):
    chart: Chart
    moves: str
    #: The level at which the cones that are left were proved.
    level: int


def is_rational(term: Term) -> bool:
    """Whether it is made of its variables by arithmetic alone."""
    return all(is_arithmetic(part) for part in term.subterms() if part.args and part.variables)


@remembered
def plausible_charts(goal: Goal) -> list[Chart]:
    """Those whose polynomial seems not to be negative on the whole orthant, which may be larger than the domain."""
    found = [chart for chart in charts(system_of(goal)) if len(chart.polynomial) <= MOST_MONOMIALS and _seems_signed(chart)]
    return [*found, *(other for chart in found[:1] for other in with_ratios(chart))]


def _seems_signed(chart: Chart) -> bool:
    rng, count = random.Random(0), len(chart.coordinates)
    spend(1 + len(chart.polynomial) / 30)
    points = ([rng.randint(1, 10 ** rng.randint(1, 3)) for _ in range(count)] for _ in range(40))
    return not is_negative_at_a_corner((chart.polynomial, chart.signs)) and all(chart.polynomial(*p) >= 0 for p in points)


@remembered
def orthant_proof(goal: Goal, level: int) -> OrthantProof | None:
    is_strict = goal.conclusion.op in ("<", ">")
    for rounds, leaf_level in ATTEMPTS[level]:
        for chart in plausible_charts(goal):
            count = len(chart.coordinates) - chart.slacks
            if math.factorial(count) ** rounds > MOST_CONES:
                continue
            leaves = partial(_is_identity, is_strict, leaf_level)
            if moves := Subdivision(count, is_strict, leaves).moves((chart.polynomial, chart.signs), rounds):
                return OrthantProof(chart, " ".join(moves), leaf_level or 0)
    return None


def _is_identity(is_strict: bool, level: int | None, cone: Cone) -> bool:
    return level is not None and _leaf_identity(_general(cone, is_strict), level) is not None


def _leaf_identity(goal: Goal, level: int) -> Identity | None:
    return identity(goal, level, only_squares=True)


def _variables(count: int) -> list[Term]:
    return [var(f"z{k}") for k in range(count)]


def _general(cone: Cone, is_strict: bool) -> Goal:
    return cone_goal(cone, _variables(len(cone[1])), ">" if is_strict else ">=")


def by_orthant(found: OrthantProof, node: Node) -> None:
    goal, (chart, moves, level) = node.goal, found
    system, names = system_of(goal), _variables(len(chart.coordinates))
    general = _general((chart.polynomial, chart.signs), goal.conclusion.op in ("<", ">"))
    at = {name.name: coordinate.term for name, coordinate in zip(names, chart.coordinates, strict=True)}
    node.saying(_told(chart, moves, general.conclusion.left.subs(at)), summarised=True)
    rest, instance = node.instance_of(general, at)
    lemma, *conditions = node.children[:-1]
    for condition in conditions:
        _by_its_factors(condition)
    for leaf in lemma.apply("subdivide", moves=_renumbered(moves, chart)):
        if (arguments := _leaf_identity(leaf.goal, level)) is None:
            raise CertificateError("a cone was left open")
        leaf.apply("combine", **arguments)
    assert system.denial is not None
    # The denial's term holds the gap with its sign turned, so the instance and this multiple of it cancel.
    summands = [instance.gap, product(chart.multiplier.term, system.denial.term)]
    rest.apply("combine", summands=[*summands, *_cancelling(system, summands[0] + summands[1])], multiplier=ZERO)


def _by_its_factors(node: Node) -> None:
    """A coordinate is a premise's gap times positive factors."""
    if is_evident(node.goal, node.goal.conclusion):
        node.apply("evident")
    else:
        node.apply("combine", summands=[node.goal.conclusion.gap])


def _renumbered(moves: str, chart: Chart) -> str:
    """The rule numbers only the variables that occur."""
    used = [str(k) for k, degree in enumerate(chart.polynomial.degrees()) if degree > 0]
    return " ".join("-".join(str(used.index(k)) for k in move.split("-")) if "-" in move else move for move in moves.split())


def _cancelling(system: System, total: Term) -> Iterator[Term]:
    """Multiples of the equalities that add up to minus the total."""
    above, below = Quotients(system.context, [*system.unknowns, total])(total)
    divisor = ONE if below.is_one() else polynomial_term(below, system.unknowns)
    return (multiple if divisor is ONE else multiple / divisor for multiple in system.multiples(-above)[1])


def _told(chart: Chart, moves: str, polynomial: Term) -> str:
    names = ", ".join(str(coordinate.term) for coordinate in chart.coordinates if coordinate.degree)
    shown = f"{polynomial}, " * (polynomial.size < 300)
    start = f"Cleared of denominators, the difference is {shown}a polynomial in {names}, which are not negative."
    if "-" not in moves:
        return f"{start} It is a sum of squares times these." if "g" in moves else f"{start} No coefficient is negative."
    end = "no coefficient is negative, or it is a sum of squares times these" if "g" in moves else "no coefficient is negative"
    return f"{start} Order them and take their differences as variables: in each of {moves.count('-') + 1} cases, {end}."
