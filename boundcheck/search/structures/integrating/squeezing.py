"""Integrals with no closed form: that they converge, and how they compare with others."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial

from ....kernel.constants.closed_reals import NoValue
from ....kernel.constants.quadrature import enclose_integral
from ....kernel.goal import Goal
from ....kernel.records.atoms import absolute
from ....kernel.records.interval import fraction
from ....kernel.rules.integration import INFINITE, new_variable, rescaled
from ....numerics.effort import remembered, spend
from ....numerics.simplest import simplest_between
from ....terms import ONE, ZERO, Declined, Relation, Term, apply, chain_of, num, var
from ...proving.gaps import is_strict, mentions, select
from ...proving.plan import Move, Node, tactic
from ..driver import routine, shows
from ..probes import probe_of
from ..scalar_closing import atoms_of, try_scalars
from ..summing.sum_steps import combination, needed_side, substituting
from ..summing.term_by_term import isolated, linear_readings
from ..summing.views import inverted, view_of, with_atom
from .evaluating import as_equal, closed_value, in_two, integrals_in, is_downward, upwards, with_values
from .integrands import Integrand, has_integral, integrand_of, sampled, seems
from .majorants import from_the_bound, simpler_terms, tangents

MOST_MOVES, MOST_TRIED = 3, 12


def _open_integrals(goal: Goal) -> list[Term]:
    """Those of the conclusion that have no closed form, and seem to run upwards."""
    found = (atom for atom in atoms_of(goal.conclusion) if atom.op == "integral")
    return [each for each in found if not is_downward(goal, each) and not _has_closed_form(goal, each)]


def _has_closed_form(goal: Goal, integral: Term) -> bool:
    value = closed_value(goal, integral)
    return value is not None and not has_integral(value.eq(0))


def _asks_for_a_value(goal: Goal) -> bool:
    return goal.conclusion.left is goal.conclusion.right and goal.conclusion.left.op == "integral"


def _seems_continuous(integrand: Integrand) -> bool:
    at_ends = [integrand.at(integrand.term, end) for end in integrand.finite_ends]
    values = (value for term in at_ends for value in sampled(integrand.goal, term >= 0).values(term))
    return len(at_ends) == 2 and all(value.is_finite() for value in values)


@tactic(0.006, looks_for=["integral"])
def continuity(goal: Goal) -> Iterator[Move]:
    for integral in integrals_in(goal.conclusion):
        if goal.obstacle(integral) and not is_downward(goal, integral) and _seems_continuous(integrand_of(goal, integral)):
            yield Move(0.006, partial(_by_continuity, integral=integral))
            return


def _by_continuity(node: Node, integral: Term) -> None:
    upwards(node, integral).apply("continuous", integral=integral)


def _with_value(node: Node, integral: Term) -> None:
    with_values(node, integral)


def _easiest(integrand: Integrand, terms: Iterator[Term]) -> Iterator[tuple[float, Term]]:
    """The terms with an extra cost: none if the integral has a closed form, and some if the term is only shorter."""
    for term in itertools.islice(terms, MOST_TRIED):
        if term is ZERO or _has_closed_form(integrand.goal, integrand.integrated(term)):
            yield 0, term
        elif _burden(integrand, term) < _burden(integrand, integrand.term) or "max" in {p.op for p in term.subterms()}:
            yield 0.2, term


def _burden(integrand: Integrand, term: Term) -> int:
    return sum(map(integrand.moves, term.subterms()))


def _dominate(node: Node, integral: Term, bound: Term, signs: tuple[int, int]) -> None:
    low, high = ({-1: -bound, 0: ZERO, 1: bound}[sign] for sign in signs)
    node = upwards(with_values(node, bound), integral).saying(f"By comparison with {bound}, {integral} converges.")
    node.apply("squeeze", chain=chain_of([low, integral, high], ["<=", "<="]))


def _middles(integrand: Integrand) -> list[Term]:
    """Where to split a range whose two ends may need different bounds."""
    first, last = integrand.integral.ends
    if first in INFINITE or last not in INFINITE:
        return [ZERO] if last in INFINITE else []
    return [ONE] if first is ZERO else [first + 1] if integrand.goal.obstacle(integrand.at(integrand.term, first)) else []


@tactic(0.03, looks_for=["integral"])
def convergence(goal: Goal) -> Iterator[Move]:
    """An integral converges if its term is no larger in size than that of one that does."""
    for integral in (each for each in integrals_in(goal.conclusion) if goal.obstacle(each)):
        if not _asks_for_a_value(goal):
            yield Move(0.1, partial(_with_value, integral=integral))
            return
        integrand = integrand_of(goal, integral)
        term = integrand.term
        signs = (0, 1) if integrand.seems(term >= 0) else (-1, 0) if integrand.seems(term <= 0) else (-1, 1)
        others = (each if signs[1] else -each for each in dict.fromkeys(simpler_terms(integrand)))
        above = (each for each in others if integrand.seems(absolute(term) <= each) and _seems_finite(integrand, each))
        for extra, each in itertools.islice(_easiest(integrand, above), MOST_MOVES):
            yield Move(0.03 + extra, partial(_dominate, integral=integral, bound=integrand.integrated(each), signs=signs))
        for at in _middles(integrand):
            yield Move(0.15, partial(in_two, integral=integral, at=at))


def _seems_finite(integrand: Integrand, term: Term) -> bool:
    return probe_of(integrand.goal).has_values(integrand.integrated(term))


def _compare(node: Node, integral: Term, op: str, bound: Term, hiding: Sequence[Term] = ()) -> None:
    """Leave the goal with the bound, a combination of integrals over the same range, in the integral's place."""
    integrand, is_upper = integrand_of(node.goal, integral), op[0] == "<"
    node = with_values(upwards(node, integral, strictly="=" not in op), *hiding[1:], *_parameters(integrand, bound), bound)
    other = ZERO if node.goal.obstacle(integral) and integrand.seems(Relation(ZERO, op[0] + "=", integrand.term)) else integral
    node = with_values(node, other).saying(f"Compare the integrands: {Relation(integral, op, bound)}.")
    link = op.replace(">", "<")
    chain = chain_of([other, integral, bound], ["<=", link]) if is_upper else chain_of([bound, integral, other], [link, "<="])
    x = new_variable(node.goal, chain)
    *_, above, below, node = node.apply("squeeze", chain=chain)
    if hiding:
        _as_a_tangent(below if is_upper else above, [integrand.at(part, x) for part in hiding])
    stronger = with_atom(node.goal.conclusion, integral, bound)
    stronger = stronger if "=" in op else Relation(stronger.left, stronger.op[0] + "=", stronger.right)
    last = routine(node.then("cut", lemma=stronger))
    last.summarised = True
    try_scalars(last, hiding=[])


