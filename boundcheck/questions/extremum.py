"""Estimating a best constant, and the point that decides it. This runs in the worker; `best` has its ends proved."""

from __future__ import annotations

import time
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import groupby

from flint import arb, ctx

from ..checking.attempts import failed
from ..numerics.balls import MAX_BITS, fraction, magnitude, rational
from ..numerics.closed_forms import closed_forms
from ..numerics.effort import OutOfTime
from ..numerics.long_sums import Estimating
from ..numerics.roots import solve
from ..numerics.simplest import neatest, roundings
from ..results import Verdict
from ..search.refuting import RefuteSearch
from ..search.refuting.descent import Descent
from ..search.refuting.problem import Aim, Coordinate, Sample, Terrain
from ..terms import OO, ZERO, Claim, Domain, Term, num, var
from ..workers.child import report
from .budget import own_conditions, with_constant

_SIZES = tuple(map(Fraction, ("0", "1e-9", "1e-3", "1/10", "1/2", "1", "2", "10", "1e3", "1e9")))
_LAST_RESORT = tuple(map(Fraction, ("1e-100", "1e-30", "1e30", "1e100")))
_DESCENT_STEPS = 40_000


@dataclass(frozen=True)
class Estimate:
    #: Each value of the constant that was tried at first, in order, and whether the claim failed there.
    tried: list[tuple[Fraction, bool]]
    #: The constant is `value` to about twenty digits, and the claim fails above it if `sign` is 1, below it if -1.
    value: Fraction | None = None
    sign: int = 0
    #: A point at which it only just fails, or, if it failed at every value, the point for the largest.
    sample: Sample = ()
    #: That point to twelve digits, with OO for a coordinate that runs off.
    point: dict[str, Term] = field(default_factory=dict)
    closed_form: Term | None = None


def estimate(
    claim: Claim, name: str, accuracy: Fraction, hint: tuple[Term, Verdict] | None, seed: int, seconds: float
) -> Estimate:
    """`hint` is a value at which a longer search refuted the claim."""
    with ctx.workprec(64):
        return _Estimator(claim, name, seed, time.monotonic() + seconds).run(accuracy, hint)


def refute_at(claim: Claim, name: str, value: Term, sample: Sample, seed: int, seconds: float) -> Verdict | None:
    stated = with_constant(claim, name, value)
    sample = tuple(coordinate._replace(shape=coordinate.shape.subs({name: value})) for coordinate in sample)
    failure = RefuteSearch(stated, seed).advance(0, time.monotonic() + seconds, [sample] if sample else [])
    return failed(stated, failure, seed) if failure else None


