"""The order of the search. Work is counted in steps, so a seed gives the same points on every machine."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, cycle, islice
from typing import NamedTuple

from flint import arb, ctx, fmpq

from ...kernel.context import context_of
from ...kernel.interval import precision
from ...kernel.witness import Finding, examine
from ...terms import Claim, Relation, Term, num, var
from .balls import TooHard, fraction, magnitude
from .descent import Descent, with_offset
from .exact import neatest, roundings
from .lattices import resonances
from .problem import Aim, Coordinate, OutOfTime, Problem, Reading, Sample, State, balanced, sums_in
from .recognising import closed_forms
from .sampling import Sampler
from .shrinking import shrink, total_complexity


class Effort(NamedTuple):
    """Steps for each part of a round, and its limits."""

    simplest: int
    sampling: int
    descending: int
    #: Descents keep offsets within so many bits of 1, beyond the claim's own scale.
    reach: int
    longest_sum: int
    #: How many points the kernel may be asked about in vain.
    examinations: int


EFFORTS = (
    Effort(12_000, 15_000, 0, 0, 100, 4),
    Effort(30_000, 120_000, 150_000, 200, 200, 10),
    Effort(80_000, 400_000, 600_000, 1500, 400, 20),
    Effort(0, 1_000_000, 1_500_000, 6000, 2000, 30),
)
ROUNDS = len(EFFORTS)
_SHRINKING_STEPS = 150_000
_KEPT_STARTS = 4000


@dataclass(frozen=True)
class Failure:
    """A point, and the kernel's finding that the claim is false or undefined there."""

    point: dict[str, Term]
    finding: Finding


class _Found(Exception):
    pass


