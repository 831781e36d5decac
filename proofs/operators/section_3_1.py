"""Section 3.1: operators of finite rank, and kernels

Both are Theorem 3.1 at p = 2. s is a singular value of an operator f whose operator norm is at most c.
"""

from functools import partial

import boundcheck as bc
from boundcheck.papers.operators.operator_theorems import SIGNED_LOSS, TREE

regret = bc.bound("operators.regret_upper")
finite_rank = bc.bound("operators.regret_finite_rank")
kernel = bc.bound("operators.regret_kernel")
step = partial(bc.Lemma, supports=finite_rank, source="Section 3.1")

step(
    "sec3.1/singular_values",
    "s^2 <= c",
    "c > 0, 0 <= s <= c",
    expect="refuted",
    repair=step("sec3.1/of_f_itself", "s^p <= c^p", "c > 0, 0 <= s <= c, p >= 1"),
    note="The singular values of f*f are the squares s^2. With those of f itself, the example stands.",
)
step("sec3.1/norm", "sum(c^p, i, 1, d)^(1/p) == c*d^(1/p)", "c > 0, p >= 1, d integer, d >= 1")
step("sec3.1/finite_rank", f"{regret.formula_at(p=2, c='c*sqrt(d)')} == {finite_rank.formula}", finite_rank.where)

step("sec3.1/kernel", f"{regret.formula_at(p=2)} == {kernel.formula}", kernel.where, supports=kernel)

# The whole statements. If either space has dimension d, then no operator has a larger rank.
step = partial(step, budget=60)
symmetrise = step(
    "sec3.1/symmetrise",
    f"finite_rank_regret(c, d, T) <= 2*{SIGNED_LOSS}",
    f"{finite_rank.where}, {TREE}, schatten(F, oo) <= c, rank(F) <= d",
    expect="assumed",
    exists="s, x, y, F",
    model={"finite_rank_regret(c, d, T)": 0, "x[t]": 0, "y[t]": 0, "F": 0},
    source="Rakhlin, Sridharan and Tewari: the minimax regret is at most twice the sequential Rademacher complexity",
)
two_norm = step("sec3.1/two_norm", "schatten(F, 2) <= c*sqrt(d)", "F matrix, d >= 1, schatten(F, oo) <= c, rank(F) <= d")
complexity = step(
    "sec3.1/complexity",
    f"{SIGNED_LOSS} <= 3*c^2*d*sqrt(T)",
    f"{finite_rank.where}, {TREE}, schatten(F, oo) <= c, rank(F) <= d",
    uses=[bc.use("operators.rademacher_upper", c="c*sqrt(d)", p=2), two_norm],
)
step("sec3.1/finite_rank_theorem", finite_rank.statement(), uses=[symmetrise, complexity])

in_the_ball = step(
    "sec3.1/hilbert_schmidt",
    "kernel_regret(c, T) <= regret(c, T, 2)",
    kernel.where,
    expect="assumed",
    model={"kernel_regret(c, T)": 0, "regret(c, T, p)": 0},
    supports=kernel,
    source="Conway, and Weidmann: an integral operator's 2-norm is its kernel's L2 norm, so the class lies in the ball of p = 2",
)
step("sec3.1/kernel_theorem", kernel.statement(), uses=[in_the_ball, regret], supports=kernel)
