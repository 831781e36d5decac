"""Where a claim in one variable seems to change, found on a grid and by bisection. It runs in the worker, and proves nothing."""

from __future__ import annotations

import math
import random
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from flint import arb, ctx

from ..kernel.witness import examine
from ..numerics.balls import MAX_BITS, TooHard, Undefined, fraction, magnitude, rational
from ..numerics.closed_forms import closed_forms
from ..numerics.functions import TURN
from ..numerics.long_sums import Estimating
from ..numerics.simplest import decimal_exponent, neatest, roundings, simplest_between
from ..search.refuting.domain_points import Sampler
from ..search.refuting.problem import Coordinate, PointState, Terrain, working_bits
from ..terms import OO, Claim, Term, num
from .segments import Kind, Segment

#: With more changes than this, as a periodic claim has, those furthest from 0 are left unclear.
MOST_CHANGES = 24
_BISECTIONS = 130
_DIGITS = 12
_KINDS: dict[PointState, Kind] = {
    PointState.HOLDS: "holds",
    PointState.FAILS: "fails",
    PointState.UNDEFINED: "undefined",
    PointState.OUTSIDE: "outside",
}
_FINDINGS: dict[str, Kind] = {"true": "holds", "false": "fails", "undefined": "undefined", "outside": "outside"}
_FAR = (*range(12, 40), *range(40, 100, 5), 100, 150, 200, 300, 400)


class _Probe(NamedTuple):
    value: Fraction
    term: Term
    #: The kind of piece that the point belongs to, and the link that fails.
    label: tuple[Kind, int]


def scan(claim: Claim, name: str, hints: list[Term], last_only: bool, seconds: float) -> list[Segment]:
    """Pieces that cover the line, or the integers, in order. With `last_only`, only the last failure's end is located."""
    scanner = _LineScanner(claim, name, time.monotonic() + seconds)
    with ctx.workprec(64):
        return scanner.pieces(scanner.survey(hints, last_only), last_only)


