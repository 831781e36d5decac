"""The order of the search. Work is counted in steps, so a seed gives the same points on every machine."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from itertools import chain, cycle, islice
from typing import NamedTuple

from flint import arb, ctx

from ...kernel.evident.context import context_of
from ...kernel.records.interval import precision
from ...numerics.balls import TooHard
from ...numerics.effort import OutOfTime
from ...numerics.long_sums import Estimating
from ...terms import OO, Claim, Relation, Term
from .descent import Descent
from .domain_points import Sampler
from .lattices import resonances
from .problem import Aim, PointState, Reading, Sample, Terrain, balanced, sums_in
from .ties import crossing, exact_guesses, is_near_a_tie
from .witnesses import Failure, Found, Witnesses


class Shares(NamedTuple):
    """Steps for each part of a round, and its limits."""

    simplest: int
    sampling: int
    descending: int
    #: Descents keep offsets within so many bits of 1, beyond the claim's own scale.
    reach: int
    longest_sum: int
    #: How many points the kernel may be asked about in vain.
    examinations: int


SHARES = (
    Shares(6_000, 3_000, 0, 0, 100, 4),
    Shares(36_000, 132_000, 150_000, 200, 200, 10),
    Shares(80_000, 400_000, 600_000, 1500, 400, 20),
    Shares(0, 1_000_000, 1_500_000, 6000, 2000, 30),
)
ROUNDS = len(SHARES)
_KEPT_STARTS = 4000


class RefuteSearch:
    """Call `advance` with 0, 1, ... up to ROUNDS - 1, until it returns a failure.

    >>> from boundcheck.terms import read_claim
    >>> RefuteSearch(read_claim("2^n >= n^2", "n integer, n >= 0")).advance(0).point
    {'n': 3}
    """

    def __init__(self, claim: Claim, seed: int = 0) -> None:
        self.claim, self.problem, self.rng = claim, Terrain(claim), random.Random(seed)
        self.sampler = Sampler(self.problem, self.rng)
        edges = {stage.name: [edge for edge in stage.edges if not edge.variables] for stage in self.sampler.plans[0]}
        self.witnesses = Witnesses(self.problem, edges)
        self._held: set[Sample] = set()
        self._tightest: tuple[arb, Sample] | None = None
        self._aims = self.problem.aims()
        self._inside: list[tuple[Reading, Sample]] = []
        self._outside: list[Sample] = []
        self._simplest = self.sampler.simplest(self.sampler.plans[0])

    @property
    def failure(self) -> Failure | None:
        return self.witnesses.failure

    @property
    def out_of_time(self) -> bool:
        return self.problem.effort.out_of_time

    @property
    def suspect(self) -> dict[str, Term] | None:
        return self.witnesses.suspect

    @property
    def cases(self) -> int:
        """The points of the domain at which the claim held. They count once the kernel has confirmed one of them."""
        return len(self._held) if self.witnesses.has_held else 0

    def tightest(self) -> tuple[float, dict[str, Term]] | None:
        """The ratio of the sides that came nearest to 1, and where."""
        if self._tightest is None:
            return None
        self.problem.effort.deadline = float("inf")
        with ctx.workprec(64):
            return float(1 / (1 + self._tightest[0])), self.problem.exact(self._tightest[1])

    def advance(self, level: int, deadline: float = float("inf"), hints: Iterable[Sample] = ()) -> Failure | None:
        """One round. `hints` are tried first."""
        shares, problem = SHARES[level], self.problem
        problem.effort.deadline, self.witnesses.patience = deadline, shares.examinations
        with ctx.workprec(64):
            try:
                for sample in hints:
                    self._visit(sample)
                if problem.names:
                    self._round(level, shares)
                elif self.witnesses.state(()) == "true":
                    self._held.add(())
            except (Found, TooHard, OutOfTime):  # A number too long to write down ends the round, not the search.
                pass
        return self.failure

    def _round(self, level: int, shares: Shares) -> None:
        if level == 1:
            self.sampler.be_thorough()
            self._simplest = self.sampler.simplest(self.sampler.plans[0])
        sums = self.problem.evaluator.sums
        sums.longest = shares.longest_sum * (25 if level == 1 else 1)
        sums.estimate = Estimating.FINE if level > 1 else Estimating.SERIES
        # Whether a series converges can turn on a hair, so the kernel is asked about the first few points.
        asked = 8 if level == 1 and any(fold.last is OO for fold in sums_in(self.problem.parts)) else 0
        for _, sample in zip(self._for(shares.simplest), self._simplest, strict=False):
            if sample and (asked := asked - 1) >= 0:
                self.witnesses.ask(sample)
                self.witnesses.patience = shares.examinations
            if sample:
                self._visit(sample)
        sums.longest = shares.longest_sum
        for _, sample in zip(self._for(shares.sampling), self._proposals(level), strict=False):
            self._visit(sample)
        for _ in self._for(shares.sampling):
            sample, inside = self.sampler.draw()
            if inside:
                self._visit(sample)
            elif len(self._outside) < _KEPT_STARTS:
                self._outside.append(sample)
        if shares.descending:
            self._descend(shares)

    def _for(self, steps: int) -> Iterator[None]:
        limit = self.problem.steps + steps
        while self.problem.steps < limit:
            yield

    def _proposals(self, level: int) -> Iterator[Sample]:
        """Points that no sampling would hit."""
        inside = [sample for _, sample in self._inside]
        if level == 1:
            yield from resonances(self.problem, self.sampler.landmarks, inside[0] if inside else None)
            plan = self.sampler.plans[0]
            in_order = (sample for sample in inside if [c.name for c in sample] == [stage.name for stage in plan])
            for start in islice(in_order, 0, 8, 7):
                yield from self.sampler.extremes(plan, start)
        elif level > 1:
            from .z3_models import models  # z3 takes a while to load.

            yield from models(self.problem, level, need_start=not inside)

    # Judging a point

    def _visit(self, sample: Sample) -> None:
        if sample not in self._held:
            reading = self.problem.read(sample, Aim(self._aims[0]))
            if reading.state == PointState.HOLDS and len(self._inside) < _KEPT_STARTS:
                self._inside.append((reading, sample))
            self._note(sample, reading, is_ratio=True)

    def _note(self, sample: Sample, reading: Reading, is_ratio: bool) -> None:
        if reading.is_bad:
            self.witnesses.pursue(sample, reading)
        elif (
            reading.state == PointState.UNSURE and not self._held and self.witnesses.patience > 0 and not self.witnesses.has_sums
        ):
            # The kernel can judge some numbers, such as 9^9^9^9, by their form alone.
            self.witnesses.ask(sample)
        elif reading.state == PointState.HOLDS:
            self._held.add(sample)
            if not self.witnesses.has_held and self.witnesses.patience > 0:
                self.witnesses.state(sample)
            tier, slack = reading.slack
            has_ratio = is_ratio and tier == 0 and self._aims[0].op != "!=" and not self.claim.is_rate
            # The first, simpler point keeps its place unless the new one is visibly tighter.
            if has_ratio and (self._tightest is None or slack + 0.0005 < self._tightest[0]):
                self._tightest = slack, sample

    # Descents

    def _descend(self, shares: Shares) -> None:
        relations = [*self._aims, *self._aims, *self._doubtful_requirements()[:6]]
        aims = [Aim(relation, by_ratio) for by_ratio in (True, False) for relation in relations if relation.op != "=="]
        starts = {aim: self._starts(aim) for aim in aims}
        share = shares.descending / (8 if len(self.problem.names) > 1 else 16)
        idle = 0
        for _, aim in zip(self._for(shares.descending), cycle(aims or [Aim(self._aims[0])]), strict=False):
            start = next(starts.setdefault(aim, self._starts(aim)), None)
            idle = idle + 1 if start is None else 0
            if idle > len(aims):
                return
            if start is not None:
                self._follow(Descent(self.problem, start, aim, shares.reach + 2 * self.problem.bits), share)

    def _follow(self, descent: Descent, steps: float) -> None:
        descent.walk(steps)
        if not descent.is_done and descent.reading.slack[1] < 1e-3:
            descent.polish()
        self._note(descent.sample, descent.reading, descent.aim == Aim(self._aims[0]))
        if is_near_a_tie(descent):
            for guess in exact_guesses(descent):
                self._visit(guess)
            # Sides that must differ cross at a point with no closed form: "tested" would mislead.
            if descent.aim.relation.op == "!=" and descent.aim.relation in self._aims and self.suspect is None:
                self.witnesses.suspect = crossing(descent)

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
