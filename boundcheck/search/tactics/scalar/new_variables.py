"""Changes of variable: name a subterm, and see whether a variable or a function goes away."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import partial

from ....kernel.evident.context import Context
from ....kernel.goal import Goal
from ....kernel.records.atoms import absolute
from ....numerics.evaluator import value_at
from ....terms import Relation, Term, fresh_name, var, variables_of
from ...proving.gaps import core_of, difficulty, is_call, is_whole_power
from ...proving.isolating import solve
from ...proving.plan import Move, Node, is_evident, tactic
from ...proving.samples import explicit_bounds, movable, samples_of
from .cases import cases_on, to_core
from .tidying import range_bounds

MOST_CANDIDATES = 8


def new_variable(goal: Goal, stem: str = "u") -> Term:
    bound = {part.index.name for part in goal.conclusion.gap.subterms(bound=True) if part.is_binder}
    return var(fresh_name(stem, goal.variables | bound))


def _candidates(gap: Term) -> list[Term]:
    """Function values and their arguments, and products and quotients that recur."""
    found, seen = [], set()
    for part in gap.subterms():
        if part.variables and is_call(part):
            found += [part, *(argument for argument in part.args if argument.args and argument.variables)]
        for argument in part.args:
            found += [argument] if argument in seen and len(argument.variables) > 1 else []
            seen.add(argument)
    return list(dict.fromkeys(found))


@tactic(0.04)
def namings(goal: Goal) -> Iterator[Move]:
    """A subterm that holds every occurrence of a variable takes that variable's place."""
    gap, u = goal.conclusion.gap, new_variable(goal)
    tangled = variables_of(r for r in goal.hypotheses if len(r.variables) > 1)
    found = []
    for whole in dict.fromkeys([gap, core_of(goal.context, gap).term]):
        for term in _candidates(whole):
            named = whole.replace({term: u})
            gone = term.variables - named.variables
            if gone and len(named.variables) > 1 and (len(gone) > 1 or _functions(named) < _functions(whole)):
                cost = 0.045 + 0.03 * (len(gone) == 1) + 0.25 * bool(gone & tangled) + 0.2 * bool(term.variables - gone)
                found.append(Move(cost + named.size / 1e5, partial(_change, whole, term, None, None)))
    yield from sorted(found, key=lambda move: move.cost)[:2]


@tactic(0.03, looks_for=["abs"])
def sizes(goal: Goal) -> Iterator[Move]:
    """A variable that occurs only as abs(x) needs no cases."""
    gap, u = goal.conclusion.gap, new_variable(goal)
    for name in sorted(gap.variables - variables_of(goal.hypotheses) - goal.integers):
        if name not in gap.replace({absolute(var(name)): u}).variables:
            yield Move(0.03, partial(_change, gap, absolute(var(name)), None, None), final=True)
            return


def _functions(term: Term) -> int:
    return sum(
        bool(part.variables) and part.op in ("log", "exp", "pow", "sqrt") and not is_whole_power(part) for part in term.subterms()
    )


@tactic(0.2)
def inversions(goal: Goal) -> Iterator[Move]:
    """Name a subterm, and write one of its variables in terms of the name."""
    context, gap = goal.context, goal.conclusion.gap
    here, u, found = difficulty(context, gap), new_variable(goal), []
    tangled = variables_of(r for r in goal.hypotheses if len(r.variables) > 1)
    candidates = [term for term in dict.fromkeys(_candidates(gap) + _candidates(core_of(context, gap).term)) if term.size < 25]
    for term in sorted(candidates, key=lambda term: -len(term.variables))[:MOST_CANDIDATES]:
        wider = _context_with(goal, term, u)
        for name in movable(term):
            inverse = solve(wider, term - u, name)
            if inverse is not None and inverse.size < 25:
                changed = gap.replace({term: u}).subs({name: inverse})
                left = difficulty(wider, changed) + 0.3 * (name in tangled)
                if left < here - 0.8:
                    found.append(Move(max(0.15, 0.55 - 0.2 * (here - left)), partial(_change, gap, term, name, inverse)))
    yield from sorted(found, key=lambda move: move.cost)[:3]


@tactic(0.18)
def units(goal: Goal) -> Iterator[Move]:
    """A variable that lies between two multiples of one term is measured in units of that term."""
    context, gap = goal.context, goal.conclusion.gap
    for name in movable(gap):
        bounds = [bound.right for bound in explicit_bounds(goal.hypotheses, name) if bound.right.variables]
        for one, other in itertools.combinations(bounds, 2):
            unit = context.form(one).monomial
            if unit == context.form(other).monomial and is_evident(goal, unit.term > 0):
                yield Move(0.18, partial(_scale, unit.term, [name], "Measure"))
                return