class _LineScanner:
    def __init__(self, claim: Claim, name: str, deadline: float) -> None:
        self.problem, self.name = Terrain(claim), name
        self.problem.effort.deadline, self.problem.evaluator.sums.estimate = deadline, Estimating.FINE
        self.is_integer = name in claim.domain.integers
        self.links = [Terrain(Claim.of(link)) for link in claim.links] if len(claim.links) > 1 else []

    def probe(self, value: Fraction, term: Term | None = None) -> _Probe:
        term = term or num(value)
        sample = (Coordinate.at(self.name, term),)
        reading = self.problem.read(sample)
        kind, link = _KINDS.get(reading.state, "unclear"), 0
        if reading.tied:  # Far out, sides that differ can agree to every digit that the search looks at.
            kind = _FINDINGS.get(examine(self.problem.claim, {self.name: term}).state, "unclear")
        if kind == "fails":
            link = next((i for i, problem in enumerate(self.links) if problem.read(sample).is_bad), 0)
        return _Probe(value, term, (kind, link))

    def survey(self, hints: list[Term], very_far: bool) -> list[_Probe]:
        """The claim on a grid of every scale, at its landmarks and the hints, and on either side of those."""
        exact = {value: term for term in (*self._landmarks(), *hints) if (value := self._value(term)) is not None}
        sizes = [
            Fraction(digits, 10) * Fraction(10) ** k for k in range(-4, 12) for digits in (10, 12, 15, 20, 25, 30, 40, 50, 70)
        ]
        sizes += [Fraction(10) ** (sign * k) for k in (5, 7, 9, *_FAR) for sign in (1, -1)]
        sizes += [Fraction(10) ** k for k in (1000, 2000, 4000) if very_far]
        sizes += [Fraction(k, 1 if self.is_integer else 4) for k in range(65)]
        grid = {sign * size for size in sizes for sign in (1, -1)}
        marks = sorted(exact)
        for mark in marks:
            steps = (
                [*range(12), *(4**k for k in range(2, 12))] if self.is_integer else [(1 + abs(mark)) / 10**k for k in (1, 3, 6)]
            )
            grid |= {self._plain(mark + sign * step, step) for step in steps if step or self.is_integer for sign in (1, -1)}
        for a, b in pairwise(marks):
            grid |= {self._plain(a + (b - a) * k / 16, (b - a) / 16) for k in range(1, 16)}
        if self.is_integer:
            points = dict.fromkeys(value for value in grid if value.denominator == 1)
        else:
            points = dict.fromkeys(grid) | exact
        probes = [self.probe(value, points[value]) for value in sorted(points)]
        return [probe for probe in probes if probe.label[0] != "unclear"]

    def _plain(self, value: Fraction, spacing: Fraction) -> Fraction:
        return Fraction(math.floor(value)) if self.is_integer else simplest_between(value - spacing / 8, value + spacing / 8)

    def _landmarks(self) -> Iterator[Term]:
        sampler = Sampler(self.problem, random.Random(0))
        sampler.be_thorough()
        places, families = sampler.places(sampler.plans[0][0], ())
        yield from places
        for family in families[:4]:
            yield from (family.place.subs({TURN.name: turn}) for turn in range(-4, 5))

    def _value(self, term: Term) -> Fraction | None:
        """The term's value, rounded so that two forms of one number are likely to agree."""
        if term.op == "num":
            return term.value
        value = self.problem.value(term, (), 400)
        if value is None or abs(magnitude(value)) > MAX_BITS // 2:
            return None
        return roundings(fraction(value) * (1 + Fraction(1, 3 * 10**105)), 100)[0] if not value.is_zero() else Fraction(0)

    def pieces(self, probes: list[_Probe], last_only: bool) -> list[Segment]:
        if not probes:
            return [Segment("unclear", -OO, OO, False, False)]
        changes = [(a, b) for a, b in pairwise(probes) if a.label != b.label]
        current = Segment(probes[0].label[0], -OO, OO, False, False, probes[0].label[1])
        is_cut_short = False
        if last_only:
            failing = [i for i, (a, b) in enumerate(changes) if {a.label[0], b.label[0]} & {"fails", "undefined"}]
            skipped = max(0, failing[-1] - 1 if failing else 0, len(changes) - MOST_CHANGES)
            kept = changes[skipped:]
        else:
            kept = sorted(sorted(changes, key=lambda change: abs(change[0].value))[:MOST_CHANGES])
            is_cut_short = bool(changes) and kept[-1] != changes[-1]
        if changes and kept[0] != changes[0]:
            current = replace(current, kind="unclear")
        found = []
        for a, b in (close for change in kept for close in self._narrowed(*change)):
            before, between, current = self._cut(current, a, b)
            found += [before, *between]
        found.append(replace(current, kind="unclear") if is_cut_short else current)
        return [piece for piece in found if not piece.is_point or (piece.has_low and piece.has_high)]

    def _narrowed(self, a: _Probe, b: _Probe, depth: int = 3) -> Iterator[tuple[_Probe, _Probe]]:
        """Neighbouring points on either side of each change between a and b."""
        start, end, width = a, b, b.value - a.value
        may_leap = self.is_integer
        while b.value - a.value > (
            1 if self.is_integer else min(width, max(abs(a.value), abs(b.value), width / 2**900)) / 2**_BISECTIONS
        ):
            middle = self.probe(self._middle(a.value, b.value))
            if middle.label not in (a.label, b.label):
                if depth and middle.label[0] != "unclear":
                    yield from (pair for ends in ((a, middle), (middle, b)) for pair in self._narrowed(*ends, depth - 1))
                    return
                yield a, b
                return
            a, b = (middle, b) if middle.label == a.label else (a, middle)
            if may_leap and 2**200 < b.value - a.value < abs(a.value) / 2**40:
                may_leap, (a, b) = False, self._leap(a, b)
        if not self.is_integer and a is not start and b is not end and (exact := self._recognised(a, b)):
            a, b = (exact, b) if exact.label == a.label else (a, exact)
            yield from [(a._replace(term=OO) if b is exact else a, b._replace(term=OO) if a is exact else b)]
        elif self.is_integer or (a is not start and b is not end):
            yield a, b
        else:  # The change is at a point of the survey. The other side is marked as having no point of its own.
            yield (a, b._replace(term=OO)) if a is start else (a._replace(term=OO), b)

    def _leap(self, a: _Probe, b: _Probe) -> tuple[_Probe, _Probe]:
        """The secant method, for an integer with too many digits to be found one bit at a time."""
        gap, bits = self.problem.links[a.label[1] or b.label[1]].gap, working_bits(int(b.value).bit_length() + 100)

        def at(n: Fraction) -> arb:
            return self.problem.settle((Coordinate.at(self.name, num(n)),), lambda p: self.problem.evaluator.value(gap, p), bits)

        with suppress(TooHard, Undefined):
            x, y, at_x = a.value, b.value, at(a.value)
            for _ in range(40):
                at_y = at(y)
                x, y, at_x = y, y - round(fraction(at_y.mid() / (at_y - at_x).mid() * rational(y - x))), at_y
                if not a.value + 4 < y < b.value - 4:
                    break
                if abs(y - x) < 2:
                    low, high = self.probe(y - 4), self.probe(y + 4)
                    return (low, high) if (low.label, high.label) == (a.label, b.label) else (a, b)
        return a, b

    def _middle(self, a: Fraction, b: Fraction) -> Fraction:
        if a * b > 0 and max(a / b, b / a) > 1000:
            return (1 if a > 0 else -1) * Fraction(10) ** ((decimal_exponent(a) + decimal_exponent(b)) // 2)
        return Fraction((a + b) // 2) if self.is_integer else (a + b) / 2

    def _recognised(self, a: _Probe, b: _Probe) -> _Probe | None:
        with ctx.workprec(400):
            forms = closed_forms(arb(rational(a.value)), 110, self.problem.constants)
        for form in forms[:1]:
            value = self._value(form)
            if (
                value is not None
                and a.value <= value <= b.value
                and (exact := self.probe(value, form)).label in (a.label, b.label)
            ):
                return exact
        return None

    def _cut(self, current: Segment, a: _Probe, b: _Probe) -> tuple[Segment, list[Segment], Segment]:
        """End the current piece at a change: that piece, what lies between, and the next."""
        following = Segment(b.label[0], b.term, OO, True, False, b.label[1])
        if a.term is OO or b.term is OO:
            end = neatest(b.term if a.term is OO else a.term)
            return replace(current, high=end, has_high=b.term is OO), [], replace(following, low=end, has_low=a.term is OO)
        if self.is_integer:
            gap = [Segment("unclear", num(a.value + 1), num(b.value - 1))] if b.value - a.value > 1 else []
            return replace(current, high=a.term, has_high=True), gap, following
        low, high = self._around(a, b)
        is_narrow = (b.value - a.value) * 10**_DIGITS <= abs(a.value)
        between = Segment(
            "boundary" if is_narrow else "unclear", low, high, False, False, estimate=num(roundings(a.value, 30)[0])
        )
        return replace(current, high=low, has_high=True), [between], replace(following, low=high)

    def _around(self, a: _Probe, b: _Probe) -> tuple[Term, Term]:
        """Decimals on either side of a change, as short as keeps them clear of the next one."""
        least = _DIGITS + min(max(0, decimal_exponent(a.value or b.value)), 12)
        for digits in (least, 2 * least, 4 * least):
            low, high = roundings(a.value, digits)[0], roundings(b.value, digits)[1]
            if self.probe(low).label == a.label and self.probe(high).label == b.label:
                return num(low), num(high)
        return a.term, b.term
