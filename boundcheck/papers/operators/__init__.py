"""Raman, Subedi and Tewari, "Online Infinite-Dimensional Regression: Learning Linear Operators".

F_p is the ball of radius c in the Schatten p-norm, inputs have norm at most 1, targets at most c, and the loss is squared.
"""

from . import operator_theorems as operator_theorems
from .batch_rates import batch_lower, batch_realizable_lower
from .bit_class import separation_rademacher, separation_regret
from .complexities import rademacher_upper, rank_one_sum
from .minimax import regret_minimax
from .online_rates import regret_finite_rank, regret_kernel, regret_lower, regret_upper

TITLE = "Online Infinite-Dimensional Regression: Learning Linear Operators"
BOUNDS = (
    regret_upper,
    rademacher_upper,
    rank_one_sum,
    regret_finite_rank,
    regret_kernel,
    regret_lower,
    batch_lower,
    batch_realizable_lower,
    separation_rademacher,
    separation_regret,
    regret_minimax,
)