def _parameters(integrand: Integrand, bound: Term) -> list[Term]:
    """The parts of the bound's term that do not move. They must have values even where the range is empty."""
    term = bound.at(integrand.x) if bound.op == "integral" else ZERO
    return [part for part in term.subterms() if part.args and part.sort == "number" and not integrand.moves(part)]


def _as_a_tangent(node: Node, parts: list[Term]) -> None:
    """The inner function and the point of contact become variables, of which only the signs are known."""
    node = node.knowing(*(part > 0 for part in parts if seems(node.goal, part > 0)))
    try_scalars(node, [part for part in parts if part.args])


def _suffices(goal: Goal, integral: Term, op: str, bound: Term) -> bool:
    probe, stronger = probe_of(goal), with_atom(goal.conclusion, integral, bound)
    is_tied = is_strict(stronger) and "=" in op and (probe.values(stronger.gap) == 0).any()
    return probe.allows(stronger) and probe.has_values(stronger.gap) and not is_tied


def _ways(goal: Goal, integral: Term) -> list[str]:
    sides = needed_side(goal, integral)
    return [*sides, *(side[0] for side in sides if is_strict(goal.conclusion))]


def _split(node: Node, integral: Term, at: Term) -> None:
    rest, value = in_two(node, integral, at)
    substituting(rest, integral, value)


