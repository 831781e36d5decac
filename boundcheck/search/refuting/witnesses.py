"""Putting seeming failures to the kernel, which alone makes one a witness."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from ...kernel.witness import Finding, examine
from ...numerics.balls import TooHard
from ...numerics.effort import OutOfTime
from ...numerics.simplest import neatest
from ...terms import Term
from .problem import PointState, Reading, Sample, Terrain, sums_in
from .shrinking import shrink, total_complexity

_SHRINKING_STEPS = 150_000
#: A long sum that the kernel cannot settle costs it as much as this many other points.
_COST_OF_A_SUM = 12


@dataclass(frozen=True)
class Failure:
    """A point, and the kernel's finding that the claim is false or undefined there."""

    point: dict[str, Term]
    finding: Finding


class Found(Exception):
    """A failure is confirmed, so the search is over."""


class Witnesses:
    def __init__(self, problem: Terrain, edges: dict[str, list[Term]]) -> None:
        """`edges` are each variable's constant bounds, which make good coordinates."""
        self.problem, self.edges = problem, edges
        self.failure: Failure | None = None
        #: The failure as the search met it, before it was simplified.
        self.failing_sample: Sample = ()
        #: A point where the claim seems to fail, though the kernel could not confirm it.
        self.suspect: dict[str, Term] | None = None
        #: Whether the kernel has seen a point of the domain at which the claim holds.
        self.has_held = False
        #: How many more points the kernel may be asked about in vain. Sure failures may overdraw it a little.
        self.patience = 0
        self.has_sums = any(sums_in(problem.parts))
        self._findings: dict[tuple[Term, ...], Finding] = {}

    def state(self, sample: Sample) -> str:
        point = self.problem.exact(sample)
        key = tuple(point.values())
        if key not in self._findings:
            finding = self._findings[key] = examine(self.problem.claim, point)
            self.has_held |= finding.state == "true"
            if finding.state not in ("false", "undefined"):
                self.patience -= _COST_OF_A_SUM if finding.state == "unsure" and self.has_sums else 1
            elif self.failure is None or total_complexity(point) < total_complexity(self.failure.point):
                self.failure = Failure(point, finding)
        return self._findings[key].state

    def _confirms(self, sample: Sample) -> bool:
        return self.state(sample) in ("false", "undefined")

    def ask(self, sample: Sample) -> None:
        """For a point that the search's own arithmetic cannot judge."""
        if self._confirms(sample):
            self._finish(sample)

    def pursue(self, sample: Sample, reading: Reading) -> None:
        """Have a seeming failure simplified and confirmed."""

        def fails(other: Sample) -> bool:
            found = self.problem.read(other)
            return found.state == reading.state and (not found.tied or (self.patience > -10 and self._confirms(other)))

        if self.patience <= (0 if reading.tied else -4):
            return
        if reading.tied and not self._confirms(sample):
            # Most such ties are sides that agree to many digits far out. A pole at a closed form is more likely real.
            if reading.state == PointState.UNDEFINED and all(value.op != "num" for value in self.problem.exact(sample).values()):
                self._doubt(sample)
            return
        simple = sample
        with suppress(TooHard, OutOfTime):
            simple = shrink(self.problem, sample, self.edges, fails, _SHRINKING_STEPS)
        # A failure in hand is worth confirming even if time is up.
        self.problem.effort.deadline, deadline = float("inf"), self.problem.effort.deadline
        if self._confirms(simple) or self.failure or self._confirms(sample):
            self._finish(sample)
        self._doubt(simple)
        self.problem.effort.deadline = deadline

    def _doubt(self, sample: Sample) -> None:
        if self.suspect is None and self.state(sample) == "unsure":
            self.suspect = self.problem.exact(sample)

    def _finish(self, sample: Sample) -> None:
        assert self.failure
        self.failing_sample = sample
        point = {name: neatest(value) for name, value in self.failure.point.items()}
        if point != self.failure.point and (finding := examine(self.problem.claim, point)).state == self.failure.finding.state:
            self.failure = Failure(point, finding)
        raise Found
