"""Local descent on the slack: a pattern search on the logarithms of the offsets, then Newton's method for the last digits.

Both work on exact offsets and Arb values. A float optimiser could not reach a dip of depth 1e-30, nor a point near 1e-600.
"""

from __future__ import annotations

from flint import arb, arb_mat, ctx, fmpq

from ...numerics.balls import magnitude
from .problem import OFFSET, Aim, Coordinate, PointState, Reading, Sample, Terrain

_FINEST = -120
_NEWTON_ACCURACY = 400
_NEWTON_VARIABLES = 6


class Descent:
    """Walks from `sample` while the slack falls. It stops at the first sure failure, unless told to go for the deepest."""

    def __init__(self, problem: Terrain, sample: Sample, aim: Aim, reach: int, *, deepest: bool = False) -> None:
        self.problem, self.aim, self.deepest = problem, aim, deepest
        #: Offsets stay between 2^-reach and 2^reach.
        self.reach = reach
        self.sample, self.reading = sample, problem.read(sample, aim)
        self.free = [position for position, coordinate in enumerate(sample) if OFFSET.name in coordinate.shape.variables]

    @property
    def is_done(self) -> bool:
        return self.reading.is_bad and not self.reading.tied and not self.deepest

    def _try(self, sample: Sample, accuracy: int = 20) -> Reading:
        """Move there if it is better."""
        reading = self.problem.read(sample, self.aim, accuracy)
        found = reading.is_bad and not reading.tied and not self.deepest
        # A tie is a dead end: the way on, if there is one, is past it.
        stuck = reading.state != PointState.OUTSIDE and reading.slack[1].is_zero() and self.reading.slack[0] < 2
        if found or (reading.slack < self.reading.slack and not stuck):
            self.sample, self.reading = sample, reading
        return reading

    def walk(self, steps: float) -> None:
        """Offsets are multiplied by exp(+-2^scale), with a scale for each that grows on success and shrinks on failure."""
        limit = self.problem.steps + steps
        scales, directions = dict.fromkeys(self.free, -1), dict.fromkeys(self.free, 1)
        resting: set[int] = set()
        while len(resting) < len(self.free) and self.problem.steps < limit and not self.is_done:
            start, before = self.sample, self.reading.slack
            for position in self.free:
                if position in resting or self.is_done:
                    continue
                here = self.sample
                nearby = []
                for direction in (directions[position], -directions[position]):
                    nearby.append(self._try(self._moved(here, position, direction, scales[position])))
                    if self.sample is not here:
                        directions[position] = direction
                        break
                if self.sample is not here:
                    scales[position] = min(scales[position] + 1, 12)
                    if directions[position] < 0 and scales[position] in (2, 5):
                        self._try(with_offset(self.sample, position, -here[position].offset))
                        self._try(with_offset(self.sample, position, fmpq(0)))
                    continue
                scales[position] -= 2
                if self._is_settled(position, scales[position], nearby):
                    resting.add(position)
            if self.sample is not start and len(self.free) > 1:
                self._extrapolate(start)
                if not _is_close(before, self.reading.slack, 8):
                    scales |= {position: max(scales[position] + 2, -40) for position in resting}
                    resting.clear()

    def _is_settled(self, position: int, scale: int, nearby: list[Reading]) -> bool:
        coordinate = self.sample[position]
        if coordinate.offset == 0:
            return scale < -8
        if coordinate.name in self.problem.integers and scale < -1 - coordinate.offset.floor().bit_length():
            return True
        alike = [_is_close(reading.slack, self.reading.slack, 14) for reading in nearby if self._is_comparable(reading)]
        return scale < _FINEST or (scale < -2 and all(alike) and (bool(alike) or scale < -30))

    def _is_comparable(self, reading: Reading) -> bool:
        """Both are inside the domain, or both are outside it."""
        return reading.state != PointState.UNSURE and (reading.state == PointState.OUTSIDE) == (
            self.reading.state == PointState.OUTSIDE
        )

    def _moved(self, sample: Sample, position: int, direction: int, scale: int) -> Sample:
        coordinate = sample[position]
        old = coordinate.offset
        if old == 0:
            new = direction * fmpq(2) ** (2 * scale)
        else:
            with ctx.workprec(24 - min(scale, 0)):
                new = self._within_reach(arb(old) * (direction * arb(2) ** scale).exp(), old)
        if self._is_whole(coordinate):
            new = fmpq(new.round())
            if new == old:
                new += direction if old >= 0 else -direction
        return with_offset(sample, position, new)

    def _is_whole(self, coordinate: Coordinate) -> bool:
        """Whether the offset itself must be an integer."""
        return coordinate.name in self.problem.integers and coordinate.shape.op not in ("floor", "ceil")

    def _within_reach(self, offset: arb, otherwise: fmpq) -> fmpq:
        return offset.mid().fmpq() if offset.is_finite() and abs(magnitude(offset)) <= self.reach else otherwise

    def _extrapolate(self, start: Sample) -> None:
        """Repeat the whole last move, ever further, which follows a valley that no single variable can."""
        for _ in range(12):
            here = ahead = self.sample
            for position in self.free:
                old, new = start[position].offset, here[position].offset
                if old * new > 0 and old != new:
                    with ctx.workprec(24 - min(0, magnitude(arb(new / old - 1)))):
                        further = self._within_reach(arb(new * new / old), new)
                    ahead = with_offset(ahead, position, fmpq(further.round()) if self._is_whole(here[position]) else further)
            if ahead is here or self.is_done:
                return
            self._try(ahead)
            if self.sample is here:
                return

    def polish(self, rounds: int = 12) -> None:
        """Damped Newton steps in the real variables, with derivatives by differences at high precision."""
        moving = [p for p in self.free if self.sample[p].offset != 0 and self.sample[p].name not in self.problem.integers]
        for _ in range(rounds if 0 < len(moving) <= _NEWTON_VARIABLES else 0):
            here, before = self.sample, self.reading.slack
            step = None if self.is_done else self._newton_step(moving)
            if step is None:
                return
            for length in (1, 0.25, 0.03):
                with ctx.workprec(_NEWTON_ACCURACY // 2):
                    ahead = here
                    for position, change in zip(moving, step, strict=True):
                        old = here[position].offset
                        ahead = with_offset(ahead, position, self._within_reach(old * (1 + change * length), old))
                self._try(ahead, 40)
                if self.sample is not here:
                    break
            if _is_close(before, self.reading.slack, 30 if self.deepest else 6):
                return

    def _newton_step(self, moving: list[int]) -> list[arb] | None:
        h, tier = fmpq(1, 2**110), self.reading.slack[0]
        squared = self.aim.relation.op == "!=" and tier < 2

        def slack(*nudges: tuple[int, int]) -> arb:
            sample = self.sample
            for position, direction in nudges:
                sample = with_offset(sample, position, sample[position].offset * (1 + direction * h))
            level, amount = self.problem.read(sample, self.aim, _NEWTON_ACCURACY).slack
            return arb.nan() if level != tier else amount * amount if squared else amount

        centre = slack()
        up, down = ({p: slack((p, direction)) for p in moving} for direction in (1, -1))
        if not all(value.is_finite() for value in (centre, *up.values(), *down.values())):
            return None
        both = {(p, q): slack((p, 1), (q, 1)) for p in moving for q in moving if p < q}
        with ctx.workprec(2 * _NEWTON_ACCURACY):
            gradient = [(up[p] - down[p]) / (2 * h) for p in moving]
            damping = sum(map(abs, gradient)) / 1000

            def curvature(p: int, q: int) -> arb:
                if p == q:
                    return abs(up[p] - 2 * centre + down[p]) / h**2 + damping
                return (both[min(p, q), max(p, q)] - up[p] - up[q] + centre) / h**2

            hessian = arb_mat([[curvature(p, q).mid() for q in moving] for p in moving])
            step = hessian.solve(arb_mat([[-slope.mid()] for slope in gradient]), nonstop=True).entries()
        return step if all(change.is_finite() for change in step) else None


def with_offset(sample: Sample, position: int, offset: fmpq) -> Sample:
    return (*sample[:position], sample[position]._replace(offset=offset), *sample[position + 1 :])


def _is_close(a: tuple[int, arb], b: tuple[int, arb], bits: int) -> bool:
    return a[0] == b[0] and abs(a[1] - b[1]) * 2**bits <= abs(b[1])
