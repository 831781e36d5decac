"""Paths to the edge of a domain, simplest first, and a numerical test of whether a ratio grows along one.

On a logarithmic scale a ratio of sums of products is piecewise linear, so if it is unbounded it is so along an edge of a
piece. There, each variable is constant, runs on a scale of its own, sits on a bound, or makes two terms balance.
"""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from flint import arb

from ...kernel.evident.context import context_of
from ...kernel.evident.normal import summands
from ...kernel.goal import Goal
from ...kernel.records.atoms import ceil, exp, floor, is_integer, log, sqrt
from ...kernel.records.interval import precision
from ...numerics.balls import Point
from ...numerics.effort import spend
from ...numerics.evaluator import BITS, value_at
from ...terms import ONE, ZERO, E, Relation, Term, num, var
from ..proving.gaps import total
from ..proving.isolating import solve
from ..proving.plan import DEAD_ENDS
from ..proving.samples import explicit_bounds, samples_of
from ..tactics.scalar.tidying import range_bounds
from .rough_values import has_sums, rough_value

#: The path's parameter, under a name apart from those in claims, where t is common.
TIME = var("t___")
Path = dict[str, Term]
#: Values of the parameter, each the square of the one before, so that log(t) grows by equal factors. The later ladders
#: are for paths on which the earlier ones overflow or cancel.
LADDERS = ((2**10, 2**20, 2**40), (2**5, 2**10, 2**20), (3, 11, 121))
HORIZONS = tuple(arb((1, bits)) for bits in (80, 2**12, 2**40))
LEAST_RISE, MOST_BALANCES, DEAREST = 0.15, 24, 16
_CONSTANTS = [Fraction(c) for c in ("1", "2", "1/2", "3", "0", "-1", "1/4", "4", "10", "3/2", "3/4", "1/10", "100", "-2")]


class Option(NamedTuple):
    """A value for one variable, in the parameter and in other variables."""

    cost: int
    value: Term


class Rise(NamedTuple):
    """The ratio seems unbounded along the path: its logarithm takes these values on this ladder."""

    path: Path
    ladder: tuple[int, ...]
    heights: list[arb]

    @property
    def is_faint(self) -> bool:
        return self.ladder == LADDERS[-1] and bool(self.heights[-1] - self.heights[-2] < 0.5)


def holds_at(relations: tuple[Relation, ...], point: Point) -> bool | None:
    unsure = False
    for relation in relations:
        gap = rough_value(relation.gap, point)
        if gap.is_zero() if relation.op in ("<", ">", "!=") else relation.op == "==" and gap > 0:
            return False
        if gap < 0 and relation.op != "!=":
            return False
        unsure |= not gap.is_finite() or (relation.op in ("<", ">", "!=") and gap.contains(0))
    return None if unsure else True


def point_on(path: Path, time: int | arb) -> Point:
    """The path's entries are in an order in which each needs only those before it."""
    point = {TIME.name: arb(time)}
    for name, value in path.items():
        point[name] = value_at(value, point)
    return point


def height(domain: Goal, small: Term, large: Term, point: Point) -> arb | bool | None:
    """log(small/large); False if the point is of no use, and None if the values are lost."""
    if not (inside := holds_at(domain.hypotheses, point)):
        return inside
    spend((small.size + large.size) / 400)
    above, below = rough_value(small, point), rough_value(large, point)
    if above <= 0 or below <= 0:
        return False
    with precision(BITS):
        found = above.log() - below.log()
        return found if found.rad() < 0.01 * (1 + abs(found)) else None


def rise_along(domain: Goal, small: Term, large: Term, path: Path) -> Rise | None:
    spend(0.05 + len(path) / 40)
    rise = _climb(domain, small, large, path)
    for time in HORIZONS if rise else ():
        # A power of a logarithm outruns a small power for a long while.
        far = height(domain, small, large, point_on(path, time))
        if far is False or (far is not None and far < rise.heights[-1] + LEAST_RISE):  # type: ignore[union-attr]
            return None
    return rise


def _climb(domain: Goal, small: Term, large: Term, path: Path) -> Rise | None:
    summing = has_sums(large - small)
    for ladder in LADDERS[summing:]:
        heights: list[arb] = []
        for time in ladder[::-1]:
            found = height(domain, small, large, point_on(path, time))
            if found is None:
                break
            if found is False or (len(heights) == 1 and not heights[0] - found > LEAST_RISE):
                return Rise(path, ladder, heights) if len(heights) == 2 and heights[1] - heights[0] > 1.1 else None
            heights.insert(0, found)
        else:
            steady = heights[2] - heights[1] > (0.7 if summing else 0.85) * (heights[1] - heights[0])
            return Rise(path, ladder, heights) if steady else None
    return None


