"""The triangle inequality, with each variable measured from the middle of its range."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce
from operator import add, mul

from ....kernel.goal import Goal
from ....kernel.records.atoms import absolute
from ....terms import Relation, Term, num, var
from ...proving.gaps import is_inequality, is_strict, is_whole_power, signed_summands
from ...proving.plan import Move, Node, tactic
from ...proving.samples import samples_of
from .cases import cases_on, normalised
from .replacing import polarity, replace

MOST_TERMS = 8
_P, _Q, _S, _T = map(var, ("p", "q", "s", "t"))
#: For a variable, that its distance from the middle of its range is at most the radius.
Radii = dict[str, Relation]


@tactic(0.045, looks_for=["abs"])
def triangle(goal: Goal) -> Iterator[Move]:
    gap = goal.conclusion.gap
    sizes = [part for part in dict.fromkeys(gap.subterms()) if part.op == "abs" and len(part.variables) > 1]
    for part in sizes if is_inequality(goal.conclusion) and gap.is_scalar else ():
        if polarity(goal, part) != "<=" or not (radii := _radii(goal, part.variables - gap.replace({part: num(0)}).variables)):
            continue
        offsets = {name: relation.left.args[0] for name, relation in radii.items()}
        # Multiplied out, each variable stands for its offset from the middle.
        centred = part.args[0].subs({name: 2 * var(name) - offset for name, offset in offsets.items()})
        terms = signed_summands(goal.context.form(centred).term)
        if 1 < len(terms) <= MOST_TERMS:
            whole = reduce(add, terms)
            if samples_of(goal).supports(gap.replace({part: _bound(whole, radii).right}) >= 0):
                yield Move(0.045, partial(_by_parts, part, whole, radii))


def _radii(goal: Goal, names: frozenset[str]) -> Radii:
    """For those that just two conditions bound, from either side and by the other variables."""
    found, form = {}, goal.context.form
    for name in sorted(names):
        own = [side for relation in goal.hypotheses if name in relation.variables for side in _both_sides(relation)]
        ends = [_linear_root(goal, relation.gap, name) for relation in own if is_inequality(relation)]
        if len(own) == len(ends) == 2 and ends[0] and ends[1] and not names & (ends[0] + ends[1]).variables:
            radius = (ends[1] - ends[0]) / 2
            size = absolute(form(var(name) - (ends[0] + ends[1]) / 2).term)
            radius = form(radius if samples_of(goal).direction(radius) >= 0 else -radius).term
            found[name] = Relation(size, "<" if all(map(is_strict, own)) else "<=", radius)
    return found


def _linear_root(goal: Goal, gap: Term, name: str) -> Term | None:
    context, start = goal.context, gap.subs({name: num(0)})
    if context.obstacle(start):
        return None
    slopes = (slope for slope in (1, -1) if context.shows(gap.eq(start + slope * var(name))))
    return next((context.form(-slope * start).term for slope in slopes), None)


def _both_sides(relation: Relation) -> list[Relation]:
    rising = relation.mirrored() if relation.op[0] == ">" else relation
    if rising.left.op != "abs":
        return [relation]
    return [Relation(inside, rising.op, rising.right) for inside in (rising.left.args[0], -rising.left.args[0])]


def _halves(term: Term) -> tuple[Term, Term] | None:
    if is_whole_power(term) and 2 <= term.args[1].value <= MOST_TERMS:
        return reduce(mul, [term.args[0]] * int(term.args[1].value - 1)), term.args[0]
    return (term.args[0], term.args[1]) if term.op in ("add", "mul") else None


def _bound(term: Term, radii: Radii) -> Relation:
    """That the term is at most some size, with the offsets put back in."""
    size = absolute(term.subs({name: relation.left.args[0] for name, relation in radii.items()}))
    if term.op == "var" and term.name in radii:
        return radii[term.name]
    if term.op == "neg":
        inner = _bound(term.args[0], radii)
        return Relation(size, inner.op, inner.right)
    if not (halves := _halves(term)) or (term.op != "add" and term.variables.isdisjoint(radii)):
        return size <= size
    one, other = (_bound(half, radii) for half in halves)
    if term.op == "add":
        return Relation(size, "<" if is_strict(one) or is_strict(other) else "<=", one.right + other.right)
    return Relation(size, other.op if term.args[0].op == "num" else "<=", one.right * other.right)


def _showing(node: Node, term: Term, radii: Radii) -> Node:
    wanted, halves = _bound(term, radii), _halves(term)
    if term.op == "neg":
        return _showing(node, term.args[0], radii)
    if not halves or wanted.left is wanted.right:
        if (rest := node.knowing(wanted)) is not node:
            cases_on(wanted.left.args[0] >= 0, node.children[0].saying("", summarised=True))
        return rest
    node = reduce(lambda at, half: _showing(at, half, radii), halves, node)
    if term.op == "mul" and term.args[0].op == "num":
        return node
    one, other = (_bound(half, radii) for half in halves)
    joined = add if term.op == "add" else mul
    general = Goal(
        Relation(absolute(joined(_P, _Q)), wanted.op, joined(_S, _T)),
        (Relation(absolute(_P), one.op, _S), Relation(absolute(_Q), other.op, _T)),
    )
    rest = node.instance_of(general, {"p": one.left.args[0], "q": other.left.args[0], "s": one.right, "t": other.right}).rest
    node.children[0].summarised = True
    return rest


def _by_parts(part: Term, whole: Term, radii: Radii, node: Node) -> None:
    bound = _bound(whole, radii)
    rest = _showing(node.saying(f"By the triangle inequality, {Relation(part, bound.op, bound.right)}."), whole, radii)
    normalised(replace(rest, part, "<=", bound.right).back_to(node.goal))
