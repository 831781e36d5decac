"""Each bound's quantity, as its theorem writes it. The proofs are in proofs/operators, and their certificates are stored.

regret(c, T, p) is the minimax expected regret of the ball. excess(c, n, p, least) is its minimax expected excess risk, over the
distributions whose least risk is at most `least`. The operator 0 has a risk of at most c^2, so least = c^2 allows them all.
"""

from .batch_rates import batch_lower, batch_realizable_lower
from .bit_class import separation_rademacher, separation_regret
from .complexities import rademacher_upper, rank_one_sum
from .minimax import regret_minimax
from .online_rates import regret_finite_rank, regret_kernel, regret_lower, regret_upper

#: Any tree of inputs and targets, and for each pattern of signs any operator.
TREE = (
    "s[t] rademacher, x[t] predictable vector, y[t] predictable vector, F sign_dependent, F matrix, "
    "all(norm(x[t]) <= 1, t, 1, T), all(norm(y[t]) <= c, t, 1, T)"
)
SIGNED_LOSS = "E[sum(s[t]*norm(F*x[t] - y[t])^2, t, 1, T)]"

SIGNED_NORM = "E[schatten(sum(s[t]*outer(v[t], w[t]), t, 1, T), q)]"
BOUNDED = "s[t] rademacher, all(norm(v[t]) <= c1, t, 1, T), all(norm(w[t]) <= c2, t, 1, T)"

rank_one_sum.theorem(SIGNED_NORM, f"v[t] vector, w[t] vector, {BOUNDED}", part="fixed")
rank_one_sum.theorem(SIGNED_NORM, f"v[t] predictable vector, w[t] predictable vector, {BOUNDED}")
rademacher_upper.theorem(SIGNED_LOSS, f"{TREE}, schatten(F, p) <= c")
for bound in (regret_upper, regret_lower, regret_minimax):
    bound.theorem("regret(c, T, p)", "regret function")
regret_finite_rank.theorem("finite_rank_regret(c, d, T)", "finite_rank_regret function")
regret_kernel.theorem("kernel_regret(c, T)", "kernel_regret function")

batch_lower.theorem("excess(c, n, p, c^2)", "excess function")
batch_realizable_lower.theorem("excess(c, n, p, 0)", "excess function")

# The complexity is at least its value on the inputs e_t with targets 0. There f_k loses the square of k's bit, in each round.
separation_rademacher.theorem("E[sum(max(s[t]*0^2, s[t]*1^2), t, 1, T)]", "s[t] rademacher")
separation_regret.theorem("bit_regret(T)", "bit_regret function")
