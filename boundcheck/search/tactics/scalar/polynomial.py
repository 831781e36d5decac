"""Polynomial arithmetic, by z3 or by exact evidence, and how to use a hypothesis to remove a quantity from the gap."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator
from functools import partial

from ....kernel.evident.forms import UNITY, Base, multiply, power
from ....kernel.goal import Goal
from ....kernel.rules.algebra import has_no_solution, has_z3, script
from ....numerics.effort import current, spend
from ....terms import ONE, ZERO, CertificateError, Relation, Term, var, variables_of
from ...polynomials.identities import identity
from ...polynomials.orthants import by_orthant, is_rational, orthant_proof
from ...proving.gaps import by_base, by_variable, core_of, difficulty, is_algebraic, is_inequality, is_strict, powers_in
from ...proving.plan import Move, Node, is_evident, tactic
from ...proving.samples import explicit_bounds, samples_of
from ...proving.spelling_out import z3_allowed
from .cases import cases_on, to_core

WORK_PER_STEP = 2000
#: Up to this much work for z3, the search for evidence in its place has the first level; then the second; then the last.
WORK_OF_LEVELS = (50_000, 500_000)
ARITHMETIC = ("add", "sub", "neg", "mul", "div", "sqrt")


@tactic(0)
def algebra(goal: Goal) -> Iterator[Move]:
    context = goal.context
    core = core_of(context, goal.conclusion.gap).form
    heavy = core.term.size > 1500 or any(isinstance(e, int) and abs(e) > 24 for _, e in powers_in(core))
    if is_algebraic(core) and not heavy:
        yield Move(0.01, partial(by_algebra, 30_000))
        yield Move(0.45, partial(by_algebra, 200_000))
        yield Move(1.6, partial(by_algebra, 1_500_000))
    elif not heavy:
        # With functions as unknowns, z3 can only succeed if something is known of them.
        unknowns = {part for part in core.term.subterms() if part.variables and part.args and not _is_arithmetic(part)}
        told = {part for relation in goal.premises for part in context.form(relation.gap).term.subterms()}
        if unknowns <= told or all(part.op in ("abs", "min", "max", "floor", "ceil") for part in unknowns - told):
            yield Move(0.03, partial(by_algebra, 15_000))
        elif len(core.term.variables) > 1:
            yield Move(0.5, partial(by_algebra, 15_000))


def _is_arithmetic(part: Term) -> bool:
    return part.op in ARITHMETIC or (part.op == "pow" and part.args[1].op == "num")


def by_algebra(work: int, node: Node) -> None:
    spend(2)
    if not (z3_allowed.get() and has_z3()):
        by_evidence(bisect(WORK_OF_LEVELS, work), node)
        return
    text = script(node.goal)
    with current.get().timed(0.5 + work / 200_000) as seconds:
        proved = has_no_solution(text, work, seconds)
    if not proved:
        spend(0 if work < 10_000 else work / WORK_PER_STEP / 4)
        raise CertificateError("z3 found no proof")
    node.saying("This is a polynomial inequality, which z3 decides.").close("algebra")


def by_evidence(level: int, node: Node) -> None:
    goal = node.goal
    if found := identity(goal, 0):
        node.apply("combine", **found)
    elif proof := orthant_proof(goal, level):
        by_orthant(proof, node)
    elif found := identity(goal, level):
        node.apply("combine", **found)
    else:
        raise CertificateError("no identity was found")


def _by_differences(level: int, node: Node) -> None:
    if (proof := orthant_proof(node.goal, level)) is None:
        raise CertificateError("no subdivision was found")
    by_orthant(proof, node)


def _is_rational_in_many(goal: Goal) -> bool:
    """With one variable, z3 and the derivative are quick enough."""
    is_polynomial = all(is_rational(relation.gap) for relation in (goal.conclusion, *goal.hypotheses))
    return is_polynomial and is_inequality(goal.conclusion) and len(goal.variables) >= 2


@tactic(0)
def homogeneous(goal: Goal) -> Iterator[Move]:
    """An equality that fixes the scale is better used to make the gap homogeneous than to remove a variable."""
    has_scale = any(hypothesis.op == "==" and len(hypothesis.variables) > 2 for hypothesis in goal.hypotheses)
    is_apt = has_scale and _is_rational_in_many(goal) and not goal.context.obstacle(goal.conclusion.gap)
    if is_apt and (proof := orthant_proof(goal, 0) or orthant_proof(goal, 1)):
        yield Move(0, partial(by_orthant, proof))


@tactic(0.012)
def differences(goal: Goal) -> Iterator[Move]:
    """Difference substitution, then sums of squares."""
    if _is_rational_in_many(goal):
        yield Move(0.012, partial(_by_differences, 0))
        yield Move(0.2, partial(by_evidence, 1))
        yield Move(1.2, partial(by_evidence, 2))


@tactic(0.12)
def squares(goal: Goal) -> Iterator[Move]:
    """Complete the square in a variable that has no bounds."""
    context, core = goal.context, core_of(goal.context, goal.conclusion.gap)
    free = core.term.variables - variables_of(goal.hypotheses)
    for name in sorted(free) if is_inequality(goal.conclusion) else ():
        groups = {key.term: c.term for key, c in by_variable(core.parts, name).items()}
        a, b, c = (groups.pop(key, ZERO) for key in (var(name) ** 2, var(name), ONE))
        if not groups and a is not ZERO and b is not ZERO:
            if is_evident(goal, a > 0):
                yield Move(0.12, partial(_complete_square, name, context.form(c - b**2 / (4 * a)).term))
            else:
                yield Move(0.12, partial(cases_on, a > 0))
            return


def _complete_square(name: str, remainder: Term, node: Node) -> None:
    eliminate(node.saying(f"Complete the square in {name}."), remainder)


def eliminated(goal: Goal, relation: Relation, base: Base) -> Term | None:
    """The gap's core, with a power of the base at the value where the relation is tight. Both must be linear in it."""
    context = goal.context
    ours, theirs = (by_base(core_of(context, r.gap).parts, base) for r in (goal.conclusion, relation))
    keys = [key for key in ours if key != UNITY]
    if len(keys) != 1 or set(theirs) != {UNITY, keys[0]}:
        return None
    tight = multiply(ours[keys[0]], theirs[UNITY], power(theirs[keys[0]], -1)).term
    return ours[UNITY].term - tight if UNITY in ours else -tight


