"""Theorem 4.1: the regret from below

Round t shows e_t, with the target c*s*psi_t for a fair sign s. plus and minus are a prediction's distances to the two targets.
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("operators.regret_lower")
step = partial(bc.Lemma, supports=bound, source="Theorem 4.1")
assume = partial(step, expect="assumed")
SIGN = "s integer, s^2 == 1"

# A prediction is independent of its round's sign, and the two possible targets are 2c apart.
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

# The whole theorem. z[t] is the prediction's coordinate along psi_t, and the comparator sends e_t to a*s[t]*psi_t.
LEARNER, COMPARATOR = "sum(E[(z[t] - c*s[t])^2], t, 1, T)", "sum(E[(a*s[t] - c*s[t])^2], t, 1, T)"
STREAM = "s[t] rademacher, z[t] predictable"
meaning = assume(
    "thm4.1/minimax_regret",
    f"regret(c, T, p) >= {LEARNER} - {COMPARATOR}",
    f"{bound.where}, {STREAM}, a >= 0, sum(a^p, t, 1, T) <= c^p",
    exists="s, z",
    model={"regret(c, T, p)": "c^2*T", "z[t]": 0},
    source="What the minimax regret means: at least the best learner's regret on this stream, against an operator of the ball",
)
any_learner = step("thm4.1/any_learner", f"{LEARNER} >= c^2*T", f"c > 0, T integer, T >= 1, {STREAM}", budget=60)
mean_loss = step("thm4.1/mean_loss", f"{COMPARATOR} == T*(a - c)^2", "T integer, T >= 1, s[t] rademacher", budget=60)
any_operator = step(
    "thm4.1/any_operator",
    "regret(c, T, p) >= c^2*T - T*(a - c)^2",
    f"{bound.where}, a >= 0, T*a^p <= c^p",
    uses=[meaning, any_learner, mean_loss],
    budget=60,
)
shrunk = step("thm4.1/shrunk", f"c^2*T - T*(c/T^(1/p) - c)^2 >= {bound.formula}", bound.where)
step("thm4.1/theorem", bound.statement(), uses=[any_operator.at(a="c/T^(1/p)"), shrunk], budget=60)
