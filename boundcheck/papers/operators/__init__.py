"""Raman, Subedi and Tewari, "Online Infinite-Dimensional Regression: Learning Linear Operators".

F_p is the ball of radius c in the Schatten p-norm, inputs have norm at most 1, targets at most c, and the loss is squared.
"""

from .batch import batch_lower, batch_realizable_lower
from .minimax import regret_minimax
from .online import regret_finite_rank, regret_kernel, regret_lower, regret_upper
from .rademacher import rademacher_upper, rank_one_sum
from .separation import separation_rademacher, separation_regret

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
