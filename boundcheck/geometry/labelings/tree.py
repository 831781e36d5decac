"""The tree of labelings: points are labeled one by one, and a branch ends as soon as its classes are too close.

The first labeled point is always +1, so each leaf stands for a labeling and its negative.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...workers.progress import Progress
from .numpy_steps import OPEN, REALISED, TOO_CLOSE
from .stages import Decider

#: How many numbers a block holds. Small blocks stay in the processor's cache, and keep the stack's memory low.
_BLOCK_NUMBERS = 150_000
_BEAM = 128


class Block(NamedTuple):
    """Partial labelings, a row each, with the weights that their children start from."""

    labels: np.ndarray
    weights: np.ndarray
    outcomes: np.ndarray

    def take(self, rows: np.ndarray | slice) -> Block:
        if isinstance(rows, slice):
            return Block(*(part[rows] for part in self))
        return Block(*(part.take(rows, axis=0) for part in self))


def _root() -> Block:
    return Block(np.zeros((1, 0), dtype=np.int8), np.zeros((1, 0)), np.full(1, REALISED, dtype=np.int8))


def _extended(block: Block, choices: tuple[int, ...]) -> Block:
    count, size = block.labels.shape
    labels, weights = np.empty((len(choices), count, size + 1), dtype=np.int8), np.empty((len(choices), count, size + 1))
    labels[:, :, :size], labels[:, :, size] = block.labels, np.array(choices)[:, None]
    weights[:, :, :size], weights[:, :, size] = block.weights, 0
    return Block(labels.reshape(-1, size + 1), weights.reshape(-1, size + 1), np.tile(block.outcomes, len(choices)))


def _children(decider: Decider, block: Block, *, rough: bool = False) -> Block:
    """Both labels for the next point, less those that are too close. If `rough`, what the steps leave open is kept."""
    affine = decider.cloud.affine
    # Labelings with no weights yet are those with no point, or with one class under affine hyperplanes.
    young = ~(block.labels < 0 if affine else block.labels).any(axis=1)
    grown, free = _extended(block.take(np.flatnonzero(~young)) if young.any() else block, (1, -1)), []
    if young.any():
        started = block.take(np.flatnonzero(young & block.labels.any(axis=1) if affine else young))
        started = _extended(started, (-1,) if affine else (1,))
        started.weights[:, -1] = 1 / (1 + affine)
        if affine:
            started.weights[np.arange(len(started.labels)), started.labels.argmax(axis=1)] = 1 / 2
            free = [_extended(block.take(np.flatnonzero(young)), (1,))]
        grown = _joined([grown, started])
    grown.outcomes[:] = decider.step(grown.labels, grown.weights, tuned=not rough)
    if not rough:
        decider.finish(*grown)
    return _joined([grown.take(np.flatnonzero(grown.outcomes != TOO_CLOSE)), *free])


def _joined(blocks: list[Block]) -> Block:
    return blocks[0] if len(blocks) == 1 else Block(*map(np.concatenate, zip(*blocks, strict=True)))


def leaves(decider: Decider, most_points: int | None = None) -> Iterator[Block]:
    """The labelings that are not too close. With `most_points`, those of every subset of at most that size."""
    cloud = decider.cloud
    width = len(cloud) if cloud.p.is_euclidean else len(cloud) + 2 * cloud.unit.shape[1]
    rows, stack = max(16, min(_BLOCK_NUMBERS, 200 * _BLOCK_NUMBERS // len(cloud)) // width), [(_root(), 1.0)]
    with Progress("counting labelings", 1) as progress:
        while stack:
            block, share = stack.pop()
            if block.labels.shape[1] == len(cloud) or not len(block.labels):
                progress.advance(share)
                if len(block.labels):
                    yield block
                continue
            if most_points is None:
                block = _children(decider, block)
            else:
                roomy = block.take(np.flatnonzero(np.count_nonzero(block.labels, axis=1) < most_points))
                block = _joined([_children(decider, roomy), _extended(block, (0,))])
            parts = max(1, -(-len(block.labels) // rows))
            ends = [len(block.labels) * part // parts for part in range(parts + 1)]
            stack += [(block.take(slice(*span)), share / parts) for span in zip(ends, ends[1:], strict=False)]
            progress.advance(0)


def estimated_work(decider: Decider, overhead: int, most_work: float) -> tuple[float, int]:
    """About how much the walk would cost, from a random beam, and after how many points that was seen.

    A partial labeling costs its length plus `overhead`. It stops once the estimate is over `most_work`.
    """
    rng, block, scale, work = np.random.default_rng(0), _root(), 1.0, 0.0
    for size in range(1, len(decider.cloud) + 1):
        work += 2 * scale * len(block.labels) * (size + overhead)
        if work > most_work or not len(block.labels):
            break
        block = _children(decider, block, rough=True)
        if np.count_nonzero(block.outcomes == OPEN) > len(block.labels) // 8:
            decider.finish(*block)
            block = block.take(np.flatnonzero(block.outcomes != TOO_CLOSE))
        if len(block.labels) > _BEAM:
            scale *= len(block.labels) / _BEAM
            block = block.take(rng.choice(len(block.labels), _BEAM, replace=False))
    return work, size
