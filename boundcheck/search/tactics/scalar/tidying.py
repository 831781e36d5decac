"""Keeping a goal's domain plain: equalities used up, bounds explicit, and variables that no longer matter gone."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import partial

from ....kernel.evident.context import context_of
from ....kernel.evident.forms import UNITY, magnitude
from ....kernel.goal import Goal
from ....kernel.records.atoms import is_integer
from ....kernel.records.interval import fraction
from ....numerics.simplest import simplest_between
from ....terms import ZERO, Relation, Term, num, var, variables_of
from ...proving.gaps import by_variable, core_of, is_inequality, is_strict, like
from ...proving.isolating import solve
from ...proving.plan import Move, Node, is_evident, tactic
from ...proving.samples import explicit_bounds


@tactic(0)
def equalities(goal: Goal) -> Iterator[Move]:
    """A variable that the hypotheses fix gives way to its value."""
    context, options = goal.context, []
    for name in sorted(variables_of(goal.hypotheses)):
        x, bounds = var(name), explicit_bounds(goal.hypotheses, name)
        values = [(0, bound.right) for bound in bounds if bound.op == "=="]
        if len(bounds) > 1 or name in goal.integers:
            span = context.enclose(x)
            values += [(0, bound.right) for bound in bounds if bound.op in ("<=", ">=") and context.shows(x.eq(bound.right))]
            values += [(0, num(fraction(span.lo)))] if span.is_point else []
        for relation in goal.hypotheses if not values else ():
            if relation.op == "==" and name in relation.variables and (root := solve(context, relation.gap, name)):
                values += [(1, root)] if is_evident(goal, x.eq(root)) else []
        for penalty, value in values:
            loses_integer = name in goal.integers and not context.shows(is_integer(value))
            options.append(((loses_integer, penalty, value.op == "var", name), x, value))
    if options:
        (loses_integer, *_), x, value = min(options, key=lambda option: option[0])
        if loses_integer and value.args and value in goal.conclusion.gap.subterms():
            x, value = value, x
        yield Move(0, lambda node: node.saying(f"Put {x} = {value}.").then("substitute", old=x, new=value))
    else:
        yield from itertools.islice(_divisors_of_roots(goal), 1)


def _divisors_of_roots(goal: Goal) -> Iterator[Move]:
    """An equality A*x == B fixes x once A is known not to vanish, and A has the sign of B/x."""
    context = goal.context
    for relation in (relation for relation in goal.hypotheses if relation.op == "=="):
        for name in sorted(relation.variables):
            root = solve(context, relation.gap, name)
            obstacle = root and context.obstacle(root)
            if root and obstacle and obstacle.part.op == "div":
                divisor = obstacle.part.args[1]
                value = context.form(root * divisor).term / var(name)
                for op in (op for op in "><" if is_evident(goal, Relation(value, op, ZERO))):
                    if is_evident(goal, divisor.eq(value)):
                        yield Move(0, partial(_sign_by_value, Relation(divisor, op, ZERO), value))


def _sign_by_value(sign: Relation, value: Term, node: Node) -> None:
    proof, _ = node.apply("cut", lemma=sign)
    proof.saying("", summarised=True).apply("substitute", old=sign.left, new=value)


def range_bounds(goal: Goal, term: Term, x: Term) -> list[Relation]:
    """Simple numbers that evidently bound the term, as bounds on x."""
    span, found = goal.context.enclose(term), []
    for end, op in ((span.lo, ">"), (span.hi, "<")):
        if end.is_zero() or 1e-30 < abs(end) < 1e30:
            exact = fraction(end)
            near = simplest_between(exact - abs(exact) / 10**30, exact + abs(exact) / 10**30)
            outer = simplest_between(*sorted([exact, exact + abs(exact) / 50 * (1 if op == "<" else -1)]))
            options = [
                Relation(term, op + equal, num(c))
                for c in ([near] if near.denominator < 10**9 else []) + [outer]
                for equal in ("", "=")
            ]
            found += [Relation(x, r.op, r.right) for r in options if goal.context.shows(r)][:1]
    return found


def _is_simple(relation: Relation) -> bool:
    return is_inequality(relation) and any(a.op == "var" and not b.variables for a, b in (relation.sides, relation.sides[::-1]))


def _explicit(goal: Goal, simple: Goal, relation: Relation) -> list[Relation]:
    """Simpler relations that say as much, given the bounds in `simple`."""
    if not is_inequality(relation):
        return [relation]
    small, large = relation.sides if relation.op[0] == "<" else relation.sides[::-1]
    op = relation.op.replace(">", "<")
    is_explicit = any(a.op == "var" and a.name not in b.variables for a, b in (relation.sides, relation.sides[::-1]))
    if small.op == "abs" and not is_explicit:
        return [Relation(small.args[0], op, large), Relation(-large, op, small.args[0])]
    if small.op == "max" or large.op == "min":
        return [Relation(a, op, large) for a in small.args] if small.op == "max" else [Relation(small, op, b) for b in large.args]
    if is_explicit:
        return [relation]
    core = core_of(simple.context, relation.gap)
    for name in sorted(core.form.term.variables, key=lambda name: (name in goal.integers, name)):
        groups = by_variable(core.parts, name)
        slope = groups.get(simple.context.form(var(name)))
        if slope and len(set(groups) - {UNITY}) == 1 and not slope.term.variables and core.term.size < 12:
            root = simple.context.form(-groups[UNITY].term / slope.term).term if UNITY in groups else num(0)
            options = [Relation(var(name), side + op[1:], root) for side in "<>"]
            return [option for option in options if is_evident(goal, option)][:1] or [relation]
    return [like(simple.asking(relation), core.term)] if core.term.size + 2 < relation.gap.size else [relation]


def _integer_bound(goal: Goal, relation: Relation) -> Relation:
    """Between integers, a strict bound is a weak one a step further in."""
    form = goal.context.form(relation.gap)
    if not is_strict(relation) or not form.powers or not goal.context.is_whole(form.monomial):
        return relation
    bound = relation if relation.left.op == "var" else relation.mirrored()
    step = magnitude(form.coefficient) * (1 if bound.op == ">" else -1)
    return Relation(bound.left, bound.op + "=", goal.context.form(bound.right + step).term)


def _tightest(goal: Goal, relations: list[Relation], name: str) -> list[Relation]:
    """One constant bound on each side of the variable, strict if it evidently is."""
    x, context, kept = var(name), goal.context, []
    bounds = explicit_bounds(tuple(relations), name) + range_bounds(goal, x, x)
    for side in "><":
        best = None
        for bound in (bound for bound in bounds if bound.op[0] == side):
            if best is None or context_of().shows(Relation(bound.right, side, best.right)):
                best = bound
        if best is not None:
            strict = Relation(x, side, best.right)
            kept.append(_integer_bound(goal, strict if context.shows(strict) else best))
    return kept


@tactic(0)
def tidy(goal: Goal) -> Iterator[Move]:
    relations = _projected(goal, [relation for relation in goal.hypotheses if relation.variables])
    names = sorted(variables_of(relations))
    simple = goal.keeping((r for name in names for r in _tightest(goal, list(filter(_is_simple, relations)), name)), ())
    others = []
    for relation in relations:
        if not _is_simple(relation) and not is_evident(simple, relation):
            others += _explicit(goal, simple, relation)
    others = [new if is_evident(goal, new := _integer_bound(goal, old)) else old for old in others]
    wanted = _projected(goal, [*simple.hypotheses, *others])
    alive = variables_of([goal.conclusion, *wanted])
    known = [relation for relation in goal.known if relation.variables <= alive and relation not in wanted]
    if (
        set(map(_canonical, wanted)) != set(map(_canonical, goal.hypotheses))
        or len(known) < len(goal.known)
        or not goal.integers <= alive
    ):
        yield Move(0, partial(_restate, wanted, known))


def _restate(wanted: list[Relation], known: list[Relation], node: Node) -> None:
    rest = node.knowing(*wanted)
    rest.keeping(wanted, known)
    while node is not rest:
        node.children[0].summarised = True
        node = node.children[-1]


def _canonical(relation: Relation) -> Relation:
    return relation.mirrored() if relation.op[0] == ">" else relation


def _projected(goal: Goal, relations: list[Relation]) -> list[Relation]:
    """Without the variables that the conclusion lacks, where they are only bounded explicitly or not connected to it."""
    for name in sorted(variables_of(relations) - goal.conclusion.variables):
        own = [relation for relation in relations if name in relation.variables]
        bounds = explicit_bounds(tuple(own), name)
        lows, highs = ([bound for bound in bounds if bound.op[0] == side] for side in "><")
        if len(lows) + len(highs) == len(own) and len(lows) * len(highs) <= 6:
            pairs = (Relation(a.right, "<" if is_strict(a) or is_strict(b) else "<=", b.right) for a in lows for b in highs)
            relations = [relation for relation in relations if relation not in own] + [pair for pair in pairs if pair.variables]
    reached = goal.conclusion.variables
    for _ in relations:
        reached |= variables_of(relation for relation in relations if relation.variables & reached)
    return list(dict.fromkeys(relation for relation in relations if relation.variables & reached))


@tactic(0.012)
def narrowing(goal: Goal) -> Iterator[Move]:
    """Forget the variables that the conclusion lacks, if it seems true without them."""
    needed = goal.conclusion.variables
    if not variables_of(goal.hypotheses) <= needed:
        kept = [relation for relation in goal.hypotheses if relation.variables <= needed]
        yield Move(0.012, lambda node: node.keeping(kept, [relation for relation in goal.known if relation.variables <= needed]))


@tactic(0.035)
def punctures(goal: Goal) -> Iterator[Move]:
    """A domain with a != b is two domains."""
    for relation in goal.hypotheses:
        if relation.op == "!=":
            yield Move(0.05, partial(_either_side, relation), final=True)
            return


def _either_side(relation: Relation, node: Node) -> None:
    below, above = relation.left < relation.right, relation.left > relation.right
    rest = [other for other in node.goal.hypotheses if other != relation]
    for half, side in zip(node.apply("split", on=below), (below, above), strict=True):
        half.knowing(side).keeping([*rest, side], list(node.goal.known))