def eliminate(node: Node, remainder: Term, strict: bool = False) -> Node:
    """Reduce the goal to the remainder that `eliminated` gave."""
    if (rest := node.unless_evident()) is not node:
        return rest
    core = core_of(node.goal.context, node.goal.conclusion.gap)
    node = to_core(core.term, core.scale.term, node).defining(remainder)
    if is_inequality(node.goal.conclusion):
        return node.then("via", bound=remainder, **({"strict": True} if strict and is_strict(node.goal.conclusion) else {}))
    return node.then("substitute", old=core.term, new=remainder)


@tactic(0.055)
def hypotheses(goal: Goal) -> Iterator[Move]:
    """Subtract a multiple of a hypothesis that is more than a bound on a variable."""
    if not is_inequality(goal.conclusion):
        return
    context, samples, found = goal.context, samples_of(goal), []
    core = core_of(context, goal.conclusion.gap)
    here = difficulty(context, core.term)
    for relation in goal.hypotheses:
        if relation.op == "!=" or any(
            explicit_bounds((relation,), name) and relation.gap.size < 6 for name in relation.variables
        ):
            continue
        shared = {base for monomial in core_of(context, relation.gap).parts for base in monomial.powers}
        for base in dict.fromkeys(
            base for monomial in core.parts for base in monomial.powers if base in shared and base.term.variables
        ):
            if base.term.op == "var" and explicit_bounds((relation,), base.term.name):
                continue
            remainder = eliminated(goal, relation, base)
            if remainder and samples.supports(remainder >= 0) and samples.allows(core.term >= remainder):
                found.append((difficulty(context, remainder), relation, remainder))
    for left, relation, remainder in sorted(found, key=lambda option: option[0])[:2]:
        yield Move(0.05 + 0.02 * left if left < here else 0.6, partial(_use, relation, remainder))


def _use(relation: Relation, remainder: Term, node: Node) -> None:
    eliminate(node.saying(f"Use {relation}."), remainder, is_strict(relation))
