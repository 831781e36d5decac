"""Functions that lie in their class whatever their parameters are. They include quadratics, Huber's function and hinges.

With y = x - centre, f(x) = level + inner(slope, y) + a piecewise quadratic of each coordinate of y + the largest of 0 and some
affine functions of y. The last two parts have the value 0 and the gradient 0 at the centre.
"""

from __future__ import annotations

import numpy as np

from . import float_operations as on
from .interfaces import Evaluating
from .outcome_spaces import Key
from .tracked import Array, floats

_PIECES, _HINGES = 3, 2


def part_shapes(width: int) -> dict[str, tuple[int, ...]]:
    """A function f of `width` numbers has a cell "f.part" for each part."""
    sided = {"bends": (2, _PIECES, width), "lengths": (2, _PIECES - 1, width)}
    return {"level": (), "centre": (width,), "slope": (width,), **sided, "hinges": (_HINGES, width), "offsets": (_HINGES,)}


class SampleFunction:
    def __init__(self, batch: Evaluating, key: Key) -> None:
        name, index = key
        self.level, self.centre, self.slope, bends, lengths, self.hinges, offsets = (
            batch.stored((f"{name}.{part}", index)) for part in part_shapes(0)
        )
        self.lengths, self.offsets, self.scale = abs(lengths), abs(offsets), batch.number(1)
        low, high, steepest, rises = _limits(batch, key)
        self.bends = np.minimum(np.maximum(bends, low[..., None, None, None]), high[..., None, None, None])
        #: Hinges bend upwards where the curvature has no upper limit, and else downwards where it has no lower one.
        self.turn = np.where(np.isinf(floats(high)), 1, np.where(np.isinf(floats(low)), -1, 0))
        is_empty = floats(low) > floats(high)
        if rises or np.isfinite(floats(steepest)).any():
            is_empty = is_empty | (floats(low) > 0) | (floats(steepest) < 0)
            self._limit_slopes(steepest, rises)
        #: Whether its class has no member at all.
        self.is_empty = is_empty

    def _limit_slopes(self, steepest: Array, rises: bool) -> None:
        self.bends[..., -1, :] *= 0
        turns = np.cumsum(self.bends[..., :-1, :] * self.lengths, -2) * np.array([1, -1])[:, None, None]
        least, most = np.minimum(turns.min((-2, -3)), 0), np.maximum(turns.max((-2, -3)), 0)
        extra = np.concatenate([0 * self.hinges[..., :1, :], self.hinges], -2) * self.turn[..., None, None]
        if rises:
            self.slope = np.maximum(self.slope, -least - extra.min(-2))
        ends = [abs((self.slope + end)[..., None, :] + extra) for end in (least, most)]
        bound = on.norm(np.maximum(*ends)).max(-1)
        self.scale = np.where(floats(bound) > floats(steepest), on.divide(steepest, bound), self.scale)

    def at(self, x: Array) -> tuple[Array, Array]:
        """The value and the gradient."""
        y = on.subtract(x, self.centre)
        value, gradient = self.slope * y, self.slope + 0 * y
        for side, direction in enumerate((1, -1)):
            rest = np.maximum(direction * y, 0)
            for piece in range(_PIECES):
                run = rest if piece == _PIECES - 1 else np.minimum(rest, self.lengths[..., side, piece, :])
                rise = self.bends[..., side, piece, :] * run
                value, gradient, rest = value + rise * (rest - run / 2), on.add(gradient, direction * rise), rest - run
        height, direction = 0 * y[..., 0], 0 * y
        for hinge in range(_HINGES if self.turn.any() else 0):
            other = on.subtract(on.added(self.hinges[..., hinge, :] * y, -1), self.offsets[..., hinge])
            is_higher = floats(on.subtract(other, height)) > 0
            height = np.where(is_higher, other, height)
            direction = np.where(is_higher[..., None], self.hinges[..., hinge, :], direction)
        value = self.scale * on.add(on.added(value, -1), self.turn * height)
        return on.add(self.level, value), self.scale[..., None] * on.add(gradient, self.turn[..., None] * direction)


def _limits(batch: Evaluating, key: Key) -> tuple[Array, Array, Array, bool]:
    """The least and the greatest curvature, the greatest slope, and whether the function must rise."""
    low, high, steepest, rises = batch.number(-np.inf), batch.number(np.inf), batch.number(np.inf), False
    for stated in batch.layout.survey.classes.get(key[0], ()):
        subject, *constants = stated.args
        indices = {index.name: value for index, value in zip(subject.args[1:], key[1], strict=True) if index.op == "var"}
        constant = batch.value(constants[0], {**batch.layout.sizes, **indices}) if constants else batch.number(0)
        if stated.op in ("convex", "strongly_convex", "smooth"):
            low = np.maximum(low, -constant if stated.op == "smooth" else constant)
        if stated.op in ("concave", "smooth"):
            high = np.minimum(high, constant)
        if stated.op == "lipschitz":
            steepest = np.minimum(steepest, constant)
        rises = rises or stated.op == "increasing"
    return low, high, steepest, rises
