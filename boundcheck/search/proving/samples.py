"""Points of a goal's domain, on which a tactic tries its ideas before it spends a proof on them."""

from __future__ import annotations

import random
from fractions import Fraction
from functools import lru_cache

from flint import arb

from ...kernel.evident.context import context_of
from ...kernel.goal import Goal
from ...kernel.records.interval import Interval, precision
from ...kernel.records.signs import ALLOWED, NEGATIVE, NOUGHT, POSITIVE
from ...numerics.balls import NIL, Point
from ...numerics.effort import spend_once
from ...numerics.evaluator import BITS, PLAIN
from ...numerics.functions import NUMERICS
from ...numerics.variable_order import from_the_end
from ...terms import Relation, Term, var, variables_of

POINTS = 48


def sign(value: arb) -> int:
    """NOUGHT for a value too near 0 to tell; no sign at all for a value that is lost."""
    return POSITIVE if value > NIL else NEGATIVE if value < NIL else NOUGHT if value.rad() < 1e-30 else 0


def _fails(op: str, value: arb) -> bool:
    found = sign(value)
    return bool(found & ~ALLOWED[op]) and (found != NOUGHT or value.is_zero())


class Samples:
    """With one variable, the points are in increasing order."""

    def __init__(self, points: list[Point], stand_ins: dict[Term, Term] | None = None) -> None:
        self.points = points
        #: The coordinate that stands for each opaque real, such as x[i] or E[X].
        self.stand_ins = stand_ins or {}
        self._values: dict[Term, list[arb]] = {}

    def values(self, term: Term) -> list[arb]:
        if term not in self._values:
            with precision(BITS):
                self._evaluate(term)
        return self._values[term]

    def _evaluate(self, term: Term) -> list[arb]:
        found = self._values.get(term)
        if found is None:
            if term.op not in NUMERICS:
                found = [PLAIN.value(self.stand_ins.get(term, term), point) for point in self.points]
            else:
                found = list(map(PLAIN.operation(term), *map(self._evaluate, term.args)))
            self._values[term] = found
        return found

    def each_sign(self, term: Term) -> list[int]:
        return list(map(sign, self.values(term)))

    def signs(self, term: Term) -> int:
        return sum(set(self.each_sign(term)))

    def direction(self, term: Term) -> int:
        """1 if the term seems never negative, -1 if never positive, else 0."""
        found = self.signs(term) & ~NOUGHT
        return 1 if found == POSITIVE else -1 if found == NEGATIVE else 0

    def allows(self, relation: Relation) -> bool:
        """Whether no point shows the relation false."""
        return not any(_fails(relation.op, value) for value in self.values(relation.gap))

    def supports(self, relation: Relation) -> bool:
        """As `allows`, and the relation has a value nearly wherever its variables are moderate."""
        values = self.values(relation.gap)
        return self.allows(relation) and 3 * sum(map(arb.is_finite, values)) >= len(values)


def explicit_bounds(relations: tuple[Relation, ...], name: str) -> list[Relation]:
    """Those that have the variable alone on one side, written with it on the left."""
    both_ways = (side for relation in relations for side in (relation, relation.mirrored()))
    return [r for r in both_ways if r.left.op == "var" and r.left.name == name and name not in r.right.variables and r.op != "!="]


def samples_of(goal: Goal) -> Samples:
    spend_once(("samples", goal.hypotheses), 2 + len(goal.hypotheses))
    if goal.conclusion.gap.scope or any(side.scope for relation in goal.premises for side in relation.sides):
        return _opaque_samples(goal)
    return _samples(goal.hypotheses, goal.integers, variables_of((goal.conclusion, *goal.hypotheses)))


def _opaque_parts(term: Term) -> list[Term]:
    if term.op in NUMERICS:
        return [part for argument in term.args if argument.scope for part in _opaque_parts(argument)]
    return [term] if term.scope else []


def movable(term: Term) -> list[str]:
    """The real variables that can move while each opaque real stays as it is."""
    return sorted(term.variables - variables_of(_opaque_parts(term)))


@lru_cache(maxsize=400)
def _opaque_samples(goal: Goal) -> Samples:
    """Each opaque real is a free coordinate. What was derived about it does not follow from the points, so it is a condition."""
    sides = (side for relation in (goal.conclusion, *goal.premises) for side in relation.sides)
    parts = dict.fromkeys(part for side in sides for part in _opaque_parts(side))
    stand_ins = {part: var(f"opaque___{number}") for number, part in enumerate(parts)}
    bare = context_of((), goal.integers)
    signs = [sign for part in parts for sign in (part >= 0, part > 0, part >= 1, part <= 1) if bare.shows(sign)]
    conditions = tuple(relation.replace(stand_ins) for relation in (*goal.premises, *signs))
    variables = variables_of((goal.conclusion.replace(stand_ins), *conditions))
    return Samples(_samples(conditions, goal.integers, variables).points, stand_ins)


