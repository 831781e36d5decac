"""Sums of roots. Hoelder's inequality, of which Cauchy-Schwarz and the tangent line are cases, leaves a rational inequality."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from functools import partial, reduce

from ....kernel.evident.forms import Form
from ....kernel.evident.normal import summands
from ....kernel.goal import Goal
from ....terms import Domain, Term, var
from ...polynomials.orthants import OrthantProof, by_orthant, is_rational, orthant_proof
from ...polynomials.root_weights import RootSum, hoelder_gap, plausible_weights
from ...proving.plan import Move, Node, is_evident, tactic

HIGHEST_DEGREE, MOST_VARIABLES, MOST_TRIED = 4, 4, 3


@tactic(0, looks_for=["sqrt", "pow"])
def sums_of_roots(goal: Goal) -> Iterator[Move]:
    """It offers a move only with the whole proof in hand, so it may come before the gap is put over one denominator."""
    claim = _root_sum(goal)
    if claim is None:
        return
    are_positive = (w for w in plausible_weights(goal, claim) if all(is_evident(goal, weight > 0) for weight in w))
    choices = list(itertools.islice(are_positive, MOST_TRIED))
    for level, weights in [*((0, weights) for weights in choices), *((1, weights) for weights in choices[:1])]:
        large, small = hoelder_gap(claim.powers, weights, claim.bound_power, claim.degree, claim.is_small)
        if proof := orthant_proof(goal.asking(small <= large), level):
            yield Move(0, partial(_by_hoelder, claim, weights, proof))
            return


def _root_sum(goal: Goal) -> RootSum | None:
    context, gap = goal.context, goal.conclusion.gap
    parts = summands(gap)
    is_worth_it = len(parts) > 1 and 3 <= len(goal.variables) <= MOST_VARIABLES
    if goal.conclusion.op not in ("<=", ">=") or not is_worth_it or context.obstacle(gap):
        return None
    if not all(is_rational(hypothesis.gap) for hypothesis in goal.hypotheses):
        return None
    radicals = {part for _, part in parts if _degree(context.form(part)) > 1}
    for side in (-1, 1):
        roots = [part for sign, part in parts if sign == side and part in radicals]
        others = [part if sign != side else -part for sign, part in parts if sign != side or part not in radicals]
        if not roots or not others:
            continue
        bound = reduce(Term.__add__, others)
        degree = math.lcm(*(_degree(context.form(term)) for term in (*roots, bound)))
        if not 1 < degree <= HIGHEST_DEGREE:
            continue
        *powers, bound_power = (context.form(term**degree).term for term in (*roots, bound))
        signs = [bound > 0, *(root > 0 if side > 0 else root >= 0 for root in roots)]
        if all(map(is_rational, (*powers, bound_power))) and all(is_evident(goal, sign) for sign in signs):
            return RootSum(roots, bound, side < 0, degree, powers, bound_power)
    return None


def _degree(form: Form) -> int:
    """The least power of the form that has whole exponents; 0 if there is none."""
    return math.lcm(*(0 if isinstance(exponent, Form) else exponent.denominator for exponent in form.powers.values()))


def _by_hoelder(claim: RootSum, weights: list[Term], proof: OrthantProof, node: Node) -> None:
    count, degree = len(weights), claim.degree
    roots, shares, powers = ([var(f"{letter}{k}") for k in range(count)] for letter in "rwx")
    bound, bound_power, total = var("b"), var("y"), reduce(Term.__add__, roots)
    large, small = hoelder_gap(powers, shares, bound_power, degree, claim.is_small)
    definitions = [power.eq(root**degree) for power, root in zip([*powers, bound_power], [*roots, bound], strict=True)]
    signs = [bound > 0, *(share > 0 for share in shares), *(root >= 0 if claim.is_small else root > 0 for root in roots)]
    general = Goal.on(Domain((*signs, *definitions, small <= large)), total <= bound if claim.is_small else total >= bound)
    names, terms = (
        [*roots, *shares, *powers, bound, bound_power],
        [*claim.roots, *weights, *claim.powers, claim.bound, claim.bound_power],
    )
    name = "the Cauchy-Schwarz inequality" if degree == 2 and claim.is_small else "Hoelder's inequality"
    node.saying(f"Bound the sum of roots by {name}, with the weights {', '.join(map(str, weights))}.")
    rest, instance = node.instance_of(general, {variable.name: term for variable, term in zip(names, terms, strict=True)})
    lemma, *_, rational, _ = node.children
    by_orthant(proof, rational)
    node.saying(rational.note)
    for definition in definitions:
        lemma = lemma.then("substitute", old=definition.left, new=definition.right)
    lemma.apply("combine", summands=_tangents(roots, shares, bound, degree, claim.is_small, lemma.goal.hypotheses[-1].gap))
    rest.apply("combine", summands=[instance.gap])


def _tangents(roots: list[Term], shares: list[Term], bound: Term, degree: int, is_small: bool, given: Term) -> list[Term]:
    """Each root against the tangent at its share of the bound, as a square times a positive term; and what is left of the gap."""
    weight, found = reduce(Term.__add__, shares), []
    for root, share in zip(roots, shares, strict=True):
        point = bound * share / weight
        rising, falling, length = (point, root, degree - 1) if is_small else (root, point, degree)
        cofactor = reduce(Term.__add__, ((k + 1) * rising**k * falling ** (length - 1 - k) for k in range(length)))
        found.append((root - point) ** 2 * cofactor / (degree * rising**length))
    return [*found, given / (degree * bound ** (degree - 1)) if is_small else given * bound / (degree * weight ** (degree + 1))]