@tactic(0.03, looks_for=["integral"])
def nested_ranges(goal: Goal) -> Iterator[Move]:
    """Of two ranges with a common end, the longer is split where the shorter ends."""
    integrals = [atom for atom in atoms_of(goal.conclusion) if atom.op == "integral"]
    for integral, other in itertools.permutations(integrals, 2):
        for place, inwards in ((0, 1), (1, -1)):
            end, own = other.ends[place], integral.ends[place]
            differ_here = end is not own and other.ends[1 - place] is integral.ends[1 - place]
            if differ_here and end not in INFINITE and (own in INFINITE or seems(goal, inwards * (end - own) >= 0)):
                yield Move(0.03, partial(_split, integral=integral, at=end))


def _combinations(goal: Goal, integral: Term, group: list[Term]) -> Iterator[Term]:
    """The goal solved for the integral, as a combination of the others; then with the constant spread over the range."""
    view = view_of(goal)
    solved = inverted(view.hide(goal.conclusion.gap), view.hide(integral), ZERO)
    linear = {} if solved is None else next(linear_readings(view, view.show(solved), group))
    pairs = [(coefficient, each) for each, coefficient in linear.items() if each is not ONE]
    if pairs:
        yield combination(pairs)
    if pairs and ONE in linear and not any(end in INFINITE for end in integral.ends):
        yield combination([*pairs, (linear[ONE] / (integral.last - integral.first), integral.rebound(ONE))])


@tactic(0.02, looks_for=["integral"])
def same_ranges(goal: Goal) -> Iterator[Move]:
    """A goal that is linear in the integrals over one range is one relation at each point."""
    for integral in _open_integrals(goal)[:1]:
        group = [each for each in integrals_in(goal.conclusion) if each.ends == integral.ends and each is not integral]
        for bound in _combinations(goal, integral, group) if group else ():
            if goal.conclusion.op == "==":
                yield Move(0.02, partial(_equate, integral=integral, other=bound))
            for op in _ways(goal, integral):
                if _suffices(goal, integral, op, bound):
                    yield Move(0.02, partial(_compare, integral=integral, op=op, bound=bound))


def _equate(node: Node, integral: Term, other: Term) -> None:
    substituting(as_equal(upwards(with_values(node, other), integral), integral, other, []).rest, integral, other)


@tactic(0.04, looks_for=["integral"])
def comparisons(goal: Goal) -> Iterator[Move]:
    """The integrand gives way to a term above or below it, whose integral still seems to be enough."""
    for integral in _open_integrals(goal):
        integrand, wanted = integrand_of(goal, integral), isolated(goal, integral)
        claimed = wanted.right if wanted is not None and not has_integral(wanted.right.eq(0)) else None
        for op in _ways(goal, integral):
            is_fit = partial(_is_fit, goal, integrand, op)
            terms = itertools.chain(from_the_bound(integrand, claimed) if claimed else (), simpler_terms(integrand))
            for extra, term in itertools.islice(_easiest(integrand, filter(is_fit, dict.fromkeys(terms))), MOST_MOVES):
                yield Move(0.04 + extra, partial(_compare, integral=integral, op=op, bound=_whole(integrand, term)))
            for term, parts in itertools.islice((each for each in tangents(integrand, claimed) if is_fit(each[0])), 2):
                yield Move(0.06, partial(_compare, integral=integral, op=op, bound=_whole(integrand, term), hiding=parts))
        for at in _middles(integrand) if goal.conclusion.op != "==" else ():
            yield Move(0.3, partial(_split, integral=integral, at=at))


