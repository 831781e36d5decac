"""Linear operators under Schatten norms: norms, Rademacher sums, online and batch learning.

An operator is a matrix f that sends an input x to f @ x. Sequences of vectors have one vector a row.
"""

from .batch import BasisDistribution
from .bits import BitExperts, best_bit_operator, bit_operator, bit_rademacher, bit_regret
from .hindsight import best_in_hindsight
from .kernels import Quadrature
from .learners import GradientDescent, MirrorDescent, VovkAzouryWarmuth
from .norms import modulus, norm, project
from .online import Learner, mean_regret, regret
from .rademacher import sequential_rademacher
from .rank_one_sums import rank_one_sum_norm
from .streams import Stream, block_stream, diagonal_stream, forced_regret, rank_one_stream, repeated_input_stream
from .trees import Tree

__all__ = [
    "BasisDistribution", "BitExperts", "GradientDescent", "Learner", "MirrorDescent", "Quadrature", "Stream", "Tree",
    "VovkAzouryWarmuth", "best_bit_operator", "best_in_hindsight", "bit_operator", "bit_rademacher", "bit_regret", "block_stream",
    "diagonal_stream", "forced_regret", "mean_regret", "modulus", "norm", "project", "rank_one_stream", "rank_one_sum_norm",
    "regret", "repeated_input_stream", "sequential_rademacher",
]  # fmt: skip
