"""The exact minimax regret (not in the paper; the argument is in docs/papers/operators.md)

r is max(p, 2). The forecaster's regulariser is a, and h is an input's leverage.
"""

from functools import partial

import boundcheck as bc

exact = bc.bound("operators.regret_minimax")
upper = bc.bound("operators.regret_upper")
lower = bc.bound("operators.regret_lower")
step = partial(bc.Lemma, supports=exact, source="docs/papers/operators.md")
assume = partial(step, expect="assumed")

assume(
    "minimax/streams",
    "On fresh inputs whose targets have norm c and fair signs, every learner loses c^2 a round on average. The comparator "
    "shrinks the targets by sqrt(T) if they share one direction, where it has rank one, and by T^(1/p) if they are orthogonal.",
)
step("minimax/rank_one_norm", "sqrt(sum((c/sqrt(T))^2, t, 1, T)) == c", exact.where)
step("minimax/rank_one_stream", f"c^2*T - c^2*T*(1 - 1/sqrt(T))^2 == {exact.formula}", f"{exact.where}, p <= 2")
step("minimax/diagonal_stream", f"c^2*T - c^2*T*(1 - T^(-1/p))^2 == {exact.formula}", f"{exact.where}, p >= 2")

assume(
    "minimax/forecaster",
    "Against any f, the forecaster of Vovk, Azoury and Warmuth has regret at most a times the squared 2-norm of f, plus the "
    "sum of h_t |y_t|^2. An input of norm x has leverage at most x^2/(a + x^2). Only T singular values of f matter, so "
    "Hölder's inequality bounds its 2-norm as in Lemma 3.2.",
)
step("minimax/leverage", "x^2/(a + x^2) <= 1/(a + 1)", "a > 0, 0 <= x <= 1")
step("minimax/two_norm", "(c*max(T^(1/2 - 1/p), 1))^2 == c^2*T^(1 - 2/max(p, 2))", exact.where)
step("minimax/regulariser", "T^(1/max(p, 2)) - 1 > 0", f"{exact.where}, T >= 2")
step(
    "minimax/tuned",
    ["r := max(p, 2)", "a := T^(1/r) - 1", f"a*c^2*T^(1 - 2/r) + c^2*T/(a + 1) == {exact.formula}"],
    exact.where,
)
step("minimax/one_round", f"{exact.formula_at(T=1)} == c^2", "c > 0, p >= 1")

step("minimax/above_theorem_4_1", f"{exact.formula} >= {lower.formula}", exact.where)
step("minimax/below_theorem_3_1", f"{exact.formula} <= ({upper.formula})/3", exact.where)