class Paths:
    """The variables in `fixed` do not move."""

    def __init__(self, domain: Goal, pairs: list[tuple[Term, Term]], names: list[str], fixed: frozenset[str]) -> None:
        self.domain, self.names, self.fixed = domain.asking(total(map(var, names)) >= 0), names, fixed
        sides = [side for pair in pairs for side in pair[::-1]] + [side for r in domain.hypotheses for side in r.sides]
        self.simple = context_of(tuple(r for r in domain.hypotheses if len(r.variables) == 1), domain.integers)
        self.balances = list(dict.fromkeys(balances(sides)))[:MOST_BALANCES]
        self.rounded = [part.args[0] for side in sides for part in side.subterms() if part.op in ("floor", "ceil")]
        self.options = {name: self._options(name) for name in self.names}

    def __iter__(self) -> Iterator[Path]:
        for cost in range(DEAREST + 1):
            for values in self._choices(0, cost):
                if (path := _in_order(dict(zip(self.names, values, strict=True)))) is not None:
                    yield path

    def towards(self, direction: dict[str, Fraction]) -> Iterator[Path]:
        """Paths on which each variable is a constant times a whole power of t, in the direction that a linear programme gave."""
        fastest = max(map(abs, direction.values()), default=0)
        rates = {name: Fraction(direction.get(name, 0), fastest).limit_denominator(500) for name in self.names} if fastest else {}
        unit = math.lcm(*(rate.denominator for rate in rates.values()))
        for factor in (1, 2) if rates and not any(rates.get(name) for name in self.fixed) else ():
            moving = {name: TIME ** int(rate * unit) for name, rate in rates.items() if rate}
            resting = {name: self.options[name][0].value for name in self.names if name not in moving and self.options[name]}
            values = resting | {name: power if factor == 1 else factor * power for name, power in moving.items()}
            whole = all(rates[name] >= 0 for name in self.domain.integers)
            if whole and len(values) == len(self.names) and (path := _in_order(values)):
                yield path

    def _choices(self, position: int, cost: int) -> Iterator[tuple[Term, ...]]:
        if position == len(self.names):
            yield from [()] * (cost == 0)
            return
        for option in self.options[self.names[position]]:
            if option.cost <= cost:
                yield from ((option.value, *rest) for rest in self._choices(position + 1, cost - option.cost))

    def _options(self, name: str) -> list[Option]:
        spend(1 + len(self.balances) / 4)
        lows, highs, equal = self._bounds(name)
        options = [Option(0, value) for value in equal] or [
            *self._constants(name),
            *self._between_jumps(name),
            *self._edges(name, lows, highs),
            *self._ties(name),
        ]
        cheapest: dict[Term, Option] = {}
        for cost, value in sorted(options, key=lambda option: option.cost):
            if name not in self.fixed or value.variables <= self.fixed:
                value = self._whole(name, value, any(high in value.subterms() for high in highs if high.variables))
                cheapest.setdefault(value, Option(cost, value))
        return list(cheapest.values())

    def _whole(self, name: str, value: Term, from_above: bool) -> Term:
        if self.domain.integers:
            value = value.replace({exp(exp(TIME)): 2**2**TIME, exp(TIME): 2**TIME})
        whole = context_of((*self.simple.hypotheses, TIME >= 1), self.domain.integers | {TIME.name})
        if name not in self.domain.integers or whole.shows(is_integer(value)):
            return value
        return floor(value) if from_above else ceil(value)

    def _root(self, gap: Term, name: str) -> Term | None:
        with contextlib.suppress(*DEAD_ENDS):
            root = solve(self.simple, gap, name)
            return root and self.simple.form(root).term
        return None

    def _bounds(self, name: str) -> tuple[list[Term], list[Term], list[Term]]:
        """Terms that bound the variable below, above, and on both sides."""
        x, found = var(name), {">": [], "<": [], "=": []}  # type: ignore[var-annotated]
        own = [relation for relation in self.domain.hypotheses if name in relation.variables and relation.op != "!="]
        for relation in own:
            if explicit := explicit_bounds((relation,), name):
                found[explicit[0].op[0]].append(explicit[0].right)
            elif (root := self._root(relation.gap, name)) is not None:
                if relation.op != "==" and (side := samples_of(self.domain).direction(x - root)):
                    found[">" if side > 0 else "<"].append(root)
                elif relation.op == "==" and not any(explicit_bounds((relation,), other) for other in relation.variables):
                    found["="] += [root] * (name == max(relation.variables))
        for bound in range_bounds(self.domain, x, x):
            if all(end.variables for end in found[bound.op[0]]):
                found[bound.op[0]].append(bound.right)
        return found[">"], found["<"], [value for value in found["="] if value.op != "var" or name > value.name][:1]

    def _constants(self, name: str) -> Iterator[Option]:
        """First a value well inside the variable's range, where nothing vanishes by accident."""
        own = tuple(relation for relation in self.domain.hypotheses if relation.variables == {name})
        span = self.domain.context.enclose(var(name))
        seen = [
            Fraction(float(p[name])).limit_denominator(1000) for p in samples_of(self.domain).points[:12] if abs(p[name]) < 1e9
        ]
        ends = [Fraction(int(float(end)) + step) for end, step in ((span.lo, 1), (span.hi, -1)) if abs(end) < 1e15]
        values = [value for value in (*_CONSTANTS, *ends, *seen) if name not in self.domain.integers or value.denominator == 1]
        inside = [v for v in map(num, values) if span.lo < (at := value_at(v, {})) < span.hi and holds_at(own, {name: at})]
        yield from map(Option, (0, 1, 2, 2, 3, 3, 3) if name in self.fixed else (0, 3), dict.fromkeys(inside))

    def _between_jumps(self, name: str) -> Iterator[Option]:
        """Where a term that is rounded is t + 1/2, its floor and ceiling are plain at integers t."""
        for inside in self.rounded if name not in self.domain.integers else ():
            if inside.variables == {name} and (root := self._root(inside - TIME - Fraction(1, 2), name)) is not None:
                yield Option(0, root)

    def _edges(self, name: str, lows: list[Term], highs: list[Term]) -> Iterator[Option]:
        """On each bound, at a fixed distance or ratio from it, nearing it, or running away from it."""
        t, whole = TIME, name in self.domain.integers
        scales = [Option(1, t), Option(2, t**2), Option(2, exp(t)), Option(4, t**3), Option(5, exp(t**2)), Option(5, exp(exp(t)))]
        scales += [Option(6, t**6), Option(6, log(t)), Option(6, sqrt(t))]
        for side, ends in ((1, lows), (-1, highs)):
            if all(end.variables for end in (highs if side > 0 else lows)):
                yield from (Option(cost, scale if side > 0 else -scale) for cost, scale in scales)
            for end in ends:
                yield Option(1 + (not end.variables), end)
                for cost, scale in () if whole else scales:
                    yield Option(cost + 2 * bool(end.variables), _moved(end, side, _inverse(scale)))
                if end.variables:
                    yield from (Option(2, _moved(end, side, ONE)), Option(3, 2 * end if side > 0 else end / 2))
                    yield from (Option(cost + 1, end * scale if side > 0 else end / scale) for cost, scale in scales[:3])
                    yield Option(5, end * (1 + side / t))
        if self.simple.enclose(var(name)).lo < 0 < self.simple.enclose(var(name)).hi and not whole:
            yield from (Option(2, ZERO), Option(2, 1 / t), Option(3, -1 / t), Option(4, exp(-t)))

    def _ties(self, name: str) -> Iterator[Option]:
        for gap in self.balances:
            if name in gap.variables and (root := self._root(gap, name)) is not None and root.size < 25:
                yield Option(3, root)
                if not root.variables and name not in self.domain.integers:
                    yield from (Option(3, _moved(root, side, 1 / TIME)) for side in (1, -1))
                elif gap.op == "sub" and all(argument.op == "var" for argument in gap.args):
                    yield from (Option(4, _moved(root, 1, step)) for step in (ONE, 1 / TIME))


