"""Hypothesis strategies for vectors, matrices, streams, trees, point sets and graphs, with their extremal cases."""

from .arrays import (
    matrices,
    orthogonal_matrices,
    positive_definite_matrices,
    symmetric_matrices,
    unit_rows,
    unit_vectors,
    vectors,
)
from .operators import streams, trees
from .scalars import exponents, seeds, signs

__all__ = [
    "exponents",
    "matrices",
    "orthogonal_matrices",
    "positive_definite_matrices",
    "seeds",
    "signs",
    "streams",
    "symmetric_matrices",
    "trees",
    "unit_rows",
    "unit_vectors",
    "vectors",
]