def _context_with(goal: Goal, term: Term, u: Term) -> Context:
    """Only the plainest bound is kept, so that candidates share their contexts."""
    plain = [u > 1, u >= 1, u > 0, u >= 0, u < 0]
    return goal.given(*[r for r in plain if goal.context.shows(r.subs({u.name: term}))][:1]).context


def _images(goal: Goal, term: Term, name: str, u: Term) -> list[Relation]:
    """Bounds on u = term that come from the variable's own bounds."""
    samples, found = samples_of(goal), []
    for bound in explicit_bounds(goal.hypotheses, name):
        image = term.subs({name: bound.right})
        if goal.context.obstacle(image) is None and (direction := samples.direction(term - image)):
            value, side = goal.context.form(image).term, ">" if direction > 0 else "<"
            found += [Relation(u, op, value) for op in (side, side + "=") if is_evident(goal, Relation(term, op, value))][:1]
    return found


def _change(whole: Term, term: Term, name: str | None, inverse: Term | None, node: Node) -> None:
    if whole is not node.goal.conclusion.gap:
        node = to_core(whole, core_of(node.goal.context, node.goal.conclusion.gap).scale.term, node)
    goal, u = node.goal, new_variable(node.goal)
    gone = {name} if name else term.variables - goal.conclusion.replace({term: u}).variables
    bounds = range_bounds(goal, term, u) + [
        r for old in sorted(gone) for r in _images(goal, term, old, u) if not r.right.variables & gone
    ]
    stated = [Relation(term, bound.op, bound.right) for bound in bounds]
    node = node.saying(f"Write {u} for {term}.").knowing(*stated)
    if name and inverse:
        node = node.knowing(var(name).eq(inverse.subs({u.name: term})))
        stated.append(var(name).eq(inverse.subs({u.name: term})))
    node = node.keeping(list(goal.hypotheses), [*goal.known, *stated]).then("name", variable=u, value=term)
    rest = [r for r in node.goal.hypotheses if r != u.eq(term)]
    if name and inverse:
        rest = [r for r in rest if name not in r.variables or len(r.variables) > 1 or len(term.variables) > 1]
        node = node.keeping([*rest, *bounds], list(node.goal.known)).then("substitute", old=var(name), new=inverse)
        node.keeping(list(node.goal.hypotheses), [])
    else:
        node.keeping([*rest, *bounds], [r for r in node.goal.known if not r.variables & gone])


@tactic(0.052)
def scalings(goal: Goal) -> Iterator[Move]:
    """If the gap is homogeneous in some variables, measure them in units of one."""
    context, gap = goal.context, goal.conclusion.gap
    names = [name for name in movable(gap) if name not in goal.integers]
    if not 2 <= len(names) <= 6:
        return
    for size in range(2, min(len(names), 4) + 1):
        for group in itertools.combinations(names, size):
            if not _seems_homogeneous(goal, group):
                continue
            for unit in (y for name in reversed(group) for y in (var(name), -var(name)) if is_evident(goal, y > 0)):
                others = [name for name in group if name not in unit.variables]
                scaled = gap.subs({name: var(name) * unit for name in others})
                if not unit.variables & core_of(context, scaled, weak=True).form.term.variables:
                    clean = not _breaks_hypotheses(goal, group)
                    yield Move(0.052 if clean else 0.35, partial(_scale, unit, others, "By homogeneity, measure"), final=clean)
                    return
            if not any(is_evident(goal, var(name).ne(0)) for name in group):
                x = var(group[-1])
                yield Move(0.35, partial(cases_on, x > 0 if samples_of(goal).direction(x) >= 0 else x < 0))
                return


def _breaks_hypotheses(goal: Goal, group: tuple[str, ...]) -> bool:
    doubled = {name: 2 * var(name) for name in group}
    return not all(samples_of(goal).allows(relation.subs(doubled)) for relation in goal.hypotheses if len(relation.variables) > 1)


def _seems_homogeneous(goal: Goal, group: tuple[str, ...]) -> bool:
    """g(4x)*g(x) = g(2x)^2 at the samples."""
    gap, checked = goal.conclusion.gap, 0
    for point in samples_of(goal).points[:12]:
        a, b, c = (value_at(gap, point | {name: point[name] * factor for name in group}) for factor in (1, 2, 4))
        if a.is_finite() and b.is_finite() and c.is_finite() and not b.contains(0):
            if abs(a * c / (b * b) - 1) > 1e-20:
                return False
            checked += 1
    return checked >= 3


def _scale(y: Term, names: list[str], verb: str, node: Node) -> None:
    node.saying(f"{verb} {', '.join(names)} in units of {y}.")
    for name in names:
        u = new_variable(node.goal)
        node = node.then("name", variable=u, value=var(name) / y).then("substitute", old=var(name), new=u * y)
        node = node.keeping([r for r in node.goal.hypotheses if r != u.eq(u * y / y)], list(node.goal.known))
