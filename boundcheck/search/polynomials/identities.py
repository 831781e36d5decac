"""The search for one step of `combine`: products of what is known, some times a square, that add up to a contradiction."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from ...kernel.evident.quotients import monomial_signs
from ...kernel.goal import Goal
from ...kernel.records.signs import ANY, NONNEGATIVE, NONZERO, within
from ...numerics.effort import remembered, spend
from ...terms import ZERO, num
from .sums_of_squares import Block, proposed_roots
from .systems import Signed, System, product, system_of
from .weights import vanishing_weights

#: For each level of effort: the most products in a linear programme, and the most entries in the Gram matrices.
SIZES = ((250, 150), (1500, 700), (4000, 2500))
Identity = dict[str, Any]


@remembered
def identity(goal: Goal, level: int, only_squares: bool = False) -> Identity | None:
    """The arguments of `combine`, if a search of this level finds them."""
    system = system_of(goal)
    if goal.conclusion.op == "==":
        return _vanishing(system)
    if system.denial and not system.equalities and _is_plain(system, system.denial):
        return {"summands": []}
    most_products, most_entries = SIZES[level]
    pools = [_square_pools(system, most_entries)]
    if not only_squares:
        pools = [_product_pools(system, most_products, False), *pools, _product_pools(system, most_products, True)]
    for candidates in itertools.chain(*pools):
        reduced = [system.reduced(candidate.polynomial) for candidate in candidates]
        if weights := vanishing_weights(reduced, [candidate.is_strict for candidate in candidates]):
            return _written(system, [(candidates[position], weight) for position, weight in weights.items()])
    return None


def _is_plain(system: System, denial: Signed) -> bool:
    """Whether the gap's own monomials show its sign."""
    signs = system.quotients.signs(system.quotients(system.goal.conclusion.gap))
    return within(signs, NONNEGATIVE if denial.is_strict else NONNEGATIVE & NONZERO)


def _vanishing(system: System) -> Identity | None:
    above, below = system.quotients(system.goal.conclusion.gap)
    remainder, multiples = system.multiples(above)
    if remainder:
        return None
    return {"summands": multiples} | ({} if below.is_one() else {"multiplier": system.term(below)})


def _written(system: System, used: list[tuple[Signed, Any]]) -> Identity:
    """The weighted products add up to a multiple of the equalities. The denial's own weight becomes the multiplier."""
    gap = system.goal.conclusion.gap
    is_direct = system.denial is not None and system.denial.term is -gap
    scale = next((weight for signed, weight in used if is_direct and signed is system.denial), None)
    weighted = [(signed, weight / (scale or used[0][1])) for signed, weight in used]
    total = sum(signed.polynomial * weight for signed, weight in weighted)
    kept = [(signed, weight) for signed, weight in weighted if scale is None or signed is not system.denial]
    summands = [product(num(Fraction(int(weight.p), int(weight.q))), signed.term) for signed, weight in kept]
    return {"summands": summands + system.multiples(-total)[1]} | ({} if scale else {"multiplier": ZERO})


def _product_pools(system: System, most_products: int, are_higher: bool) -> Iterator[list[Signed]]:
    """Ever larger lists of what is not negative. The degree of the products is the conclusion's, unless they `are_higher`."""
    denial = [system.denial] if system.denial else []
    facts = [*denial, *sorted(system.inequalities, key=lambda fact: (fact.degree, len(fact.polynomial)))]
    # Tight bounds on a constant make a linear programme ill-conditioned, so they come in only when they must.
    exact = [fact for fact in facts if not fact.is_estimate]
    choices = [exact, facts] if len(exact) < len(facts) else [facts]
    gens = zip(system.quotients.ring.gens(), system.signs, strict=False)
    squares = [_square(system, gen) for gen, signs in gens if signs in (ANY, NONZERO)]
    own = max([2, *(fact.degree for fact in denial)])
    highest = max([own, *(fact.degree for fact in (*facts, *system.equalities))])
    degrees = sorted({highest, highest + 1, highest + 2, 2 * highest} - {own}) if are_higher else [own]
    if not are_higher:
        yield [system.one, *facts]
    for most_degree in degrees:
        for chosen in choices:
            products = itertools.islice(_products(system, [*chosen, *squares], most_degree), most_products)
            yield [*products, *(fact for fact in chosen if fact.degree > most_degree)]