@lru_cache(maxsize=400)
def _samples(hypotheses: tuple[Relation, ...], integers: frozenset[str], variables: frozenset[str]) -> Samples:
    context = context_of(hypotheses, integers)
    draws = [
        _Draw(name, name in integers, context.enclose(var(name)), conditions)
        for name, conditions in reversed(list(from_the_end(sorted(variables), list(hypotheses), _demerit)))
    ]
    rng = random.Random(0)
    PLAIN.forget_if_full()
    with precision(BITS):
        if context.is_empty or not draws:
            return Samples([] if context.is_empty else [{}])
        if len(draws) == 1:
            values = {value.mid().str(40): value for value in draws[0].grid()}
            line = ({draws[0].name: value} for value in sorted(values.values(), key=arb.mid))
            return Samples([point for point in line if draws[0].accepts(point)])
        points = []
        for attempt in range(8 * POINTS):
            point: Point = {}
            if all(draw.extend(point, rng, attempt) for draw in draws):
                points.append(point)
            if len(points) == POINTS:
                break
    return Samples(points)


def inner_points(goal: Goal, count: int) -> list[Point]:
    """Points of a scalar goal's domain that lie on no edge. The first are moderate, and later ones range more widely."""
    names = sorted(variables_of(goal.hypotheses))
    order = reversed(list(from_the_end(names, list(goal.hypotheses), _demerit)))
    draws = [_InnerDraw(name, name in goal.integers, goal.context.enclose(var(name)), own) for name, own in order]
    rng, points = random.Random(0), list[Point]()
    with precision(BITS):
        for attempt in range(0 if goal.context.is_empty else 8 * count):
            point: Point = {}
            if len(points) < count and all(draw.extend(point, rng, max(len(points), attempt // 4)) for draw in draws):
                points.append(_near_an_edge(point, draws, rng) if len(points) % 3 == 2 and len(points) > 2 else point)
    return points


def _near_an_edge(point: Point, draws: list[_InnerDraw], rng: random.Random) -> Point:
    """The point with one real variable moved close to where a condition on several variables fails, if there is such a place."""
    tied = variables_of(gap for draw in draws for _, gap in draw.conditions if len(gap.variables) > 1)
    names = [draw.name for draw in draws if draw.name in tied and not draw.integer]
    for name, factor in rng.sample([(name, factor) for name in names for factor in (1e3, 1e-3)], 2 * len(names)):

        def is_inside(scale: float, name: str = name) -> bool:
            return all(draw.accepts(point | {name: point[name] * scale}) for draw in draws)

        inside, outside = 1.0, factor
        if not is_inside(outside):
            for _ in range(11):
                middle = (inside * outside) ** 0.5
                inside, outside = (middle, outside) if is_inside(middle) else (inside, middle)
            return point | {name: (point[name] * inside).mid()}
    return point


def _demerit(name: str, own: tuple[Relation, ...]) -> tuple[float, ...]:
    """Last comes a variable that its conditions fix, or bound explicitly."""
    bounds = explicit_bounds(own, name)
    return not any(r.op == "==" for r in bounds), len(own) - len(bounds), -sum(r.right.size for r in bounds)


_SMALL = [Fraction(1, 10**k) for k in (12, 8, 5, 4, 3)] + [Fraction(k, 1000) for k in (3, 10, 20)]
_SHARES = [*_SMALL, *(Fraction(k, 32) for k in range(33)), *(1 - small for small in _SMALL)]
_STEPS: list[Fraction | int] = [
    *_SMALL,
    *(Fraction(k, 8) for k in range(17)),
    *(Fraction(k, 2) for k in range(5, 13)),
    7,
    8,
    10,
    12,
    16,
    20,
    25,
    32,
    48,
    64,
]
_STEPS += [100, 200, 400, *(10**k for k in (3, 4, 5, 6, 8, 10, 13, 16, 20, 30, 100, 1000, 9000))]
_LANDMARKS = [Fraction(k, 2) for k in range(-4, 9)] + [Fraction(1, 3), Fraction(2, 3), Fraction(1, 4), Fraction(3, 4)]


def _number(value: Fraction | int) -> arb:
    return arb(value.numerator) / value.denominator


class _Draw:
    def __init__(self, name: str, integer: bool, span: Interval, conditions: tuple[Relation, ...]) -> None:
        self.name, self.integer, self.span = name, integer, span
        self.conditions = [(relation.op, relation.gap) for relation in conditions]
        self.bounds = explicit_bounds(conditions, name)

    def ends(self, point: Point) -> tuple[arb | None, arb | None]:
        lows, highs = (
            [value for r in self.bounds if r.op[0] in ops and (value := PLAIN.value(r.right, point)).is_finite()]
            for ops in (">=", "<=")
        )
        lo = max(lows + [self.span.lo] * self.span.lo.is_finite(), key=arb.mid, default=None)
        hi = min(highs + [self.span.hi] * self.span.hi.is_finite(), key=arb.mid, default=None)
        if self.integer:
            lo, hi = None if lo is None else lo.lower().ceil().mid(), None if hi is None else hi.upper().floor().mid()
        return lo, hi

    def accepts(self, point: Point) -> bool:
        return all(sign(PLAIN.value(gap, point)) & ALLOWED[op] for op, gap in self.conditions)

    def rounded(self, value: arb) -> arb:
        return (value.mid() + 0.5).floor().mid() if self.integer else value

    def grid(self) -> list[arb]:
        lo, hi = self.ends({})
        found = [_number(landmark) for landmark in _LANDMARKS]
        if lo is not None and hi is not None:
            found += [lo + (hi - lo) * _number(share) for share in _SHARES]
        if lo is None or hi is None or hi - lo > 16:
            for origin, direction in (
                (lo, 1),
                (hi, -1),
                *([(NIL, 1), (NIL, -1)] if (lo is None or lo < -1) and (hi is None or hi > 1) else []),
            ):
                found += [origin + direction * _number(step) for step in _STEPS] if origin is not None else []
        for origin in (end for end in (lo, hi) if end is not None and abs(end) > 100):
            found += [origin * (1 + _number(step)) ** way for step in _STEPS for way in (1, -1)]
        return [self.rounded(value) for value in found if abs(value) < arb(10) ** 20_000]

    def extend(self, point: Point, rng: random.Random, attempt: int) -> bool:
        lo, hi = self.ends(point)
        if lo is not None and hi is not None and lo > hi:
            return False
        for _ in range(6):
            point[self.name] = self.rounded(self.pick(lo, hi, rng, attempt))
            if self.accepts(point):
                return True
        return False

    def pick(self, lo: arb | None, hi: arb | None, rng: random.Random, attempt: int) -> arb:
        """Points take turns at being moderate, near the edges, and wild."""
        kind, style = rng.random(), attempt % 3
        edge, tiny, huge = ((0.05, 0.05, 0.05), (0.35, 0.25, 0.05), (0.15, 0.2, 0.4))[style]
        step = 0.0 if kind < edge else 10 ** -rng.uniform(1, 5) if kind < edge + tiny else 10 ** rng.uniform(-1, 0.8)
        if kind > 1 - huge:
            step = 10 ** rng.uniform(0.8, rng.choice((2, 4, 9)))
        if self.integer:
            step = round(step * 2) + (0 < step < 0.1)
        if lo is not None and hi is not None:
            if kind >= edge + tiny and (hi - lo < 20 or rng.random() < 0.4):
                return lo + (hi - lo) * rng.random()
            offset = arb(step) if hi - lo > step and hi - lo > 1 else (hi - lo) * (step if step < 1 else 1 / step)
            return lo + offset if rng.random() < 0.55 else hi - offset
        if lo is not None:
            return lo + (step * lo if lo > 10 and rng.random() < 0.5 else step)
        return hi - step if hi is not None else arb(step * rng.choice((1, -1)))


class _InnerDraw(_Draw):
    def pick(self, lo: arb | None, hi: arb | None, rng: random.Random, attempt: int) -> arb:
        spread = min(2.0, 0.5 + attempt / 8)
        step = 10 ** rng.uniform(-spread, spread)
        if self.integer:
            step = 1 + 2 * step if attempt < 8 else min(2 * step, 12)
        if lo is not None and hi is not None:
            odds = step * {1: 12, 2: 1 / 12}.get(attempt, 1)
            return lo + (hi - lo) * (rng.random() if self.integer else odds / (1 + odds))
        if lo is not None:
            return lo + (step * lo if lo > 0 and not self.integer else step)
        return hi - step if hi is not None else arb(step * rng.choice((1, -1)))
