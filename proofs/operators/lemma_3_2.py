"""Lemma 3.2: signed sums of rank-one operators

F is the signed sum, and S is the sum of its squared singular values.
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("operators.rank_one_sum")
step = partial(bc.Lemma, supports=bound, source="Appendix A.1")
assume = partial(step, expect="assumed")
ROUNDS = "T integer, T >= 1"

assume("lem3.2/rank", "F has rank at most T. Hölder's inequality for q < 2, or monotonicity, compares its q-norm and its 2-norm.")
step("lem3.2/holder_pair", "1/(2/q) + 1/(2/(2 - q)) == 1", "1 <= q < 2")
step("lem3.2/holder_term", "(s^q)^(2/q) == s^2", "s >= 0, 1 <= q < 2")
step(
    "lem3.2/holder",
    "(S^(q/2)*sum(1^(2/(2 - q)), t, 1, T)^((2 - q)/2))^(1/q) == sqrt(S)*T^(1/q - 1/2)",
    f"S >= 0, 1 <= q < 2, {ROUNDS}",
)
step("lem3.2/small_q", "max(T^(1/q - 1/2), 1) == T^(1/q - 1/2)", f"1 <= q < 2, {ROUNDS}")
step("lem3.2/large_q", "max(T^(1/q - 1/2), 1) == 1", f"q >= 2, {ROUNDS}")

assume(
    "lem3.2/cross_terms",
    "The later of two signs is independent of the rest of their cross term, so that term has mean 0. The mean of S is then "
    "that of the sum of |v_t|^2 |w_t|^2, and by Jensen's inequality its root bounds the mean 2-norm.",
)
step("lem3.2/one_term", "v^2*w^2 <= c1^2*c2^2", "0 <= v <= c1, 0 <= w <= c2")
step("lem3.2/trace", "sum(c1^2*c2^2, t, 1, T) == (c1*c2)^2*T", ROUNDS)
step(
    "lem3.2/total",
    [
        "max(T^(1/q - 1/2), 1)*sqrt(mean_S) <= max(T^(1/q - 1/2), 1)*sqrt((c1*c2)^2*T)",
        "== max(T^(1/q - 1/2), 1)*c1*c2*T^(1/2)",
        f"== {bound.formula}",
    ],
    f"{bound.where}, 0 <= mean_S <= (c1*c2)^2*T",
)
