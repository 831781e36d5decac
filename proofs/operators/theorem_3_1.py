"""Theorem 3.1: the regret of a Schatten ball

xx and xy are the mean q-norms of the signed sums of x_t (x) x_t and of x_t (x) y_t. Rad is the Rademacher complexity.
"""

from functools import partial

import boundcheck as bc
from boundcheck.papers.operators.operator_theorems import SIGNED_LOSS, TREE

regret = bc.bound("operators.regret_upper")
rademacher = bc.bound("operators.rademacher_upper")
rank_one = bc.bound("operators.rank_one_sum")
to_regret = partial(bc.Lemma, supports=regret, source="Appendix A.2")
step = partial(to_regret, supports=[regret, rademacher])

# From the regret to the complexity.
to_regret("thm3.1/loss_range", "(prediction + target)^2/(4*c^2) <= 1", "c > 0, 0 <= prediction <= c, 0 <= target <= c")
# In one round the complexity is half the range of the loss: (radius + c)^2/2 for operators of norm up to radius >= c.
to_regret(
    "thm3.1/normalise",
    "(c/(4*c^2) + c)^2/2 == ((c + c)^2/2)/(4*c^2)",
    "0 < c <= 1/2",
    expect="refuted",
    repair=to_regret("thm3.1/scale_both", "(f*x/(2*c) - y/(2*c))^2 == (f*x - y)^2/(4*c^2)", "c > 0"),
    note="Dividing the operators by 4c^2 does not divide the complexity by it. Dividing the loss does, which is surely what "
    "is meant, so the theorem stands.",
)
to_regret("thm3.1/scale_back", "8*c^2*(Rad/(4*c^2)) == 2*Rad", "c > 0")

# The complexity.
step("thm3.1/expand", "s*(u - y)^2 == s*u^2 + 2*(-s)*u*y + s*y^2")
step(
    "thm3.1/conjugate",
    "1/p + 1/q == 1",
    "p > 1, q := 1 - 1/p",
    expect="refuted",
    repair=step("thm3.1/reciprocal", "1/p + 1/q == 1", "p > 1, q := p/(p - 1)"),
    note="A misprint: it is 1/q that equals 1 - 1/p, as the proof's last line has it. The theorem stands.",
)
XX, XY = rank_one.at(c1=1, c2=1), rank_one.at(c1=1).subs("c2", "c")
step(
    "thm3.1/total",
    [
        f"c^2*xx + 2*c*xy <= c^2*({XX}) + 2*c*({XY})",
        "== 3*c^2*T^max(1/2, 1/q)",
        f"== {rademacher.formula}",
    ],
    f"{rademacher.where}, p > 1, q := p/(p - 1), xx <= {XX}, xy <= {XY}",
)
# At p = 1 the conjugate is infinite. That ball lies in the ball of p = 2, and the two have one bound.
step("thm3.1/trace_class", f"{rademacher.formula} == {rademacher.at(p=2)}", "c > 0, T >= 1, 1 <= p <= 2")
to_regret("thm3.1/regret", f"2*({rademacher.formula}) == {regret.formula}", regret.where)

# The whole theorem. Lemma A.1 writes the signed loss by traces, and Hölder's inequality for Schatten norms bounds them.
step, to_regret = partial(step, budget=60), partial(to_regret, budget=60)
CONJUGATE = "c > 0, p > 1, q > 1, 1/p + 1/q == 1"
INPUTS, MIXED = "sum(s[t]*outer(x[t], x[t]), t, 1, T)", "sum(s[t]*outer(x[t], y[t]), t, 1, T)"
LOSS, TARGETS = "sum(s[t]*norm(F*x[t] - y[t])^2, t, 1, T)", "sum(s[t]*norm(y[t])^2, t, 1, T)"
STREAM = "T integer, T >= 1, F matrix, x[t] vector, y[t] vector"
traces = step("thm3.1/traces", f"{LOSS} == trace(transpose(F)*F*{INPUTS}) - 2*trace(F*{MIXED}) + {TARGETS}", STREAM)
BALL = f"F matrix, A matrix, {CONJUGATE}, schatten(F, p) <= c"
squares = step("thm3.1/squares", "trace(transpose(F)*F*A) <= c^2*schatten(A, q)", BALL)
duality = step("thm3.1/duality", "-trace(F*A) <= c*schatten(A, q)", BALL)
each_path = step(
    "thm3.1/each_path",
    f"{LOSS} <= c^2*schatten({INPUTS}, q) + 2*c*schatten({MIXED}, q) + {TARGETS}",
    f"{STREAM}, {CONJUGATE}, schatten(F, p) <= c",
    uses=[traces, squares.at(A=INPUTS), duality.at(A=MIXED)],
)
IN_THE_BALL = f"T integer, T >= 1, {TREE}, schatten(F, p) <= c"
NORMS = f"c^2*E[schatten({INPUTS}, q)] + 2*c*E[schatten({MIXED}, q)]"
linear = step(
    "thm3.1/linear",
    "E[A] <= c^2*E[B] + 2*c*E[C] + E[D]",
    "A random, B random, C random, D random, A <= c^2*B + 2*c*C + D",
)
in_mean = step(
    "thm3.1/in_mean",
    f"{SIGNED_LOSS} <= {NORMS} + E[{TARGETS}]",
    f"{IN_THE_BALL}, {CONJUGATE}",
    uses=[linear.at(A=LOSS, B=f"schatten({INPUTS}, q)", C=f"schatten({MIXED}, q)", D=TARGETS), each_path.at(p="p", q="q")],
)
no_drift = step("thm3.1/no_drift", f"E[{TARGETS}] == 0", "T integer, T >= 1, s[t] rademacher, y[t] predictable vector")
with_q = step(
    "thm3.1/with_q",
    f"{SIGNED_LOSS} <= 3*c^2*T^max(1/2, 1/q)",
    f"{IN_THE_BALL}, {CONJUGATE}",
    uses=[
        in_mean,
        no_drift,
        bc.use(rank_one, {"v[t]": "x[t]", "w[t]": "x[t]"}, c1=1, c2=1),
        bc.use(rank_one, {"v[t]": "x[t]", "w[t]": "y[t]"}, c1=1, c2="c"),
    ],
)
THE_BOUND = f"{SIGNED_LOSS} <= {rademacher.formula}"
from_two = step("thm3.1/from_two", THE_BOUND, f"c > 0, p >= 2, {IN_THE_BALL}", uses=[with_q.at(p="p", q="p/(p - 1)")])
up_to_two = step("thm3.1/up_to_two", THE_BOUND, f"c > 0, 1 <= p <= 2, {IN_THE_BALL}", uses=[with_q.at(p=2, q=2)])
complexity = step("thm3.1/rademacher_theorem", rademacher.statement(), uses=[from_two, up_to_two])
symmetrise = to_regret(
    "thm3.1/symmetrise",
    f"regret(c, T, p) <= 2*{SIGNED_LOSS}",
    f"{regret.where}, {TREE}, schatten(F, p) <= c",
    expect="assumed",
    exists="s, x, y, F",
    model={"regret(c, T, p)": 0, "x[t]": 0, "y[t]": 0, "F": 0},
    source="Rakhlin, Sridharan and Tewari: the minimax regret is at most twice the sequential Rademacher complexity",
)
to_regret("thm3.1/regret_theorem", regret.statement(), uses=[symmetrise, complexity])