def _moved(end: Term, side: int, step: Term) -> Term:
    if end is ZERO:
        return step if side > 0 else -step
    return end + step if side > 0 else end - step


def _inverse(scale: Term) -> Term:
    return exp(-scale.args[0]) if scale.op == "exp" else 1 / scale


def balances(sides: list[Term]) -> Iterator[Term]:
    """Gaps that vanish where the ratio changes its character."""
    for term in sides:
        for part in reversed(list(term.subterms())):
            if part.op in ("add", "sub", "min", "max"):
                rivals = part.args if part.op in ("min", "max") else [summand for _, summand in summands(part)]
                yield from (a - b for a, b in itertools.combinations(rivals, 2) if a.variables or b.variables)
            elif part.op in ("log", "log2"):
                yield part.args[0] - 1
            elif part.op == "exp" or (part.op == "pow" and part.args[1].variables):
                size = part.args[0] if part.op == "exp" or part.args[0] is E else part.args[1] * log(part.args[0])
                yield from (size - 1, size + 1)


def _in_order(values: Path) -> Path | None:
    """None if nothing moves, or if the values wait for each other."""
    spend(0.01)
    if not any(TIME.name in value.variables for value in values.values()):
        return None
    path: Path = {}
    while len(path) < len(values):
        ready = {name: v for name, v in values.items() if name not in path and v.variables - {TIME.name} <= path.keys()}
        if not ready:
            return None
        path |= ready
    return path
