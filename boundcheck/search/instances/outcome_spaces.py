"""Finite probability spaces that are products, so that the stated independence holds by construction."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import xor
from typing import TypeAlias

import numpy as np

from ...terms import Declined
from .tracked import Array

#: A name with its indices: one number, vector or matrix of an instance.
Key: TypeAlias = tuple[str, tuple[int, ...]]
MOST_OUTCOMES = 4096


@dataclass
class Space:
    #: For each factor, its level at each outcome. The factor's weights are the cell ("P", (its position,)).
    factors: list[Array] = field(default_factory=list)
    #: How many outcomes there are without the signs, and the one of these that each outcome refines.
    listed: int = 1
    coarse: Array = field(default_factory=lambda: np.zeros(1, int))
    #: For an independent member, or an entry that depends on signs, which of its values it takes at each outcome.
    levels: dict[Key, Array] = field(default_factory=dict)
    signs: dict[Key, Array] = field(default_factory=dict)
    is_uniform: bool = False

    @property
    def count(self) -> int:
        return len(self.coarse)

    def let_depend(self, key: Key, signs: Sequence[Key]) -> None:
        """The entry gets a value of its own for each pattern of these signs."""
        self.levels[key] = self.coarse + sum(self.listed * 2**bit * (self.signs[sign] < 0) for bit, sign in enumerate(signs))


def product_space(
    support: int, families: Sequence[Sequence[Key]], has_others: bool, signs: Sequence[Key], entangle: np.random.Generator | None
) -> Space:
    """Each member of a family has a factor with `support` levels, and other random names may have one more.

    With `entangle`, members are parities of fewer fair bits: independent within each family, and no further.
    """
    members = list(dict.fromkeys(key for family in families for key in family))
    masks = _parities(members, families, entangle) if entangle and len(families) > 1 else None
    sizes = [2] * max(masks.values()).bit_length() if masks else [support] * (len(members) + has_others)
    listed = math.prod(sizes)
    if listed * 2 ** len(signs) > MOST_OUTCOMES:
        raise Declined("too many outcomes")
    outcomes = np.arange(listed * 2 ** len(signs))
    coarse = outcomes % listed
    factors = [coarse // math.prod(sizes[position + 1 :]) % size for position, size in enumerate(sizes)]
    levels = dict(zip(members, factors, strict=False))
    if masks:
        levels = {key: reduce(xor, (f for bit, f in enumerate(factors) if mask >> bit & 1)) for key, mask in masks.items()}
    fair = {key: 1.0 - 2 * (outcomes // listed >> bit & 1) for bit, key in enumerate(signs)}
    is_uniform = any(mask.bit_count() > 1 for mask in (masks or {}).values())
    return Space(factors, listed, coarse, levels, fair, is_uniform)


def _parities(members: list[Key], families: Sequence[Sequence[Key]], rng: np.random.Generator) -> dict[Key, int] | None:
    bits = max(map(len, families))
    for _ in range(200 if 0 < bits <= 6 else 0):
        masks = {key: int(rng.integers(1, 2**bits)) for key in members}
        if all(_are_independent([masks[key] for key in family]) for family in families):
            return masks
    return None


def _are_independent(masks: list[int]) -> bool:
    span = {0}
    for mask in masks:
        span |= {mask ^ other for other in span}
    return len(span) == 2 ** len(masks)
