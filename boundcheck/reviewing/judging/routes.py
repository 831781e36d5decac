"""The search for a route. It only proposes: the kernel checks the claim that a route suggests."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from ..normalising.operators_on_terms import unknowns_in
from ..normalising.word_polynomials import (
    NO_POWERS,
    UNIT,
    Monomial,
    Poly,
    Rational,
    TooLong,
    atoms_of,
    has_words,
    inverted,
    merged,
    minus,
    rank,
    ratio,
    tree_of,
)
from ..notation.nodes import BIG, ZERO, Node, bound_by, node
from .classical_laws import laws_of
from .evident_signs import NONE, Grounds, Sign, Signs, assumed
from .matching import instances, match, restatements
from .monotone import Path, places
from .moves import Move, Route, applied, rewritten
from .premises import AT_A_POINT, MIRRORED, Link, Premise, Setting

#: How many routes are taken further, and how long one may be.
EXPANSIONS, LONGEST = 20, 6


def _terms_in(tree: Node, found: dict[Node, None]) -> dict[Node, None]:
    if tree.symbols or tree.args:
        found[tree] = None
    if tree.op in ("vec", "mat"):
        tree = tree.args[0]
    while tree.op in ("sub", "label", "apply"):
        if tree.op == "apply":
            _terms_in(tree.args[1], found)
        tree = tree.args[0]
    for argument in tree.args[1:] if tree.op in BIG else () if tree.op == "derivative" else tree.args:
        _terms_in(argument, found)
    return found


class Search:
    """`found` is a route that needs no further condition, `conditional` one that does, and `near` the rest, nearest first."""

    def __init__(self, setting: Setting, signs: Signs, link: Link, expansions: int = EXPANSIONS) -> None:
        self.setting, self.normaliser, self.signs, self.link = setting, setting.normaliser, signs, link.rising
        self.is_equality = link.op == "=="
        self.found: Route | None = None
        self.conditional: Route | None = None
        self.near: list[Route] = []
        self._by_side: dict[object, list[Premise]] = {}
        self._by_atom: dict[Node, list[tuple[Premise, Poly, Monomial]]] = {}
        self._known: set[Link] = set()
        self._matched: set[Node] = set()
        self._largest = 150 + 2 * (link.left.size + link.right.size)
        self._run(expansions)
        self.near.sort(key=lambda route: route.cost)

    def _run(self, expansions: int) -> None:
        start = self._route(node("pair", self.link.left, self.link.right), self.link.gap(self.normaliser), ())
        if self._arrives(start):
            return
        for premise in self.setting.premises:
            self._learn(premise)
        tie, seen = count(), {frozenset(start.gap.items())}
        waiting = [(0, next(tie), start)]
        while waiting and (expansions := expansions - 1) >= 0:
            route = heapq.heappop(waiting)[2]
            for further in self._further(route):
                if (key := frozenset(further.gap.items())) in seen:
                    continue
                seen.add(key)
                if self._arrives(further):
                    return
                if len(further.moves) < LONGEST:
                    heapq.heappush(waiting, (further.cost, next(tie), further))

    def _arrives(self, route: Route) -> bool:
        is_strict = self.link.op == "<"
        has_strict = any(move.premise.link.op in "<>" for move in route.moves)
        sign = Sign(1) if self.normaliser.is_zero(route.gap) else Sign(0) if self.is_equality else self.signs.of_poly(route.gap)
        if sign.value <= 0 or (is_strict and not route.gap and not has_strict):
            self.near.append(route)
            return False
        route = Route(route.sides, route.gap, route.moves, route.distance, sign.grounds)
        if not assumed(route.grounds):
            self.found = route
        elif not self.conditional or len(assumed(route.grounds)) < len(assumed(self.conditional.grounds)):
            self.conditional = route
        return self.found is not None

    def _route(self, sides: Node, gap: Poly, moves: tuple[Move, ...]) -> Route:
        """Unknowns that stand on one side only are the furthest from cancelling."""
        above: set[Node] = set()
        below: set[Node] = set()
        for (powers, word), weight in gap.items():
            (above if weight > 0 else below).update(*[unknowns_in(base) for base, _ in (*powers, *word)])
        return Route(
            sides,
            gap,
            moves,
            3 * len(above ^ below) + len(above & below) + len(gap) + sum([unknown.size for unknown in above | below]) // 8,
        )

    def _learn(self, premise: Premise) -> None:
        link = premise.link
        if link in self._known or (self.is_equality and link.op != "=="):
            return
        self._known.add(link)
        with suppress(TooLong):
            gap = link.gap(self.normaliser)
            # A plain sign is no move: `Signs` knows it.
            if link.op != "==" and len(gap) == 1 and len(atoms_of(gap)) == 1 and ZERO in (link.left, link.right):
                return
            for turned in (link, Link(link.right, MIRRORED[link.op], link.left)):
                if turned.left.symbols:
                    key = frozenset(self.normaliser.poly(turned.left).items())
                    self._by_side.setdefault(key, []).append(Premise(turned, premise.source, premise.law, premise.is_instance))
            for monomial in sorted(gap, key=rank) if len(gap) > 1 or link.op == "==" or not has_words(gap) else gap:
                if monomial != UNIT:
                    anchor = max((base for base, _ in (*monomial[0], *monomial[1])), key=lambda base: (base.size, base.order))
                    self._by_atom.setdefault(anchor, []).append((premise, gap, monomial))

    def _further(self, route: Route) -> Iterator[Route]:
        terms = [term for side in route.sides.args for term in _terms_in(side, {})]
        unknowns = {
            unknown: None
            for term in terms
            for unknown in [term.args[0] if term.op in ("vec", "mat") else term]
            if unknowns_in(unknown) == {unknown}
        }
        if not self._matched.issuperset(unknowns):
            self._matched.update(unknowns)
            for premise in self.setting.premises:
                for instance in (*instances(premise, unknowns), *restatements(premise, terms)):
                    self._learn(instance)
        is_rewritable = not any(move.multiple for move in route.moves)
        for move in (*(self._rewrites(route, terms) if is_rewritable else self._substitutions(route)), *self._multiples(route)):
            with suppress(TooLong):
                if move.multiple:
                    yield self._route(route.sides, minus(route.gap, move.multiple), (*route.moves, move))
                    continue
                sides = applied(move, route.sides)
                if sides is not route.sides and sides.size <= self._largest:
                    gap = minus(self.normaliser.poly(sides.args[1]), self.normaliser.poly(sides.args[0]))
                    yield self._route(sides, gap, (*route.moves, move))

    def _about(self, term: Node, terms: list[Node]) -> Iterator[Premise]:
        if term.op not in ("join", "relation", "row", "nothing"):
            for premise in self._by_side.get(frozenset(self.normaliser.poly(term).items()), ()):
                yield Premise(Link(term, premise.link.op, premise.link.right), premise.source, premise.law, premise.is_instance)
            yield from laws_of(term)
        if term.op in ("sup", "inf"):
            for value in (other for other in terms if match(term.args[1], other, bound_by(term.args[0]), {})):
                if value is not term.args[1] or any(
                    not bound_by(term.args[0]).isdisjoint(side.symbols) for side in (self.link.left, self.link.right)
                ):
                    yield Premise(Link(term, ">=" if term.op == "sup" else "<=", value), law=AT_A_POINT)

    def _rewrites(self, route: Route, terms: list[Node]) -> Iterator[Move]:
        used = {(move.premise.source, move.premise.link.left) for move in route.moves} | {
            (move.premise.source, move.premise.link.right) for move in route.moves
        }
        left = {name for powers, word in route.gap for base, _ in (*powers, *word) for name in base.symbols}
        for term in terms:
            for premise in self._about(term, terms) if not left.isdisjoint(term.symbols) or not term.symbols else ():
                is_circular = term.size <= 2 and term in premise.link.right.walk()
                if premise.link.op == "==" and (premise.source, term) not in used and not is_circular:
                    yield Move(premise)
        if self.is_equality:
            return
        for at, side in enumerate(route.sides.args):
            for path, term, sign, is_guarded in places(self.signs, side, Sign(2 * at - 1), (at,)):
                if left.isdisjoint(term.symbols):
                    continue
                # The gap may only shrink: a part goes down where the gap grows with it.
                wanted = ">" if sign.value > 0 else "<"
                for premise in (*self._about(term, terms), *self._dropped(term, route.sides, path)):
                    if premise.link.op[0] == wanted and (premise.source is None or (premise.source, term) not in used):
                        kept = self.signs.of_tree(premise.link.right) if is_guarded else Sign(1)
                        if kept.value > 0:
                            yield Move(premise, path, grounds=sign.grounds | kept.grounds | self._grounds_of(premise))

    def _dropped(self, term: Node, sides: Node, path: Path) -> Iterator[Premise]:
        """A term of a sum whose sign the normal form would hide, or that stands under an operator."""
        parent = sides
        for at in path[:-1]:
            parent = parent.args[at]
        is_hidden = term.op in ("pow", "sum", "mean") and len(self.normaliser.poly(term)) > 1
        if (is_hidden or (parent.op == "add" and _is_under_operator(sides, path))) and (sign := self.signs.of_tree(term)).value:
            yield Premise(Link(term, ">=" if sign.value > 0 else "<=", ZERO), law="its evident sign")

    def _grounds_of(self, premise: Premise) -> Grounds:
        return self.signs.of_tree(premise.link.left).grounds if premise.law == "its evident sign" else NONE

    def _substitutions(self, route: Route) -> Iterator[Move]:
        """Put its definition for an unknown that a hypothesis has brought into the gap."""
        whole, used = tree_of(route.gap), {move.premise.link for move in route.moves}
        for unknown in sorted(unknowns_in(whole), key=lambda unknown: unknown.order):
            for term in (unknown, node("vec", unknown)):
                for premise in self._about(term, []):
                    if premise.link.op == "==" and premise.source and premise.link not in used:
                        with suppress(TooLong):
                            if change := minus(route.gap, self.normaliser.poly(rewritten(whole, term, premise.link.right))):
                                yield Move(premise, multiple=change)

    def _multiples(self, route: Route) -> Iterator[Move]:
        # A condition beside the step often bounds a factor that two of its terms share.
        counts = Counter(move.premise for move in route.moves)
        used = {premise for premise, times in counts.items() if times > 1 or not _is_a_condition(premise)}
        for monomial in sorted(route.gap, key=rank):
            powers, word = monomial
            for base in sorted({base for base, _ in (*powers, *word)}, key=lambda base: base.order):
                for premise, gap, pivot in self._by_atom.get(base, ()):
                    if premise not in used and (move := self._multiple(premise, gap, pivot, monomial, route.gap[monomial])):
                        yield move

    def _multiple(self, premise: Premise, gap: Poly, pivot: Monomial, monomial: Monomial, weight: Rational) -> Move | None:
        """The multiple of the premise that cancels this term of the gap with the pivot."""
        is_equality = premise.link.op == "=="
        powers, word = merged(monomial[0], inverted(pivot[0])), monomial[1]
        bases = dict(monomial[0])
        divisors = [base for base, _ in pivot[0] if base not in bases]
        is_part = all(base.op in ("sym", "sub") for base in divisors) and (
            not divisors or premise.cost < 0 or premise.source is None
        )
        size = len(pivot[1])
        start = next((at for at in range(len(word) - size + 1) if word[at : at + size] == pivot[1]), None)
        if start is None or not is_part or (not is_equality and word != pivot[1]) or (not size and has_words(gap)):
            return None
        factor = ratio(weight, gap[pivot])
        sign = Sign(1) if is_equality else self.signs.of_term((powers, ()), factor)
        if sign.value <= 0:
            return None
        times = self.normaliser.times
        with suppress(TooLong):
            multiple = times(times({(powers, word[:start]): factor}, gap), {(NO_POWERS, word[start + size :]): 1})
            return (
                Move(premise, multiple=multiple, grounds=sign.grounds.union(*map(self.signs.positive, divisors)))
                if multiple
                else None
            )
        return None


def _is_a_condition(premise: Premise) -> bool:
    source = premise.source
    return source is not None and premise.link.op != "==" and not source.is_displayed and source.bearing != "far"


def _is_under_operator(tree: Node, path: Path) -> bool:
    return bool(path) and (tree.op not in ("pair", "add", "neg", "mul") or _is_under_operator(tree.args[path[0]], path[1:]))
