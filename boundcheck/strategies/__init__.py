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
from .networks import graphs
from .operators import streams, trees
from .points import extremal_point_sets, labeled_point_sets, point_sets
from .scalars import exponents, seeds, signs

__all__ = [
    "exponents",
    "extremal_point_sets",
    "graphs",
    "labeled_point_sets",
    "matrices",
    "orthogonal_matrices",
    "point_sets",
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
