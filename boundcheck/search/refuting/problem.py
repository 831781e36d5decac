"""A claim made ready for search: samples of its domain, what happens at them, and how near it comes to failing."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import cached_property
from typing import NamedTuple, TypeVar

from flint import arb, fmpq

from ...kernel.evident.normal import summands
from ...kernel.records.atoms import ATOMS
from ...numerics.balls import NIL, Point, TooHard, Undefined, Unsure, fraction, rational
from ...numerics.evaluator import Evaluator
from ...numerics.functions import TURN
from ...numerics.simplest import tidy
from ...terms import OO, RATES, ZERO, Claim, Relation, Term, num, var

OFFSET = var("_t")
MOST_BITS = 16384
NO_OFFSET = fmpq(0)
_ALLOWED = {"<": (1,), ">": (1,), "<=": (0, 1), ">=": (0, 1), "==": (0,), "!=": (-1, 1)}
T = TypeVar("T")


class Coordinate(NamedTuple):
    """A variable's value is `shape`, a term in the variables before it, OFFSET and TURN.

    So n = ceil(8*log(T)) + 0 stays on its boundary while T moves, and it can be written down exactly.
    """

    name: str
    shape: Term
    offset: fmpq = NO_OFFSET
    turn: int = 0

    @classmethod
    def at(cls, name: str, value: Term) -> Coordinate:
        return cls(name, OFFSET, rational(value.value)) if value.op == "num" else cls(name, value)


Sample = tuple[Coordinate, ...]


class PointState(Enum):
    HOLDS, FAILS, UNDEFINED, OUTSIDE, UNSURE = range(5)


class Reading(NamedTuple):
    state: PointState
    #: Whether the state rests on a seeming tie.
    tied: bool = False
    #: (tier, amount): lower is nearer to failing. See `Terrain.slack`.
    slack: tuple[int, arb] = (9, NIL)

    @property
    def is_bad(self) -> bool:
        return self.state in (PointState.FAILS, PointState.UNDEFINED)


class Aim(NamedTuple):
    """What a descent tries to break, and whether it compares the sides by ratio or by difference."""

    relation: Relation
    by_ratio: bool = True


class Terrain:
    def __init__(self, claim: Claim) -> None:
        self.claim, self.integers = claim, claim.domain.integers
        self.names = sorted(claim.variables)
        self.conditions = claim.domain.conditions
        self.links = claim.links
        self.evaluator = Evaluator()
        self.effort = self.evaluator.effort
        self.parts = _parts(claim.sides)
        everything = _parts([*claim.sides, *(side for condition in self.conditions for side in condition.sides)])
        self.constants = [part for part in everything if not part.variables and part is not OO]
        #: How many bits the claim's own numbers span: a sliver or a scale can be about that extreme.
        self.bits = min(4000, max(map(_written_bits, self.constants), default=0))

    @property
    def steps(self) -> float:
        return self.effort.spent

    @cached_property
    def requirements(self) -> list[tuple[Term, Relation]]:
        """(part, relation): whether the part has a value depends on the relation. A sum's index may be free in it."""
        found = []
        for part in self.parts:
            domain = ATOMS[part.op].domain if part.op in ATOMS and part.variables else None
            for case in domain(*part.args) if domain else []:
                found += [(part, relation) for relation in case if relation.variables]
        return found

    def aims(self) -> list[Relation]:
        """The links, with a side that is 0 traded for the negative part of the other, so that sides have a ratio."""
        relations = [side > 0 for link in self.links if link.op in RATES for side in _upper_sides(link)]
        return [balanced(relation) for relation in [*relations, *self.links] if relation.op not in RATES]

    # Evaluation

    def settle(self, sample: Sample, work: Callable[[Point], T], least_bits: int = 64) -> T:
        """`work` at the sample, at rising precision until it is sure."""
        self.effort.check_clock()
        self.effort.spent += 12
        try:
            self.evaluator.use(least_bits, False)
            return work(self._point(sample))
        except Unsure:
            pass
        span = self.bits + max((_offset_bits(coordinate) for coordinate in sample), default=0)
        last = min(MOST_BITS, max(2 * least_bits, 1 << (160 + 3 * span).bit_length()))
        bits = least_bits
        while True:
            bits = min(4 * bits, last)
            self.effort.spent += 12
            try:
                self.evaluator.use(bits, bits == last)
                return work(self._point(sample))
            except Unsure:
                if bits == last:
                    raise TooHard from None

    def _point(self, sample: Sample) -> Point:
        point: Point = {}
        for name, shape, offset, turn in sample:
            self.effort.spent += 2
            if shape is OFFSET:
                point[name] = arb(offset)
                continue
            point[OFFSET.name], point[TURN.name] = arb(offset), arb(turn)
            try:
                point[name] = self.evaluator.value(shape, point)
            except Undefined:
                raise TooHard from None
        return point

    def value(self, term: Term, sample: Sample, accuracy: int = 30) -> arb | None:
        """A term's value to so many bits, or None if it has none."""

        def accurate(point: Point) -> arb:
            return self._accurate(self.evaluator.value(term, point), accuracy)

        try:
            return self.settle(sample, accurate, working_bits(accuracy))
        except (TooHard, Undefined):
            return None

    def _accurate(self, x: arb, accuracy: int) -> arb:
        if x.rel_accuracy_bits() < accuracy and not self.evaluator.snapping and not self.evaluator.rough:
            raise Unsure
        return x if self.evaluator.sign(x) else NIL

    def _gap(self, relation: Relation, point: Point) -> tuple[arb, arb]:
        """The side that is said to be smaller, and the other."""
        left, right = self.evaluator.value(relation.left, point), self.evaluator.value(relation.right, point)
        return (left, right) if relation.op[0] == "<" else (right, left)

    def _holds(self, relation: Relation, point: Point) -> bool:
        small, large = self._gap(relation, point)
        sign = self.evaluator.sign
        if relation.op in RATES:
            return not (sign(large) <= 0 < sign(small) or (relation.op == "~~" and sign(small) <= 0 < sign(large)))
        return sign(large - small) in _ALLOWED[relation.op]

    def _meets(self, conditions: Iterable[Relation], point: Point) -> bool:
        try:
            return all(self._holds(condition, point) for condition in conditions)
        except Undefined:
            return False

    def admits(self, sample: Sample, conditions: Iterable[Relation]) -> bool:
        try:
            return self.settle(sample, lambda point: self._meets(conditions, point))
        except TooHard:
            return False

    def read(self, sample: Sample, aim: Aim | None = None, accuracy: int = 20) -> Reading:
        """The claim at a sample. With an aim, also the slack, to `accuracy` bits."""

        def work(point: Point) -> Reading:
            if not self._meets(self.conditions, point):
                return Reading(PointState.OUTSIDE, False, self._violation(point, accuracy) if aim else (9, NIL))
            self.evaluator.tied = False
            try:
                truths = [self._holds(link, point) for link in self.links]
            except Undefined:
                return Reading(PointState.UNDEFINED, self.evaluator.tied, (-2, NIL))
            reading = Reading(PointState.HOLDS if all(truths) else PointState.FAILS, self.evaluator.tied)
            return reading._replace(slack=self.slack(aim, point, accuracy)) if aim else reading

        try:
            return self.settle(sample, work, working_bits(accuracy))
        except (TooHard, Undefined):
            return Reading(PointState.UNSURE)

    def slack(self, aim: Aim, point: Point, accuracy: int) -> tuple[int, arb]:
        """Tier 0: the gap over the smaller side. Tier 1: the gap itself, if there is no ratio (-1 if it is negative)."""
        small, large = self._gap(aim.relation, point)
        gap = self._accurate(large - small, accuracy)
        if aim.relation.op in ("==", "!="):
            gap = abs(gap)
        if not aim.by_ratio or gap.is_zero():
            return 0, gap.mid()
        if small * large > 0:
            return 0, (gap / abs(small).min(abs(large))).mid()
        return 1 if gap > 0 else -1, gap.mid()

    def _violation(self, point: Point, accuracy: int) -> tuple[int, arb]:
        """Outside the domain the tier is 2 and up, and the amount is how far outside."""
        tier, total = 2, NIL
        for condition in self.conditions:
            try:
                if not self._holds(condition, point):
                    small, large = self._gap(condition, point)
                    distance = self._accurate(small - large, accuracy).asinh()
                    total += distance * distance
            except Undefined:
                tier = 3
        return tier, total.mid() if total.is_finite() else NIL

    def exact(self, sample: Sample) -> dict[str, Term]:
        """The sample as closed terms."""
        point: dict[str, Term] = {}
        for position, (name, shape, offset, turn) in enumerate(sample):
            term = tidy(shape.subs({**point, OFFSET.name: fraction(offset), TURN.name: turn}))
            if term.op != "num" and name in self.integers:
                value = self.value(var(name), sample[: position + 1], 300)
                if value is not None and value.is_integer() and abs(value) < 2**280:
                    term = num(fraction(value))
            point[name] = term
        return dict(sorted(point.items()))


