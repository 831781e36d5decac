"""Tactics that follow a gap's structure: definedness, factors, cases, and one function applied to both sides."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from ...kernel.atoms import ATOMS, exp, log
from ...kernel.forms import UNITY, Form, Polynomial, polynomial_term
from ...kernel.goal import Goal
from ...kernel.normal import summands
from ...kernel.signs import NEGATIVE, NOUGHT, POSITIVE, decided
from ...terms import ONE, Relation, Term, num
from .plan import Move, Node, domain_cases, is_evident
from .samples import samples_of
from .shape import (
    by_base,
    compare,
    core_of,
    difficulty,
    is_algebraic,
    is_inequality,
    is_strict,
    is_transcendental,
    like,
    powers_in,
    total,
)

KINKS = ("abs", "min", "max", "floor", "ceil")


def definedness(goal: Goal) -> Iterator[Move]:
    """Prove the condition that the innermost doubtful part needs; or, if that differs from place to place, split."""
    obstacle = goal.context.obstacle(goal.conclusion.gap)
    if obstacle is None or obstacle.certain:
        return
    samples, cases = samples_of(goal), domain_cases(obstacle.part)
    missing = [[condition for condition in case if not is_evident(goal, condition)] for case in cases]
    for conditions in missing:
        if conditions and all(map(samples.allows, conditions)):
            yield Move(0, lambda node, conditions=conditions: node.knowing(*conditions))  # type: ignore[misc]
    for conditions in missing[:1] if len(cases) > 1 else ():
        for condition in conditions[:1]:
            yield Move(0.3, partial(cases_on, condition))


def cases_on(relation: Relation, node: Node) -> list[Node]:
    return node.defining(*relation.sides).saying(f"Take {relation} and {relation.negated()} in turn.").apply("split", on=relation)


def simplification(goal: Goal) -> Iterator[Move]:
    """Go over to the normal form where that loses a variable, or is much shorter."""
    gap, context = goal.conclusion.gap, goal.context
    core = core_of(context, gap, weak=goal.conclusion.op in ("<=", ">=", "=="))
    if core.form.term.variables < gap.variables or _binders(core.form.term) < _binders(gap):
        yield Move(0, partial(to_core, core.term, core.scale.term), final=True)
    elif (opened := _without_decided_kinks(goal, gap)) is not gap:
        yield Move(0, partial(to_core, opened, ONE), final=True)
    elif (tidied := context.form(gap).term).size * 1.5 < gap.size:
        yield Move(0, partial(to_core, tidied, ONE), final=True)


def to_core(core: Term, scale: Term, node: Node) -> Node:
    wanted = like(node.goal, core)
    if wanted == node.goal.conclusion:
        return node
    return node.defining(scale).then("rewrite", to=wanted, **({} if scale is ONE else {"factor": scale}))


def _binders(term: Term) -> int:
    return sum(part.op in ("sum", "prod") for part in term.subterms())


def _kinks(term: Term) -> int:
    return sum(part.op in KINKS for part in term.subterms())


def _without_decided_kinks(goal: Goal, term: Term) -> Term:
    for part in term.subterms():
        if part.op in KINKS and _kinks(plain := goal.context.form(part).term) < _kinks(part):
            return _without_decided_kinks(goal, term.replace({part: plain}))
    return term


def factors(goal: Goal) -> Iterator[Move]:
    """A product has the sign of its factors."""
    context, samples = goal.context, samples_of(goal)
    weak = goal.conclusion.op in ("<=", ">=")
    core = core_of(context, goal.conclusion.gap, weak).form
    if goal.conclusion.op == "==" or not core.powers or list(core.powers.values()) == [1]:
        return
    wanted, changing = [], []
    for base, exponent in core.powers.items():
        direction, term = samples.direction(base.term), base.term
        if direction:
            wanted.append(Relation(term, (">" if direction > 0 else "<") + "=" * (weak and exponent > 0), num(0)))  # type: ignore[operator]
        elif exponent % 2 == 0:  # type: ignore[operator]
            wanted.append(term.ne(0))
        else:
            changing.append(term)
    if len(changing) > 1 or (changing and goal.conclusion.op != "!="):
        yield Move(0.1, partial(cases_on, min(changing, key=lambda term: (difficulty(context, term), term.size)) >= 0))
    else:
        wanted += [term.ne(0) for term in changing]
        yield Move(
            0.02,
            lambda node: node.saying(f"It factors as {context.form(goal.conclusion.gap)}.").knowing(*wanted).apply("evident"),
        )


def two_sided(goal: Goal) -> Iterator[Move]:
    """An equality is two inequalities, and a disequality one."""
    left, right = goal.conclusion.sides
    if goal.conclusion.op == "==":
        yield Move(
            0.5, lambda node: node.saying("Show both inequalities.").knowing(left <= right, left >= right).apply("evident")
        )
    elif goal.conclusion.op == "!=" and (direction := samples_of(goal).direction(left - right)):
        yield Move(
            0,
            lambda node: node.then("rewrite", to=left > right) if direction > 0 else node.knowing(left < right).apply("evident"),
        )


def kinks(goal: Goal) -> Iterator[Move]:
    """Open an abs, min or max, or set aside the points where the base of a power is 0. The innermost comes first."""
    context, samples = goal.context, samples_of(goal)
    for part in context.form(goal.conclusion.gap).term.subterms(bound=True):
        if part.op in ("abs", "min", "max"):
            test = part.args[0] >= (0 if part.op == "abs" else part.args[1])
        elif part.op == "pow" and part.args[1].op != "num" and not decided(context.signs(part.args[0])):
            test = part.args[0] > 0 if context.signs(part.args[0]) & POSITIVE else part.args[0] < 0
        else:
            continue
        if not test.variables <= goal.conclusion.variables or context.obstacle(test.gap):
            continue
        if samples.allows(test) or (part.op != "pow" and samples.allows(test := test.left <= test.right)):
            yield Move(0.02, lambda node, test=test: node.knowing(test))  # type: ignore[misc]
        yield Move(0.05, partial(cases_on, test))
        return


def hidden_signs(goal: Goal) -> Iterator[Move]:
    """The normal form can open a logarithm or a root once the signs of the factors under it are known."""
    context, samples, wanted = goal.context, samples_of(goal), []
    for part in goal.conclusion.gap.subterms():
        if part.op in ("log", "sqrt", "log2") or (
            part.op == "pow" and (part.args[1].op != "num" or part.args[1].value.denominator > 1)
        ):
            inside = context.form(part.args[0])
            for base in inside.powers if len(inside.powers) > 1 else ():
                if (
                    context.base_signs(base) & POSITIVE
                    and context.base_signs(base) & NEGATIVE
                    and (direction := samples.direction(base.term))
                ):
                    strict = not samples.signs(base.term) & NOUGHT
                    wanted.append(Relation(base.term, (">" if direction > 0 else "<") + "=" * (not strict), num(0)))
    if wanted:
        yield Move(0.02, lambda node: node.knowing(*wanted))


def two_sides(goal: Goal) -> Iterator[tuple[Term, Term, Term]]:
    """Ways to write the gap as scale*(large - small): as it stands, and multiplied out."""
    context, samples = goal.context, samples_of(goal)
    signed = [part if sign > 0 else -part for sign, part in summands(goal.conclusion.gap)]
    seen = set()

    def fresh(small: Term, large: Term) -> bool:
        key = (context.form(small / large)).key
        return not (key in seen or seen.add(key))  # type: ignore[func-returns-value]

    options = [(goal.conclusion.sides if goal.conclusion.op[0] == "<" else goal.conclusion.sides[::-1], ONE)]
    for direction in (1, -1):
        lone = [term for term in signed if samples.direction(term) == direction]
        if len(lone) == 1 and len(signed) > 1:
            rest = total(term for term in signed if term is not lone[0])
            options.append(((-rest, lone[0]) if direction > 0 else (-lone[0], rest), ONE))
    core = core_of(context, goal.conclusion.gap, weak=not is_strict(goal.conclusion))
    for base in dict.fromkeys(
        b for m in core.parts for b, e in m.powers.items() if not isinstance(e, int) or b.term.op == "gamma"
    ):
        groups = [(key.term * c.term if key != UNITY else c.term) for key, c in by_base(core.parts, base).items()]
        if len(groups) == 2:
            large, small = groups if samples.direction(groups[0]) > 0 else groups[::-1]
            options.append(((-small, large), core.scale.term))
    for (small, large), scale in options:
        if samples.direction(small) > 0 and samples.direction(large) > 0 and fresh(small, large):
            yield context.form(small).term, context.form(large).term, scale


def both_sides(goal: Goal) -> Iterator[Move]:
    """Take logarithms of products of powers, raise roots to a power, and exponentiate sums of logarithms."""
    if not is_inequality(goal.conclusion):
        return
    context, samples = goal.context, samples_of(goal)
    here = difficulty(context, goal.conclusion.gap)
    for small, large, scale in two_sides(goal):
        ratio = context.form(small / large)
        exponents = [e for b, e in ratio.powers.items() if b.term.variables or isinstance(e, Form)]
        grows = any(isinstance(e, Form) or abs(e) > 8 or e.denominator > 8 for e in exponents)
        if grows or any(base.term.op in ("gamma", "prod") for base in ratio.powers):
            if not samples.allows(small > 0):
                yield Move(0.25, partial(cases_on, small > 0))
            else:
                mixed = any(
                    isinstance(e, Form) and is_transcendental(b, e)
                    for base in ratio.powers
                    for m in base.parts
                    for b, e in powers_in(m)
                )
                nested = any(
                    base.term.op not in ("gamma", "prod", "log") and not is_algebraic(base.form) for base in ratio.powers
                )
                easier = not nested or (mixed and difficulty(context, log(large) - log(small)) < here + 0.8)
                yield Move(0.05 + 0.07 * nested if easier else 0.45, partial(_reflect, "log", small, large, scale, None))
        degree = math.lcm(*(e.denominator for e in exponents if not isinstance(e, Form)))
        if 1 < degree <= 8 and not grows:
            raised = large**degree - small**degree
            yield Move(
                0.15 if difficulty(context, raised) < here + 0.5 else 0.5,
                partial(_reflect, "pow", small, large, scale, num(degree)),
            )
    yield from _exponentiate(goal)
    yield from _strip(goal)


def _reflect(function: str, small: Term, large: Term, scale: Term, degree: Term | None, node: Node) -> None:
    wanted = compare(node.goal, small, large)
    node = node.saying(
        {"log": "Take logarithms.", "exp": "Exponentiate."}.get(function) or f"Raise both sides to the power {degree}."
    )
    if wanted != node.goal.conclusion:
        node = node.defining(scale).then("rewrite", to=wanted, factor=scale)
    node = node.defining(small, large)
    if function == "log":
        node = node.knowing(small > 0, large > 0)
    *premises, rest = node.apply(
        "fact", name=f"{function}.reflects{'_strictly' * is_strict(wanted)}", at=[small, large, *[degree] * bool(degree)]
    )
    rest.apply("evident")
    normalised(premises[-1])


def normalised(node: Node) -> Node:
    """Go on with the gap in normal form."""
    gap, context = node.goal.conclusion.gap, node.goal.context
    if context.obstacle(gap) or is_evident(node.goal, node.goal.conclusion):
        return node
    core = core_of(context, gap)
    return (
        to_core(core.term, core.scale.term, node) if not core.scale.term.variables else to_core(context.form(gap).term, ONE, node)
    )


def _exponentiate(goal: Goal) -> Iterator[Move]:
    core = core_of(goal.context, goal.conclusion.gap, weak=not is_strict(goal.conclusion))
    logs = {m: c for m, c in core.parts.items() if m.term.op == "log" and m.term.variables}
    rest = {m: c for m, c in core.parts.items() if m not in logs}
    if not logs:
        return
    unit = Fraction(math.gcd(*(c.numerator for c in logs.values())), math.lcm(*(c.denominator for c in logs.values())))
    if max(abs(c) for c in logs.values()) <= 12 * unit:
        large: Polynomial = {m: c / unit for m, c in core.parts.items() if c > 0}
        small: Polynomial = {m: -c / unit for m, c in core.parts.items() if c < 0}
        pure = not polynomial_term(rest).variables
        if (
            pure
            or difficulty(goal.context, exp(polynomial_term(large)) - exp(polynomial_term(small)))
            < difficulty(goal.context, core.term) - 0.5
        ):
            yield Move(
                0.05 if pure else 0.5,
                partial(_reflect, "exp", polynomial_term(small), polynomial_term(large), core.scale.scaled(unit).term, None),
            )


def _strip(goal: Goal) -> Iterator[Move]:
    """f(a) <= f(b) from a <= b."""
    core = core_of(goal.context, goal.conclusion.gap, weak=not is_strict(goal.conclusion))
    if len(core.parts) == 2 and sum(core.parts.values()) == 0:
        small, large = (monomial.term for monomial in sorted(core.parts, key=core.parts.__getitem__))
        if small.op == large.op and small.op in ATOMS and ATOMS[small.op].monotone and small.op not in ("log", "exp"):
            yield Move(0.02, partial(_keep, small, large))


def _keep(small: Term, large: Term, node: Node) -> None:
    ends = [small.args[0], large.args[0]][:: ATOMS[small.op].monotone]
    node.saying(f"{small.op} is monotone.").using(
        f"{small.op}.keeps{'_strictly' * is_strict(node.goal.conclusion)}", *ends
    ).apply("evident")


def sharing(goal: Goal) -> Iterator[Move]:
    """Sort the summands into two groups, each of which has the sign by itself."""
    if not is_inequality(goal.conclusion):
        return
    context, samples = goal.context, samples_of(goal)
    core = core_of(context, goal.conclusion.gap, weak=not is_strict(goal.conclusion))
    written = [part if sign > 0 else -part for sign, part in summands(goal.conclusion.gap)]
    multiplied = [monomial.scaled(c).term for monomial, c in core.parts.items()]
    here, found = difficulty(context, goal.conclusion.gap), []
    for terms, scale in ((written, ONE), (multiplied, core.scale.term)):
        if not 3 <= len(terms) <= 9:
            continue
        floats = _scaled_rows(goal, terms)
        for size in range(1, len(terms) // 2 + 1):
            for group in itertools.combinations(range(len(terms)), size):
                if all(-1e-12 <= (part := sum(row[i] for i in group)) <= sum(row) + 1e-12 for row in floats):
                    first, second = (total(terms[i] for i in range(len(terms)) if (i in group) == side) for side in (True, False))
                    if len(found) < 12 and samples.allows(first >= 0) and samples.allows(second >= 0):
                        found.append(
                            (difficulty(context, first), difficulty(context, second), first, second, total(terms), scale)
                        )
    for a, b, first, second, whole, scale in sorted(found, key=lambda option: max(option[:2]) + min(option[:2]) / 4)[:2]:
        yield Move(0.15 if max(a, b) < here - 0.6 else 0.5, partial(_share, first, second, whole, scale))


def _scaled_rows(goal: Goal, terms: list[Term]) -> list[list[float]]:
    """The terms' values at each sample, as shares of the largest."""
    rows = []
    for row in zip(*map(samples_of(goal).values, terms), strict=True):
        if all(value.is_finite() for value in row) and (largest := max(abs(value.mid()).mid() for value in row)) > 0:
            rows.append([float(value / largest) for value in row])
    return rows


def _share(first: Term, second: Term, whole: Term, scale: Term, node: Node) -> None:
    goal = node.goal
    node = to_core(
        whole, scale, node.saying(f"Each of {goal.context.form(first)} and {goal.context.form(second)} has the sign by itself.")
    )
    strict = is_strict(goal.conclusion) and not samples_of(goal).signs(first) & NOUGHT and not is_evident(goal, second > 0)
    node.apply("via", bound=second, **({"strict": True} if strict else {}))
