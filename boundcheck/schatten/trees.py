"""Predictable trees: sequences of vectors in which each may depend on the earlier signs."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..measuring.arguments import read_count, read_rows
from ..measuring.arrays import as_array
from ..terms import InputError
from ..workers.progress import Progress

MAX_DEPTH = 16


@dataclass(frozen=True, eq=False)
class Tree:
    """A vector for each round and each history of signs.

    `nodes` has 2^depth - 1 rows: the root, then each level in the order of `itertools.product((1, -1), ...)`.

    >>> walk = Tree.from_function(3, lambda signs: [1, sum(signs)])
    >>> walk.along([1, 1, -1]).tolist()
    [[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]]
    """

    nodes: np.ndarray

    def __post_init__(self) -> None:
        object.__setattr__(self, "nodes", as_array(self.nodes, "the tree's nodes"))
        if len(self.nodes) != 2**self.depth - 1:
            raise InputError(f"a tree has 2^depth - 1 nodes (1, 3, 7, ...), not {len(self.nodes)}.")

    @classmethod
    def from_function(cls, depth: int, vector: Callable[[tuple[int, ...]], ArrayLike]) -> Tree:
        """`vector` is called with the signs of the earlier rounds, so it cannot look ahead."""
        if (depth := read_count(depth, "depth")) > MAX_DEPTH:
            raise InputError(f"a tree of depth {depth} has 2^{depth} - 1 nodes; the greatest depth is {MAX_DEPTH}.")
        histories = (signs for level in range(depth) for signs in itertools.product((1, -1), repeat=level))
        return cls(read_rows([vector(signs) for signs in histories], "the tree's nodes"))

    @property
    def depth(self) -> int:
        return len(self.nodes).bit_length()

    def along(self, signs: Sequence[int] | np.ndarray) -> np.ndarray:
        """The vectors met on a path, one a row; or on each path, if `signs` has one path a row."""
        paths = np.asarray(signs)
        if paths.shape[-1:] != (self.depth,) or not (np.abs(paths) == 1).all():
            raise InputError(f"a path through this tree is {self.depth} signs, each 1 or -1.")
        places = np.zeros(paths.shape, dtype=int)
        for level in range(1, self.depth):
            places[..., level] = 2 * places[..., level - 1] + np.where(paths[..., level - 1] > 0, 1, 2)
        return self.nodes[places]

    def __repr__(self) -> str:
        return f"Tree({self.nodes.tolist()})" if self.nodes.size <= 64 else f"<a tree of depth {self.depth}>"


def sign_patterns(length: int, start: int = 0, stop: int | None = None) -> np.ndarray:
    """Rows `start` to `stop` of the table of all 2^length sign vectors. Its first half begins with +1."""
    numbers = np.arange(start, 2**length if stop is None else stop)
    return 1.0 - 2 * (numbers[:, None] >> np.arange(length - 1, -1, -1) & 1)


def pattern_batches(length: int, batch: int, stop: int | None = None) -> Iterator[np.ndarray]:
    """The table of sign vectors, up to row `stop`, in pieces. Long work shows its progress."""
    stop = 2**length if stop is None else stop
    with Progress("enumerating signs", stop) as progress:
        for start in range(0, stop, batch):
            yield sign_patterns(length, start, min(start + batch, stop))
            progress.advance(batch)


def predictable_pair(first: Any, second: Any, names: tuple[str, str]) -> tuple[Tree | np.ndarray, Tree | np.ndarray, int]:
    """Two trees or fixed sequences of vectors, and their common number of rounds."""
    one, other = (
        part if isinstance(part, Tree) else read_rows(part, name) for part, name in zip((first, second), names, strict=True)
    )
    lengths = [part.depth if isinstance(part, Tree) else len(part) for part in (one, other)]
    if lengths[0] != lengths[1]:
        raise InputError(f"{names[0]} has {lengths[0]} rounds and {names[1]} has {lengths[1]}. Give each one vector a round.")
    return one, other, lengths[0]


def vectors_along(source: Tree | np.ndarray, signs: np.ndarray) -> np.ndarray:
    """An array of shape (paths, rounds, dimension)."""
    return source.along(signs) if isinstance(source, Tree) else np.broadcast_to(source, (len(signs), *source.shape))


def in_own_span(vectors: np.ndarray) -> np.ndarray:
    """Coordinates with the same inner products, in no more dimensions than there are vectors (along the next to last axis)."""
    if vectors.shape[-1] <= vectors.shape[-2]:
        return vectors
    return np.asarray(np.linalg.qr(vectors.swapaxes(-1, -2), mode="r")).swapaxes(-1, -2)
