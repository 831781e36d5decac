"""Branch and bound: find the moves of the kernel's `enclose` rule."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ....kernel.evident.derivative import NotDifferentiable, slope
from ....kernel.evident.enclosure import Enclosure
from ....kernel.goal import Goal
from ....kernel.records.signs import ALLOWED, NOUGHT, within
from ....kernel.rules.boxes import Box, first_box, halves, least_face, taylor
from ....numerics.effort import remembered, spend
from ....terms import CertificateError, Term, var
from ...proving.gaps import core_of, is_inequality, is_strict, like
from ...proving.plan import Move, Node, tactic
from ...proving.samples import explicit_bounds, samples_of
from .cases import to_core
from .tidying import range_bounds

DEEPEST = 44


class _Bisection:
    def __init__(self, goal: Goal) -> None:
        self.goal, self.gap, self.allowed = goal, goal.conclusion.gap, ALLOWED[goal.conclusion.op]
        self.names = sorted(goal.variables)
        self.lower: dict[str, Term] = {}
        self.upper: dict[str, Term] = {}
        for name in self.names:
            bounds = [b for b in explicit_bounds(goal.hypotheses, name) if not b.right.variables] + range_bounds(
                goal, var(name), var(name)
            )
            for bound in reversed(bounds):
                (self.lower if bound.op[0] == ">" else self.upper)[name] = bound.right
        self.box = first_box(self.names, self.lower, self.upper)
        simple = {
            r
            for name in self.names
            for b in explicit_bounds(goal.premises, name)
            if not b.right.variables
            for r in (b, b.mirrored())
        }
        self.conditions = [(number, relation) for number, relation in enumerate(goal.hypotheses) if relation not in simple]
        try:
            self.slopes = {name: slope(self.gap, name) for name in sorted(self.gap.variables)}
        except NotDifferentiable:
            self.slopes = {}
        self.found: list[str] = []
        self.pieces = [(self.box, False, 0)]
        self.hopeless = False
        self.size = len(list(self.gap.subterms()))

    def closing_move(self, box: Box, on: Enclosure, on_face: bool) -> str | None:
        spend(self.size * (1 + len(self.slopes)) / 250)
        if within(on(self.gap).signs, self.allowed):
            return "t0"
        for number, relation in () if on_face else self.conditions:
            if not on(relation.gap).signs & ALLOWED[relation.op]:
                return f"h{number}"
        free = [name for name in self.slopes if not box[name].is_point]
        for order in () if not free else (1, 2, 4) if len(free) == 1 and self.size < 60 else (1, 2) if len(free) <= 3 else (1,):
            try:
                span = taylor(self.gap, on, order)
            except NotDifferentiable:
                break
            if span is None:
                break
            if within(span.signs, self.allowed):
                return f"t{order}"
        return None

    def face_move(self, box: Box, on: Enclosure) -> tuple[str, Box] | None:
        if not is_inequality(self.goal.conclusion) or any(
            not within(on(r.gap).signs, ALLOWED[r.op] | NOUGHT) for _, r in self.conditions
        ):
            return None
        for name in self.slopes:
            for kind in "lu" if not box[name].is_point else "":
                if face := least_face(self.gap, on, name, kind == "l"):
                    return f"{kind}{self.names.index(name)}", face
        return None

    def widest(self, box: Box, on: Enclosure, depth: int) -> str | None:
        free = [name for name in self.names if not box[name].is_point]
        if len(free) <= 1:
            return free[0] if free else None
        if self.slopes and (not self.conditions or depth % 2):
            weights = {
                name: abs(on(self.slopes[name])).hi * (box[name].hi - box[name].lo) for name in free if name in self.slopes
            }
            if weights and all(weight.is_finite() for weight in weights.values()):
                return max(weights, key=lambda name: weights[name].mid())
        return free[depth // (1 + bool(self.conditions)) % len(free)]

    def moves(self, most: int) -> list[str] | None:
        """Goes on from where a smaller call gave up."""
        found, pieces = self.found, self.pieces
        while pieces:
            box, on_face, depth = pieces[-1]
            on = Enclosure(box)
            if len(found) > most or self.hopeless:
                return None
            move = self.closing_move(box, on, on_face)
            pieces.pop()
            if move:
                found.append(move)
            elif depth > DEEPEST * min(len(self.names), 2):
                self.hopeless = True
            elif face := self.face_move(box, on):
                found.append(face[0])
                pieces.append((face[1], True, depth))
            elif name := self.widest(box, on, depth):
                found.append(f"s{self.names.index(name)}")
                pieces += [
                    (half, on_face, depth + 1) for half in reversed(halves(box, name, name in self.goal.integers and not on_face))
                ]
            else:
                self.hopeless = True
        return None if self.hopeless else found

    def reaches(self, name: str, side: int) -> bool:
        """Whether the piece at one end of a line closes, however small it has to be."""
        box = self.box
        for depth in range(DEEPEST if box[name].is_finite else 9):
            if depth % 4 == 0 or not box[name].is_finite:
                on = Enclosure(box)
                if self.closing_move(box, on, False) or (
                    (face := self.face_move(box, on)) and self.closing_move(face[1], Enclosure(face[1]), True)
                ):
                    return True
            if box[name].is_point:
                break
            box = halves(box, name, name in self.goal.integers)[0 if side > 0 else -1]
        return False


@remembered
def _bisection(goal: Goal) -> _Bisection:
    return _Bisection(goal)


@remembered
def open_ends(goal: Goal) -> list[int]:
    """For a goal in one variable: the ends (1 the lower, -1 the upper) at which bisection would not stop."""
    [name] = goal.conclusion.variables
    return [side for side in (1, -1) if not _bisection(goal).reaches(name, side)]


@tactic(0.025)
def boxes(goal: Goal) -> Iterator[Move]:
    if goal.conclusion.op == "==" or len(goal.variables) > 10 or goal.scope:
        return
    samples, gap = samples_of(goal), goal.conclusion.gap
    core = core_of(goal.context, gap, weak=not is_strict(goal.conclusion) and is_inequality(goal.conclusion))
    for term, scale in dict.fromkeys([(gap, None), *([(core.term, core.scale.term)] if core.scale.term.variables else [])]):
        asked = goal if scale is None else goal.asking(like(goal, term))
        touching = samples.each_sign(term)
        if len(goal.variables) == 1 and term.variables:
            if NOUGHT not in touching[1:-1] and not open_ends(asked):
                # At an equality point a derivative makes the better proof, if there is a simple one.
                yield Move(0.085 if NOUGHT in touching else 0.03, partial(_bisect, term, scale, 300))
                yield Move(1.0, partial(_bisect, term, scale, 6000))
                return
        elif all(span.is_finite for span in _bisection(asked).box.values()) and touching.count(NOUGHT) <= 1:
            roomy = len(goal.variables) <= 3 and NOUGHT not in touching
            yield Move(0.03 if roomy else 0.1, partial(_bisect, term, scale, 60))
            yield Move(
                0.04 if roomy and any(part.op == "abs" for part in term.subterms()) else 0.4, partial(_bisect, term, scale, 400)
            )
            yield Move(0.9, partial(_bisect, term, scale, 2000))
            yield Move(2.0, partial(_bisect, term, scale, 20000))
            return
        elif NOUGHT not in touching:
            yield Move(0.6, partial(_bisect, term, scale, 40))


def _bisect(term: Term, scale: Term | None, most: int, node: Node) -> None:
    node = node if scale is None else to_core(term, scale, node)
    search = _bisection(node.goal)
    moves = search.moves(most)
    if moves is None:
        raise CertificateError("too many pieces")
    pieces = sum(move[0] in "th" for move in moves)
    node.saying("Interval arithmetic shows this" + (f", with the range cut into {pieces} pieces." if pieces > 1 else "."))
    node.close("enclose", lower=search.lower, upper=search.upper, moves=" ".join(moves))