def _whole(integrand: Integrand, term: Term) -> Term:
    return ZERO if term is ZERO else integrand.integrated(term)


def _is_fit(goal: Goal, integrand: Integrand, op: str, term: Term) -> bool:
    spend(0.3)
    is_bound = term is not integrand.term and integrand.seems(Relation(integrand.term, op, term))
    return is_bound and _suffices(goal, integrand.integral, op, _whole(integrand, term))


@remembered
def _enclosed(integral: Term, digits: int) -> tuple[Term, Term]:
    """Short numbers around its value."""
    spend(10 * digits)
    try:
        span = enclose_integral(integral.body, integral.index, integral.first, integral.last, 10.0**-digits)
    except NoValue:
        raise Declined(f"{integral} has no value") from None
    if not span.is_finite:
        raise Declined(f"{integral} is not enclosed")
    low, high = fraction(span.lo), fraction(span.hi)
    room = high - low + Fraction(1, 10**20)
    return num(simplest_between(low - room, low - room / 2)), num(simplest_between(high + room / 2, high + room))


def _by_quadrature(node: Node, integral: Term, digits: int) -> None:
    low, high = _enclosed(integral, digits)
    node = node.saying(f"By quadrature in interval arithmetic, {low <= integral} and {integral <= high}.")
    node.apply("quadrature", integral=integral, low=low, high=high, digits=digits)


def _digits_for(goal: Goal, integral: Term) -> int | None:
    """The fewest that seem to leave the goal true."""
    probe = probe_of(goal)
    values = probe.values(integral)
    for digits in (1, 2, 3, 4, 6, 9):
        moved = ({integral: values * (1 + way * 3 * 10.0**-digits)} for way in (1, -1))
        if _asks_for_a_value(goal) or all(probe.allows(goal.conclusion, instead) for instead in moved):
            return digits
    return None


def _scale_away(node: Node, integral: Term, factor: Term, multiple: Term, plain: Term) -> None:
    node = with_values(node, factor).knowing(factor > 0)
    scaled = rescaled(node.goal, integral, factor)
    node = as_equal(with_values(node, multiple, plain), scaled, multiple * plain, []).rest
    node = node.saying(f"In units of {factor}, {integral.eq(factor * multiple * plain)}.").then(
        "rescale", integral=integral, factor=factor
    )
    substituting(substituting(node, integral, factor * scaled), scaled, multiple * plain)


@tactic(0.025, looks_for=["integral"])
def numerical_values(goal: Goal) -> Iterator[Move]:
    """An integral with no parameter is enclosed. Another unit of length may take all parameters out."""
    for integral in _open_integrals(goal):
        if not integral.variables:
            digits = _digits_for(goal, integral)
            if digits and not any(r.left is integral and r.op == "<=" and r.right.op == "num" for r in goal.known):
                yield Move(0.025 + digits / 200, partial(_by_quadrature, integral=integral, digits=digits))
            continue
        names = [var(name) for name in sorted(integral.variables) if not integral.scope]
        ends = [end for end in integral.ends if end.variables]
        for factor in ends or [each for name in names for each in (name, 1 / name, apply("sqrt", name), 1 / apply("sqrt", name))]:
            with suppress(Declined):
                if shows(goal, factor > 0):
                    yield from _without_parameters(goal, integral, factor)


def _without_parameters(goal: Goal, integral: Term, factor: Term) -> Iterator[Move]:
    scaled = integrand_of(goal, rescaled(goal, integral, factor))
    moving, _ = select(scaled.inside.context.form(scaled.term), lambda base, e: mentions(base, e, scaled.x.name))
    if not (plain := scaled.integrated(moving.term)).variables:
        yield Move(
            0.035,
            partial(_scale_away, integral=integral, factor=factor, multiple=scaled.tidy(scaled.term / moving.term), plain=plain),
        )
