"""When a step that does not follow is a slip. A counterexample alone shows only that some hypothesis is missing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ..normalising.word_polynomials import Poly, TooLong, atoms_of, minus
from ..notation.nodes import Node, added, node, terms_of
from ..notation.vocabulary import ORDERS
from ..steps import Step
from .evident_signs import Signs, assumed
from .monotone import Core, part_at
from .premises import MIRRORED, Link, Setting
from .routes import Move, Route, Search, applied
from .small_edits import Edit, edits
from .typical_values import failures, plain_unknowns

#: How many of the nearest routes are tried with each edit.
ROUTES = 8


class Suspicion(NamedTuple):
    #: The part of the step that is refuted, and the moves whose hypotheses the witness must meet.
    core: Core
    moves: tuple[Move, ...]
    evidence: str
    #: The repaired part and the route to it, with the edit in words.
    repaired: Core | None = None
    route: Route | None = None
    change: str = ""
    #: Whether the moves start from the opposite inequality.
    is_reversed: bool = False


def _symbols(poly: Poly) -> frozenset[str]:
    return frozenset().union(*[base.symbols for base in atoms_of(poly)])


def _is_telling(route: Route) -> bool:
    """Whether a step that misses this route by a little is wrong, rather than about something else."""
    return all(move.premise.is_close for move in route.moves)


def _replayed(setting: Setting, route: Route, sides: Node) -> Node | None:
    for move in route.moves:
        if move.path is not None and part_at(sides, move.path) is not move.premise.link.left:
            return None
        sides = sides if move.multiple else applied(move, sides)
    return sides


def near_misses(setting: Setting, signs: Signs, core: Core, search: Search) -> Iterator[Suspicion]:
    """One small edit makes the step follow with nothing to spare, from hypotheses that the paper ties to it."""
    normaliser, link = setting.normaliser, search.link
    start = node("pair", link.left, link.right)
    for route in [route for route in search.near if _is_telling(route) and route.gap][:ROUTES]:
        is_derived = any(move.premise.link.op != "==" or move.premise.source for move in route.moves)
        symbols, taken = _symbols(route.gap), route.taken
        spare = sorted((base for base in atoms_of(route.gap) if base.op in ("sym", "sub")), key=lambda base: base.order)[:3]
        for side in (1, 0):
            terms = terms_of(start.args[side])
            for at, term in enumerate(terms):
                moved = _equalities_applied(route, term)
                if len(symbols - moved.symbols - term.symbols) > 1:
                    continue
                for edit in edits(term, spare):
                    with suppress(TooLong):
                        sides = [*start.args]
                        sides[side] = added([*terms[:at], edit.tree, *terms[at + 1 :]])
                        after = _replayed(setting, route, start.rebuilt(sides)) if sides[0] is not sides[1] else None
                        if after is None or not normaliser.is_zero(
                            minus(Link(after.args[0], "<=", after.args[1]).gap(normaliser), taken)
                        ):
                            continue
                        if _convinces(signs, route, edit, search.is_equality, is_derived):
                            repaired = Link(sides[0], "<=" if link.op == "<" and not is_derived else link.op, sides[1])
                            if core.link.op[0] == ">":
                                repaired = Link(sides[1], MIRRORED[repaired.op], sides[0])
                            evidence = f"With one {edit.kind} changed it follows exactly."
                            yield Suspicion(
                                core, route.moves, evidence, replace(core, link=repaired), replace(route, gap={}), edit.words
                            )


def _equalities_applied(route: Route, term: Node) -> Node:
    pair = node("pair", term)
    for move in route.moves:
        pair = applied(move, pair) if move.path is None and not move.multiple else pair
    return pair.args[0]


def _convinces(signs: Signs, route: Route, edit: Edit, is_equality: bool, is_derived: bool) -> bool:
    """An inequality is meant to lose something, so an edit that only makes an identity of it shows little."""
    if not is_equality and not any(move.premise.link.op != "==" for move in route.moves):
        return False
    share = failures(signs, route.gap, is_equality)
    return share is not None and share >= (0.25 if edit.kind == "sign" or edit.is_hidden else 0.9)


def reversals(setting: Setting, signs: Signs, core: Core) -> Iterator[Suspicion]:
    """The opposite inequality follows, and not because the sides are equal."""
    link = core.link
    if link.op == "==":
        return
    opposite = Link(link.left, {"<": ">=", ">": "<="}.get(link.op, MIRRORED[link.op]), link.right)
    search = Search(setting, signs, opposite, expansions=4)
    route = search.found or search.conditional
    if route and _is_telling(route) and (route.gap or any(move.premise.link.op != "==" for move in route.moves)):
        if all(unknown.op == "sym" for unknown in assumed(route.slack)):
            yield Suspicion(
                core,
                route.moves,
                "The opposite inequality follows.",
                replace(core, link=opposite),
                route,
                "Reverse the inequality.",
                True,
            )


def plain_algebra(setting: Setting, signs: Signs, core: Core, search: Search) -> Iterator[Suspicion]:
    """Both sides are in the same unknowns, and the step fails wherever a paper might mean it."""
    for route in [route for route in search.near if _is_telling(route) and route.gap][:ROUTES]:
        if any(move.multiple or move.premise.link.op != "==" for move in route.moves):
            continue
        left, right = (plain_unknowns(signs, setting.normaliser.poly(side)) for side in route.sides.args)
        if left and left == right and failures(signs, route.gap, search.is_equality) == 1:
            yield Suspicion(
                core, route.moves, "Both sides are plain algebra in the same unknowns, and it fails at every point tried."
            )


def against_the_chain(step: Step) -> bool:
    """Whether this inequality alone points the other way from the rest of its chain, which then concludes nothing."""
    ways = [ORDERS.get(sign, "=")[0] for sign in step.signs]
    own = ways[step.at]
    others = [way for at, way in enumerate(ways) if at != step.at and way != "="]
    return own != "=" and bool(others) and own not in others
