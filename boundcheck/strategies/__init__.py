"""Hypothesis strategies for vectors, matrices, streams, trees, point sets and graphs, with their extremal cases."""

from .float_arrays import (
    matrices,
    orthogonal_matrices,
    positive_definite_matrices,
    symmetric_matrices,
    unit_rows,
    unit_vectors,
    vectors,
)
from .online_instances import streams, trees
from .points import extremal_point_sets, labeled_point_sets, point_sets
from .scalars import exponents, seeds, signs
from .weighted_graphs import graphs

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