class _Estimator:
    def __init__(self, claim: Claim, name: str, seed: int, deadline: float) -> None:
        self.claim, self.name, self.seed = claim, name, seed
        self.problem = Terrain(claim)
        self.problem.effort.deadline, self.problem.evaluator.sums.estimate = deadline, Estimating.FINE
        self.own = list(own_conditions(claim, name))
        self.aims = [Aim(relation) for relation in self.problem.aims() if name in relation.variables] or [
            Aim(self.problem.aims()[0])
        ]

    def run(self, accuracy: Fraction, hint: tuple[Term, Verdict] | None) -> Estimate:
        found = self._survey(_SIZES)
        if all(sample is not None for sample in found.values()):
            found |= self._survey(_LAST_RESORT)
        if hint is not None and (value := self.problem.value(hint[0], (), 200)) is not None:
            found[fraction(value)] = tuple(Coordinate.at(name, term) for name, term in (hint[1].point or {}).items())
        while True:
            tried = [(value, found[value] is not None) for value in sorted(found)]
            runs = [[value for value, _ in run] for _, run in groupby(tried, key=lambda pair: pair[1])]
            if len(runs) != 2:
                return Estimate(tried, sample=(found[tried[-1][0]] or ()) if tried else ())
            sign = 1 if tried[-1][1] else -1
            good, bad = (runs[0][-1], runs[1][0])[::sign]
            bad, beyond, sample = self._close_in(bad, good, found[bad] or (), accuracy)
            report(result := self._describe(Estimate(tried, bad, sign, sample)))
            # That was one local extremum. A fresh search just past it may find another.
            probe = bad - sign * max(abs(bad), accuracy) * accuracy * 10**6
            probe = good if (probe - good) * sign < 0 else probe
            if not self.problem.admits(self._at(probe, ()), self.own) or (other := self._search(probe, 2)) is None:
                return result
            found[probe] = other

    def _survey(self, sizes: tuple[Fraction, ...]) -> dict[Fraction, Sample | None]:
        """A quick search at values of every size, and a longer one where the outcome changes."""
        edges = [
            self.problem.value(root, ()) for c in self.own for root in solve(c.left, c.right, self.name) if not root.variables
        ]
        marks = sorted(
            roundings(fraction(edge) * (1 + Fraction(1, 2**50)), 12)[0] for edge in edges if edge and abs(magnitude(edge)) < 999
        )
        values = {mark + sign * size for mark in (Fraction(0), *marks) for size in sizes for sign in (1, -1)}
        values |= {(a + b) / 2 for a, b in zip(marks, marks[1:], strict=False)}
        allowed = sorted(value for value in values if self.problem.admits(self._at(value, ()), self.own))
        found = {value: self._search(value, 1) for value in allowed}
        doubted: set[Fraction] = set()
        while True:
            pairs = [pair for a, b in zip(allowed, allowed[1:], strict=False) for pair in ((a, b), (b, a))]
            next_to_failure = [a for a, b in pairs if found[a] is None and found[b] is not None and a not in doubted]
            if not any(sample is not None for sample in found.values()):
                next_to_failure = [end for end in allowed[:1] + allowed[-1:] if end not in doubted]
            if not next_to_failure:
                return found
            doubted.add(value := next_to_failure[0])
            found[value] = self._search(value, 2)

    def _search(self, value: Fraction, rounds: int) -> Sample | None:
        # The constant stays a variable, so that a point on a boundary which depends on it moves with it.
        conditions = (var(self.name).eq(value), *(c for c in self.problem.conditions if c not in self.own))
        search = RefuteSearch(replace(self.claim, domain=Domain(conditions, self.problem.integers)), self.seed)
        if any(search.advance(level, self.problem.effort.deadline) for level in range(rounds)):
            return tuple(coordinate for coordinate in search.witnesses.failing_sample if coordinate.name != self.name)
        if search.out_of_time:
            raise OutOfTime
        return None

    def _at(self, value: Fraction, sample: Sample) -> Sample:
        # As a shape with no offset, the constant stays where it is in a descent.
        return (Coordinate(self.name, num(value)), *sample)

    def _fails(self, value: Fraction, sample: Sample) -> bool:
        return self.problem.read((Coordinate.at(self.name, num(value)), *sample)).is_bad

    def _deepest(self, value: Fraction, sample: Sample) -> Sample | None:
        """The nearby point that fails by most, if one does."""
        for aim in self.aims:
            descent = Descent(self.problem, self._at(value, sample), aim, 400 + self.problem.bits, deepest=True)
            descent.walk(_DESCENT_STEPS)
            descent.polish(6)
            if descent.reading.is_bad:
                return descent.sample[1:]
        return sample if self._fails(value, sample) else None

    def _close_in(self, bad: Fraction, good: Fraction, sample: Sample, accuracy: Fraction) -> tuple[Fraction, Fraction, Sample]:
        """Dinkelbach's method: move the point to where it fails most, then the constant until it no longer does.

        Every other step bisects instead, since the method is slow where the extremum is only approached.
        """
        sample = self._deepest(bad, sample) or sample
        for step in range(400):
            width = max(min(abs(bad), Fraction(1)), accuracy) * accuracy
            holds = good
            while abs(holds - bad) > width:
                middle = _between(bad, holds)
                bad, holds = (middle, holds) if self._fails(middle, sample) else (bad, middle)
            if abs(good - bad) <= 8 * width:
                break
            trial = _between(bad, good) if step % 2 else bad + 4 * width * (1 if good > bad else -1)
            if (deeper := self._deepest(trial, sample)) is None:
                good = trial
            else:
                bad, sample = trial, deeper
        return bad, good, sample

    def _describe(self, found: Estimate) -> Estimate:
        assert found.value is not None
        point = {}
        for coordinate in sorted(found.sample):
            value = self.problem.value(var(coordinate.name), self._at(found.value, found.sample), 80)
            if value is None or magnitude(value) > min(MAX_BITS, 50 + self.problem.bits):
                point[coordinate.name] = -OO if value is not None and value < 0 else OO
            elif value.is_zero() or magnitude(value) < -50 - self.problem.bits:
                point[coordinate.name] = ZERO
            else:
                digits = 30 if coordinate.name in self.problem.integers else 12
                point[coordinate.name] = num(
                    min(roundings(fraction(value), digits), key=lambda near: abs(near - fraction(value)))
                )
        with ctx.workprec(200):
            value = arb(rational(found.value)) if abs(found.value) > 1e-17 else arb(0)
        forms = [form for bits in (56, 40) for form in closed_forms(value, bits, self.problem.constants)]
        return replace(found, point=point, closed_form=neatest(forms[0]) if forms else None)


def _between(a: Fraction, b: Fraction) -> Fraction:
    """Near the midpoint, with few digits."""
    unit = Fraction(2) ** (magnitude(arb(rational(b - a))) - 6)
    return round((a + b) / 2 / unit) * unit