class RefuteSearch:
    """Call `advance` with 0, 1, ... up to ROUNDS - 1, until it returns a failure.

    >>> from boundcheck.terms import read_claim
    >>> RefuteSearch(read_claim("2^n >= n^2", "n integer, n >= 0")).advance(0).point
    {'n': 3}
    """

    def __init__(self, claim: Claim, seed: int = 0) -> None:
        self.claim, self.problem, self.rng = claim, Problem(claim), random.Random(seed)
        self.sampler = Sampler(self.problem, self.rng)
        self.failure: Failure | None = None
        #: The failure as the search met it, before it was simplified.
        self.failing_sample: Sample = ()
        self.out_of_time = False
        #: Points of the domain at which the claim held. They count once the kernel has confirmed one of them.
        self._held: set[Sample] = set()
        self._is_inhabited = False
        #: A point where the claim seems to fail, though the kernel could not confirm it.
        self.suspect: dict[str, Term] | None = None
        self._tightest: tuple[arb, Sample] | None = None
        self._aims = self.problem.aims()
        self._inside: list[tuple[Reading, Sample]] = []
        self._outside: list[Sample] = []
        self._examined: dict[tuple[Term, ...], Finding] = {}
        self._examinations = 0
        self._has_sums = any(sums_in(self.problem.parts))
        self._simplest = self.sampler.simplest(self.sampler.plans[0])

    @property
    def cases(self) -> int:
        return len(self._held) if self._is_inhabited else 0

    def tightest(self) -> tuple[float, dict[str, Term]] | None:
        """The ratio of the sides that came nearest to 1, and where."""
        if self._tightest is None:
            return None
        self.problem.deadline = float("inf")
        with ctx.workprec(64):
            return float(1 / (1 + self._tightest[0])), self.problem.exact(self._tightest[1])

    def advance(self, level: int, deadline: float = float("inf"), hints: Iterable[Sample] = ()) -> Failure | None:
        """One round. `hints` are tried first."""
        effort, problem = EFFORTS[level], self.problem
        problem.deadline, self._examinations = deadline, effort.examinations
        problem.evaluator.sums.longest, problem.evaluator.sums.estimating = effort.longest_sum, level > 1
        with ctx.workprec(64):
            try:
                for sample in hints:
                    self._visit(sample)
                if problem.names:
                    self._round(level, effort)
                elif self._examine({}).state == "true":
                    self._held.add(())
            except _Found:
                pass
            except TooHard:  # A number too long to write down ends the round, not the search.
                pass
            except OutOfTime:
                self.out_of_time = True
        return self.failure

    def _round(self, level: int, effort: Effort) -> None:
        if level == 1:
            self.sampler.be_thorough()
            self._simplest = self.sampler.simplest(self.sampler.plans[0])
        for _ in self._for(effort.simplest):
            if (sample := next(self._simplest, None)) is None:
                break
            if sample:
                self._visit(sample)
        for _, sample in zip(self._for(effort.sampling), self._proposals(level), strict=False):
            self._visit(sample)
        for _ in self._for(effort.sampling):
            sample, inside = self.sampler.draw()
            if inside:
                self._visit(sample)
            elif len(self._outside) < _KEPT_STARTS:
                self._outside.append(sample)
        if effort.descending:
            self._descend(effort)

    def _for(self, steps: int) -> Iterator[None]:
        limit = self.problem.steps + steps
        while self.problem.steps < limit:
            yield

    def _proposals(self, level: int) -> Iterator[Sample]:
        """Points that no sampling would hit."""
        inside = [sample for _, sample in self._inside]
        if level == 1:
            yield from resonances(self.problem, self.sampler.landmarks, inside)
            plan = self.sampler.plans[0]
            in_order = (sample for sample in inside if [c.name for c in sample] == [stage.name for stage in plan])
            for start in islice(in_order, 0, 8, 7):
                yield from self.sampler.extremes(plan, start)
        elif level > 1:
            from .algebra import models  # z3 takes a while to load.

            yield from models(self.problem, level, need_start=not inside)

    # Judging a point

    def _visit(self, sample: Sample) -> None:
        if sample not in self._held:
            reading = self.problem.read(sample, Aim(self._aims[0]))
            if reading.state == State.HOLDS and len(self._inside) < _KEPT_STARTS:
                self._inside.append((reading, sample))
            self._note(sample, reading, is_ratio=True)

    def _note(self, sample: Sample, reading: Reading, is_ratio: bool) -> None:
        if reading.is_bad:
            self._pursue(sample, reading)
        elif reading.state == State.UNSURE and not self._held and self._examinations > 0 and not self._has_sums:
            # The kernel can judge some numbers, such as 9^9^9^9, by their form alone.
            if self._is_confirmed(sample):
                self.failing_sample = sample
                raise _Found
        elif reading.state == State.HOLDS:
            self._held.add(sample)
            if not self._is_inhabited and self._examinations > 0:
                self._examine(self.problem.exact(sample))
            tier, slack = reading.slack
            has_ratio = is_ratio and tier == 0 and self._aims[0].op != "!=" and not self.claim.is_rate
            # The first, simpler point keeps its place unless the new one is visibly tighter.
            if has_ratio and (self._tightest is None or slack + 0.0005 < self._tightest[0]):
                self._tightest = slack, sample

    def _examine(self, point: dict[str, Term]) -> Finding:
        key = tuple(point.values())
        if key not in self._examined:
            finding = self._examined[key] = examine(self.claim, point)
            self._is_inhabited |= finding.state == "true"
            if finding.state not in ("false", "undefined"):
                # A long sum that the kernel cannot settle has cost it a great deal.
                self._examinations -= 12 if finding.state == "unsure" and self._has_sums else 1
            elif self.failure is None or total_complexity(point) < total_complexity(self.failure.point):
                self.failure = Failure(point, finding)
        return self._examined[key]

    def _is_confirmed(self, sample: Sample) -> bool:
        return self._examine(self.problem.exact(sample)).state in ("false", "undefined")

    def _pursue(self, sample: Sample, reading: Reading) -> None:
        """Have the kernel confirm a seeming failure, and simplify it. Ties are the first to go unheard."""

        def fails(other: Sample) -> bool:
            found = self.problem.read(other)
            if found.state != reading.state:
                return False
            return not found.tied or (self._examinations > -10 and self._is_confirmed(other))

        if self._examinations <= (0 if reading.tied else -4) or (reading.tied and not self._is_confirmed(sample)):
            return
        simple = sample
        with suppress(TooHard, OutOfTime):
            simple = shrink(self.problem, sample, self._bounds(), fails, _SHRINKING_STEPS)
        self.problem.deadline, deadline = float("inf"), self.problem.deadline
        if self._is_confirmed(simple) or self.failure or self._is_confirmed(sample):
            self.failing_sample = sample
            self._neaten()
            raise _Found
        self.problem.deadline = deadline
        if self.suspect is None and self._examine(point := self.problem.exact(simple)).state == "unsure":
            self.suspect = point

    def _bounds(self) -> dict[str, list[Term]]:
        """Each variable's constant edges."""
        return {stage.name: [edge for edge in stage.edges if not edge.variables] for stage in self.sampler.plans[0]}

    def _neaten(self) -> None:
        assert self.failure
        point = {name: neatest(value) for name, value in self.failure.point.items()}
        if point != self.failure.point and (finding := examine(self.claim, point)).state == self.failure.finding.state:
            self.failure = Failure(point, finding)

    # Descents

    def _descend(self, effort: Effort) -> None:
        relations = [*self._aims, *self._aims, *self._doubtful_requirements()[:6]]
        aims = [Aim(relation, by_ratio) for by_ratio in (True, False) for relation in relations if relation.op != "=="]
        starts = {aim: self._starts(aim) for aim in aims}
        share = effort.descending / (8 if len(self.problem.names) > 1 else 16)
        idle = 0
        for _, aim in zip(self._for(effort.descending), cycle(aims or [Aim(self._aims[0])]), strict=False):
            start = next(starts.setdefault(aim, self._starts(aim)), None)
            idle = idle + 1 if start is None else 0
            if idle > len(aims):
                return
            if start is not None:
                self._follow(Descent(self.problem, start, aim, effort.reach + 2 * self.problem.bits), share)

    def _follow(self, descent: Descent, steps: float) -> None:
        descent.walk(steps)
        if not descent.is_done and descent.reading.slack[1] < 1e-3:
            descent.polish()
        self._note(descent.sample, descent.reading, descent.aim == Aim(self._aims[0]))
        tier, slack = descent.reading.slack
        needs_tie = tier == 2 or descent.aim.relation.op in ("<", ">", "!=")
        if needs_tie and tier <= 2 and (slack.is_zero() or magnitude(slack) < -50):
            self._recognise(descent)
            if descent.aim.relation.op == "!=" and tier < 2 and self.suspect is None:
                self._suspect_a_crossing(descent)

    def _suspect_a_crossing(self, descent: Descent) -> None:
        """Sides that must differ have met, at a point with no closed form. If they cross there, "tested" would mislead."""
        problem, sample = self.problem, descent.sample
        for position in (p for p in descent.free if sample[p].name not in problem.integers):
            offsets = [sample[position].offset * (1 + fmpq(side, 2**40)) for side in (1, -1)]
            beside = [with_offset(sample, position, offset) for offset in offsets]
            above, below = (problem.value(descent.aim.relation.gap, other) for other in beside)
            values = {c.name: problem.value(var(c.name), sample, 60) for c in sample}
            if above is None or below is None or not above * below < 0 or descent.aim.relation not in self._aims:
                continue
            if all(value is not None for value in values.values()) and all(problem.admits(s, problem.conditions) for s in beside):
                self.suspect = {name: num(roundings(fraction(value), 12)[0]) for name, value in sorted(values.items())}

    def _recognise(self, descent: Descent) -> None:
        """The slack has all but vanished. Look for the exact point at which it does."""
        problem, sample = self.problem, descent.sample
        values = {c.name: problem.value(var(c.name), sample, 200) for c in sample}
        for bits in (100, 48, 24):
            guess = list(sample)
            for position in descent.free:
                name = sample[position].name
                if (value := values[name]) is not None and name not in problem.integers:
                    forms = closed_forms(arb(0) if magnitude(value) < -bits else value, bits, problem.constants)
                    problem.evaluator.steps += 3000
                    guess[position] = Coordinate.at(name, forms[0]) if forms else sample[position]
            self._visit(tuple(guess))

    def _starts(self, aim: Aim) -> Iterator[Sample]:
        """In turn: a point with little slack, any point of the domain, and, if those are few, a point outside it."""
        rng, inside = self.rng, self._inside
        if aim != Aim(self._aims[0]):
            inside = [(self.problem.read(sample, aim), sample) for _, sample in rng.sample(inside, min(60, len(inside)))]
        # Near an equality point the slack is tiny already, and a descent has nowhere to go.
        ranked = sorted((pair for pair in inside if pair[0].slack[0] or abs(pair[0].slack[1]) > 1e-12), key=lambda p: p[0].slack)
        picks = [int(1.6**power) - 1 for power in range(1, 18)]
        best = [ranked[pick][1] for pick in picks if pick < len(ranked)]
        anywhere = [sample for _, sample in rng.sample(self._inside, min(40, len(self._inside)))]
        outside = rng.sample(self._outside, min(len(self._outside), 40 if len(self._inside) < 30 else 0))
        columns = [column + [()] * (40 - len(column)) for column in (best, anywhere, outside)]
        yield from filter(None, chain.from_iterable(zip(*columns, strict=True)))

    def _doubtful_requirements(self) -> list[Relation]:
        """What a part needs in order to have a value, unless the kernel sees at a glance that it has one."""
        names, domain = set(self.problem.names), self.claim.domain
        with precision():
            context = context_of(domain.conditions, domain.integers)
            doubtful = [r for part, r in self.problem.requirements if part.variables <= names and context.obstacle(part)]
        return [balanced(relation) for relation in dict.fromkeys(doubtful) if relation.op != "=="]
