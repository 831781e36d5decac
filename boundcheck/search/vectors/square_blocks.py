"""The squares that an identity may use: of combinations of vectors, and of combinations of reals."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import numpy as np

from ...terms import Term, apply
from .coefficients import UNIT
from .linearising import Linearisation, Poly, has_plain_coefficients
from .programme import Block, Row
from .setting import Setting

MOST_VECTORS, MOST_SCALARS = 14, 8


def vector_basis(linear: Linearisation) -> list[Term]:
    """Few vectors that span the named ones: differences such as x - z if the claim needs no more, else the words themselves."""
    named = [vector for vector in linear.named.values() if vector]
    words = sorted(
        dict.fromkeys(word for vector in named for word in vector), key=lambda word: linear.is_steady(linear.spelt[word])
    )
    if not words or not all(map(has_plain_coefficients, named)):
        return [linear.spelt[word] for word in words]
    table = np.array([[v[word][()].values[sample] if word in v else 0 for word in words] for v in named for sample in range(3)])
    _, sizes, directions = np.linalg.svd(table)
    span = directions[: int((sizes > 1e-9).sum())]
    options = [(linear.spelt[word], unit) for word, unit in zip(words, np.eye(len(words)), strict=True)]
    options += [(a - b, u - v) for (a, u), (b, v) in itertools.combinations(options, 2)]
    chosen: dict[Term, np.ndarray] = {}
    for term, direction in sorted(options, key=lambda option: not linear.is_steady(option[0])):
        is_inside = len(chosen) < len(span) and np.allclose(direction, span.T @ (span @ direction))
        if is_inside and np.linalg.matrix_rank([*chosen.values(), direction]) > len(chosen):
            chosen[term] = direction
    return list(chosen) if len(chosen) == len(span) else [linear.spelt[word] for word in words]


def projections(linear: Linearisation, target: Poly) -> list[Term]:
    """For each inner(x, u) whose square is in the target, x's part along u, and u's along x."""
    squared = (linear.atoms[atom].term for monomial in target for atom, exponent in monomial if exponent == 2)
    return [term * vector for term in dict.fromkeys(squared) if term.op == "inner" for vector in term.args]


def gram_block(linear: Linearisation, basis: Sequence[Term]) -> Block:
    vectors = list(map(linear.vector, basis[:MOST_VECTORS]))
    products = [[linear.inner(a, b) for b in vectors[: i + 1]] for i, a in enumerate(vectors)]
    return Block(basis[:MOST_VECTORS], products, lambda vector: Row({}, apply("norm", vector) ** 2))


def scalar_block(setting: Setting, polys: Sequence[Poly], is_steady: bool = False) -> Block:
    """Combinations of 1, of the norms that are not squared, and of the other reals that are."""
    linear = setting.linear
    powers = [power for poly in polys for monomial in poly for power in monomial]
    squared = (atom for atom, exponent in powers if exponent == 2 and not linear.atoms[atom].is_size)
    atoms = dict.fromkeys([*squared, *setting.odd_sizes(polys)])
    kept = [atom for atom in atoms if not is_steady or linear.is_steady(linear.atoms[atom].term)][:MOST_SCALARS]
    monomials = [((atom, 1),) for atom in kept] + [()] * bool(kept)
    products = [[linear.product({a: UNIT}, {b: UNIT}) for b in monomials[: i + 1]] for i, a in enumerate(monomials)]
    return Block(list(map(linear.term_of, monomials)), products, lambda real: Row({}, real**2))