def working_bits(accuracy: int) -> int:
    return 1 << max(6, (accuracy + 23).bit_length())


def balanced(relation: Relation) -> Relation:
    if ZERO not in relation.sides:
        return relation
    parts = summands(relation.gap)
    gains, losses = (tidy(sum((part for sign, part in parts if sign == wanted), ZERO)) for wanted in (1, -1))
    return Relation(gains, relation.op.replace("<", ">"), losses)


def _upper_sides(link: Relation) -> tuple[Term, ...]:
    return {"<~": (link.right,), ">~": (link.left,)}.get(link.op, link.sides)


def _parts(terms: Iterable[Term]) -> list[Term]:
    return list(dict.fromkeys(part for term in terms for part in term.subterms(bound=True)))


def _written_bits(constant: Term) -> int:
    if constant.op == "num":
        return max(constant.value.numerator.bit_length(), constant.value.denominator.bit_length())
    if constant.op in ("pow", "exp") and constant.args[-1].op == "num":
        base = _written_bits(constant.args[0]) if constant.op == "pow" else 2
        return int(abs(constant.args[-1].value) * base)
    return 0


def _offset_bits(coordinate: Coordinate) -> int:
    return max(coordinate.offset.p.bit_length(), coordinate.offset.q.bit_length(), coordinate.turn.bit_length())


def sums_in(parts: Iterable[Term]) -> Iterator[Term]:
    return (part for part in parts if part.is_binder)