def _square_pools(system: System, most_entries: int) -> Iterator[list[Signed]]:
    for multiplier in (system.one, *_multipliers(system)):
        yield from _with_squares(system, multiplier, most_entries)


def _products(system: System, facts: Sequence[Signed], most_degree: int) -> Iterator[Signed]:
    """Those with fewer factors first."""
    yield system.one
    layer = [(position, fact) for position, fact in enumerate(facts) if 0 < fact.degree <= most_degree]
    yield from (fact for fact in facts if fact.degree <= most_degree)
    while layer:
        shorter, layer = layer, []
        for last, found in shorter:
            room = most_degree - found.degree
            for position in range(last, len(facts)):
                if 0 < facts[position].degree <= room:
                    spend(0.03)
                    layer.append((position, found.times(facts[position])))
                    yield layer[-1][1]


def _square(system: System, root: Any) -> Signed:
    if root.is_constant():
        return system.one
    is_strict = len(root) == 1 and within(monomial_signs(root, system.signs), NONZERO)
    monic = root / root.leading_coefficient()
    return Signed(monic**2, system.term(monic) ** 2, is_strict)


def _multipliers(system: System) -> Iterator[Signed]:
    """Positive polynomials by which a gap that is no sum of squares may become one."""
    gens = system.quotients.ring.gens()
    if system.denial is None or not system.unknowns:
        return
    used = [
        (gen, signs) for gen, signs, degree in zip(gens, system.signs, system.denial.polynomial.degrees(), strict=True) if degree
    ]
    total = sum((gen if within(signs, NONNEGATIVE) else gen**2 for gen, signs in used), system.one.polynomial * 0)
    if not within(monomial_signs(total, system.signs), NONZERO) or not _is_homogeneous(system):
        total += 1
    yield Signed(total, system.term(total), True)


def _is_homogeneous(system: System) -> bool:
    everything = [*system.inequalities, *system.equalities, *([system.denial] if system.denial else [])]
    return all(len({sum(degrees) for degrees in signed.polynomial.monoms()}) == 1 for signed in everything)


def _with_squares(system: System, multiplier: Signed, most_entries: int) -> Iterator[list[Signed]]:
    denied = system.one if system.denial is None else system.denial
    if multiplier is not system.one:
        denied = denied.times(multiplier)
    lowest = max(2, denied.degree, *(equality.degree for equality in system.equalities))
    degrees = [denied.degree] if _is_homogeneous(system) else sorted({lowest + lowest % 2, lowest + 2})
    for degree in degrees:
        factors, blocks = _blocks(system, degree, most_entries)
        roots = proposed_roots(-denied.polynomial, blocks, system.reduced) if blocks else None
        if roots:
            squares = [
                factor.times(_square(system, root)) for factor, own in zip(factors, roots, strict=True) for root in own if root
            ]
            yield [denied, *factors, *squares]


def _blocks(system: System, degree: int, most_entries: int) -> tuple[list[Signed], list[Block]]:
    """Products of different facts, each with the monomials that it leaves room for, for as long as there is room."""
    facts = [fact for fact in system.inequalities if fact.degree and not fact.is_estimate]
    is_homogeneous = _is_homogeneous(system)
    factors, blocks = [], []
    for chosen in itertools.islice((c for count in range(5) for c in itertools.combinations(facts, count)), 300):
        room = degree - sum(fact.degree for fact in chosen)
        if room < 0 or (is_homogeneous and room % 2):
            continue
        if math.comb(len(system.unknowns) + room // 2, room // 2) > most_entries:
            break
        basis = _monomials(system, room // 2 if is_homogeneous else 0, room // 2)
        most_entries -= len(basis) * (len(basis) + 1) // 2
        if most_entries < 0:
            break
        factors.append(_all_of(system, chosen))
        blocks.append((factors[-1].polynomial, basis))
    return factors, blocks


def _all_of(system: System, facts: Sequence[Signed]) -> Signed:
    total = system.one
    for fact in facts:
        total = total.times(fact)
    return total


def _monomials(system: System, least: int, most: int) -> list[Any]:
    """Without those that an equality expresses by others."""
    gens = system.quotients.ring.gens()
    powers = (chosen for degree in range(least, most + 1) for chosen in itertools.combinations_with_replacement(gens, degree))
    monomials = (math.prod(chosen, start=system.one.polynomial) for chosen in powers)
    return [monomial for monomial in monomials if system.reduced(monomial) == monomial]
