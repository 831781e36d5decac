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

# On fresh inputs whose targets have norm c and fair signs, every learner loses c^2 a round on average. The comparator shrinks the
# targets by sqrt(T) if they share one direction, where it has rank one, and by T^(1/p) if they are orthogonal.
step("minimax/rank_one_norm", "sqrt(sum((c/sqrt(T))^2, t, 1, T)) == c", exact.where)
step("minimax/rank_one_stream", f"c^2*T - c^2*T*(1 - 1/sqrt(T))^2 == {exact.formula}", f"{exact.where}, p <= 2")
step("minimax/diagonal_stream", f"c^2*T - c^2*T*(1 - T^(-1/p))^2 == {exact.formula}", f"{exact.where}, p >= 2")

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

# The whole upper bound. v[i] are the singular values of the best operator on the span of the inputs, x[t] and y[t] are the norms
# of a round's input and target, and h[t] is its leverage.
step = partial(step, budget=60)
BALL = "all(v[i] >= 0, i, 1, T), sum(v[i]^p, i, 1, T) <= c^p"
ROUNDS = "all(0 <= x[t] <= 1, t, 1, T), all(0 <= y[t] <= c, t, 1, T), all(h[t] <= x[t]^2/(a + x[t]^2), t, 1, T)"
SQUARES, LEVERAGES = "sum(v[i]^2, i, 1, T)", "sum(h[t]*y[t]^2, t, 1, T)"
forecaster = assume(
    "minimax/forecaster",
    f"regret(c, T, p) <= a*{SQUARES} + {LEVERAGES}",
    f"{exact.where}, a > 0, {BALL}, {ROUNDS}",
    exists="v, x, y, h",
    model={"regret(c, T, p)": 0, "v[i]": 0, "x[t]": 0, "y[t]": 0, "h[t]": 0},
    source="The regret of the forecaster of Vovk, Azoury and Warmuth, on its worst stream",
)
leverages = step("minimax/leverages", f"{LEVERAGES} <= c^2*T/(a + 1)", f"c > 0, T integer, T >= 1, a > 0, {ROUNDS}")
VALUES = "T integer, T >= 1, all(v[i] >= 0, i, 1, T)"
holder = step("minimax/holder", f"{SQUARES} <= T^(1 - 2/p)*sum(v[i]^p, i, 1, T)^(2/p)", f"{VALUES}, p >= 2")
nested = step("minimax/nested", f"{SQUARES} <= sum(v[i]^p, i, 1, T)^(2/p)", f"{VALUES}, 1 <= p <= 2")
radius = step("minimax/radius", "S^(2/p) <= c^2", "c > 0, p >= 1, 0 <= S <= c^p")
IN_THE_BALL = f"{SQUARES} <= c^2*T^(1 - 2/max(p, 2))"
two_norms = [
    step("minimax/from_two", IN_THE_BALL, f"{exact.where}, p >= 2, {BALL}", uses=[holder, radius]),
    step("minimax/up_to_two", IN_THE_BALL, f"{exact.where}, p <= 2, {BALL}", uses=[nested, radius]),
]
any_p = step("minimax/any_p", IN_THE_BALL, f"{exact.where}, {BALL}", uses=two_norms)
any_a = step(
    "minimax/any_a",
    "regret(c, T, p) <= a*c^2*T^(1 - 2/max(p, 2)) + c^2*T/(a + 1)",
    f"{exact.where}, a > 0",
    uses=[forecaster, leverages, any_p],
)
THE_BOUND = f"regret(c, T, p) <= {exact.formula}"
A = "T^(1/max(p, 2)) - 1"
tuned = bc.use("minimax/tuned", r="max(p, 2)", a=A)
from_two_rounds = step(
    "minimax/many_rounds", THE_BOUND, f"{exact.where}, T >= 2", uses=["minimax/regulariser", any_a.at(a=A), tuned]
)
# One round calls for a = 0, so let a tend to 0: no regret can exceed c^2 by 2*a*c^2.
EXCESS = "(regret(c, 1, p)/c^2 - 1)"
nearly = step("minimax/nearly", "regret(c, 1, p) <= c^2*(1 + a)", "c > 0, p >= 1, a > 0", uses=[any_a.at(a="a")])
limit = step("minimax/limit", "g <= 0", "g <= abs(g)/2 + indicator(g == 0)")
one_round = step(
    "minimax/first_round",
    "regret(c, 1, p) <= c^2",
    "c > 0, p >= 1",
    uses=[nearly.at(a=f"abs({EXCESS})/2 + indicator({EXCESS} == 0)"), limit.at(g=EXCESS)],
)
just_one = step("minimax/just_one", THE_BOUND, f"{exact.where}, T <= 1", uses=[one_round])
step("minimax/theorem", exact.statement(), uses=[from_two_rounds, just_one])
