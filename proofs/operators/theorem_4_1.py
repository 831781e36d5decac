"""Theorem 4.1: the regret from below

Round t shows e_t, with the target c*s*psi_t for a fair sign s. plus and minus are a prediction's distances to the two targets.
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("operators.regret_lower")
step = partial(bc.Lemma, supports=bound, source="Theorem 4.1")
assume = partial(step, expect="assumed")
SIGN = "s integer, s^2 == 1"

assume("thm4.1/fresh_sign", "A prediction is independent of its round's sign, and the two possible targets are 2c apart.")
step(
    "thm4.1/one_round",
    ["(plus^2 + minus^2)/2 >= (plus/2 + minus/2)^2", ">= (2*c/2)^2"],
    "c > 0, plus >= 0, minus >= 0, plus + minus >= 2*c",
)
step("thm4.1/learner", "sum(c^2, t, 1, T) == c^2*T", bound.where)

step(
    "thm4.1/singular_values",
    "c*s*T^(-1/p) >= 0",
    f"{bound.where}, {SIGN}",
    expect="refuted",
    repair="abs(c*s/T^(1/p))^p == c^p/T",
    note="Singular values carry no sign. The norm is computed from their absolute values, so the theorem stands.",
)
step("thm4.1/in_the_ball", "sum(c^p/T, t, 1, T)^(1/p) == c", bound.where)
step("thm4.1/one_loss", "(c*s/T^(1/p) - c*s)^2 == c^2*(1 - 1/T^(1/p))^2", f"{bound.where}, {SIGN}")
step(
    "thm4.1/comparator",
    ["sum(c^2*(1 - 1/T^(1/p))^2, t, 1, T) <= sum(c^2*(1 - 1/T^(1/p)), t, 1, T)", "== c^2*T - c^2*T^(1 - 1/p)"],
    bound.where,
)
step("thm4.1/regret", f"c^2*T - (c^2*T - c^2*T^(1 - 1/p)) == {bound.formula}", bound.where)
assume("thm4.1/fixed_stream", "Some choice of the signs does at least as badly as their average.")
