"""When a step that does not follow is a slip. A counterexample alone shows only that some hypothesis is missing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ..normalising.word_polynomials import Monomial, Poly, TooLong, atoms_of, minus
from ..notation.nodes import Node, added, node, terms_of
from ..notation.vocabulary import ORDERS
from ..steps import Step
from .evident_signs import Signs, assumed
from .monotone import Core, part_at
from .moves import Move, Route, applied
from .premises import MIRRORED, Link, Setting
from .routes import Search
from .small_edits import Edit, edits
from .typical_values import failures, is_closed, plain_unknowns

#: How many of the nearest routes are tried, each with how many edits.
ROUTES, MOST_EDITS = 6, 300
KINDS, WEIGHING = ("any",), ("sign", "factor", "index", "term")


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
    #: Whether the edit is inside an unknown.
    is_hidden: bool = False


def _is_telling(route: Route) -> bool:
    """Whether a step that misses this route by a little is wrong, rather than about something else."""
    return all(move.premise.is_close for move in route.moves)


def _replayed(route: Route, sides: Node) -> Node | None:
    for move in route.moves:
        if move.path is not None and part_at(sides, move.path) is not move.premise.link.left:
            return None
        sides = sides if move.multiple else applied(move, sides)
    return sides


def near_misses(setting: Setting, signs: Signs, core: Core, search: Search) -> Iterator[Suspicion]:
    """One small edit makes the step follow with nothing to spare, from hypotheses that the paper ties to it."""
    for route in _nearest(setting, search):
        # An inequality is meant to lose something, so an edit that only makes an identity of it shows little.
        if not search.is_equality and all(move.premise.link.op == "==" for move in route.moves):
            continue
        for edit, repaired, gap in _edited(setting, core, search, route):
            # What holds of one index may well hold of another.
            is_analogy = (
                edit.is_hidden
                and route.moves
                and all(len(setting.normaliser.poly(side)) == 1 for side in (core.link.left, core.link.right))
            )
            if setting.normaliser.is_zero(gap) and not (is_analogy and edit.kind == "index"):
                share = failures(signs, route.gap, search.is_equality) or 0
                if share >= (0.25 if edit.kind == "sign" or edit.is_hidden else 0.9):
                    evidence = f"With one {edit.kind} changed it follows exactly."
                    yield Suspicion(
                        core, route.moves, evidence, repaired, replace(route, gap={}), edit.words, is_hidden=edit.is_hidden
                    )
                break


def _nearest(setting: Setting, search: Search) -> list[Route]:
    """Those that leave no more than one term of the step could account for."""
    terms = [*terms_of(search.link.left), *terms_of(search.link.right)]
    telling = islice((route for route in search.near if route.gap and _is_telling(route)), 10 * ROUTES)
    return list(islice((route for route in telling if any(_may_account(setting, route, term) for term in terms)), ROUTES))


def _may_account(setting: Setting, route: Route, term: Node) -> tuple[str, ...] | None:
    """The kinds of edit of this term that might cancel what the route leaves: all of them, those that only weigh, or None.

    What is left must be the term's own monomials, less others that are made of nearly the same symbols.
    """
    pair = node("pair", term)
    for move in route.moves:
        if not move.multiple and (move.path is None or move.premise.link.left in term.walk()):
            pair = applied(replace(move, path=None), pair)
    try:
        own = setting.normaliser.poly(pair.args[0])
    except TooLong:
        return None
    old, new = ([monomial for monomial in route.gap if (monomial in own) == is_own] for is_own in (True, False))
    if not new:
        return KINDS if len(old) > 1 else WEIGHING
    before, after = _makeup(old or own), _makeup(new)
    return KINDS if len(after - before) <= 1 and (len(before - after) <= 2 or not old) else None


def _makeup(monomials: Iterable[Monomial]) -> set[str]:
    bases = atoms_of(dict.fromkeys(monomials, 1))
    letters = {name for base in bases for name in base.letters if name[0] != "#"}
    return letters | {part.op for base in bases for part in base.walk() if part.op in ("sum", "mean", "int", "norm", "prob")}


def _edited(setting: Setting, core: Core, search: Search, route: Route) -> Iterator[tuple[Edit, Core, Poly]]:
    """Each edit of a term that might account for what the route leaves, with the edited part and what the route then leaves."""
    link, taken = search.link, route.taken
    start = [link.left, link.right]
    spare = sorted((base for base in atoms_of(route.gap) if base.op in ("sym", "sub")), key=lambda base: base.order)[:3]
    is_strict = link.op == "<" and any(move.premise.link.op in "<>" for move in route.moves)
    op = "<=" if link.op == "<" and not is_strict else link.op
    found = []
    for side in (1, 0):
        terms = terms_of(start[side])
        for at, term in enumerate(terms):
            kinds = _may_account(setting, route, term)
            for edit in edits(term, spare) if kinds else ():
                if kinds is KINDS or (edit.kind in WEIGHING and not edit.is_hidden):
                    found.append((edit, side, added([*terms[:at], edit.tree, *terms[at + 1 :]])))
    found = sorted(found, key=lambda entry: entry[0].cost)[:MOST_EDITS]
    # Further down a chain, the left side is what the step before it reached.
    inherited = int(core.link.op[0] == ">") if setting.step.at else None
    for edit, side, tree in sorted(found, key=lambda entry: entry[1] == inherited):
        small, large = (start[0], tree) if side else (tree, start[1])
        with suppress(TooLong):
            if small is not large and (after := _replayed(route, node("pair", small, large))):
                repaired = Link(large, MIRRORED[op], small) if core.link.op[0] == ">" else Link(small, op, large)
                gap = Link(after.args[0], op, after.args[1]).gap(setting.normaliser)
                yield edit, replace(core, link=repaired), minus(gap, taken)


def reversals(setting: Setting, signs: Signs, core: Core) -> Iterator[Suspicion]:
    """The opposite inequality follows, and not because the sides are equal."""
    link = core.link
    if link.op == "==":
        return
    opposite = Link(link.left, {"<": ">=", ">": "<="}.get(link.op, MIRRORED[link.op]), link.right)
    search = Search(setting, signs, opposite, expansions=4)
    route = search.found or search.conditional
    if not route or not _is_telling(route) or any(unknown.op != "sym" for unknown in assumed(route.slack)):
        return
    if route.gap or any(move.premise.link.op != "==" for move in route.moves):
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
    """With the definitions and the bounds just shown put in, both sides are in the same unknowns, and it fails throughout."""
    for route in _nearest(setting, search)[:4]:
        bounds = [move.premise.source for move in route.moves if move.premise.link.op != "=="]
        if not all(source and (source.is_latest or source.bearing in ("beside", "cited")) for source in bounds):
            continue
        left, right = (plain_unknowns(signs, setting.normaliser.poly(side)) for side in route.sides.args)
        is_plain = is_closed(signs, route.gap) and len(route.gap) > 1 if bounds else left and left == right
        # Two different words of matrices may well be equal, as the identity and U U^T are.
        words = [{word for _, word in setting.normaliser.poly(side)} for side in route.sides.args]
        if (
            not is_plain
            or (not bounds and words[0] != words[1])
            or failures(signs, route.gap, search.is_equality, until=False) != 1
        ):
            continue
        evidence = "What is left to show is plain algebra in the same unknowns on both sides, and it fails at every point tried."
        for edit, repaired, gap in _edited(setting, core, search, route) if not search.is_equality else ():
            # To make the smaller side negative repairs anything.
            is_cheap = edit.is_hidden or repaired.link.rising.left.op == "neg" != core.link.rising.left.op
            if not is_cheap and is_closed(signs, gap) and failures(signs, gap, False, until=True) == 0:
                yield Suspicion(core, route.moves, evidence, repaired, route, edit.words)
                break
        if not bounds and not (search.is_equality and setting.step.is_annotated):
            yield Suspicion(core, route.moves, evidence)
        return


def against_the_chain(step: Step) -> list[int]:
    """The other inequalities of the chain, if they all point the other way. The chain then concludes nothing."""
    ways = [ORDERS.get(sign, "=")[0] for sign in step.signs]
    others = [at for at, way in enumerate(ways) if at != step.at and way != "="]
    return others if ways[step.at] != "=" and all(ways[at] != ways[step.at] for at in others) else []
