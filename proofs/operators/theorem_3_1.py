"""Theorem 3.1: the regret of a Schatten ball

xx and xy are the mean q-norms of the signed sums of x_t (x) x_t and of x_t (x) y_t. Rad is the Rademacher complexity.
"""

from functools import partial

import boundcheck as bc

regret = bc.bound("operators.regret_upper")
rademacher = bc.bound("operators.rademacher_upper")
rank_one = bc.bound("operators.rank_one_sum")
to_regret = partial(bc.Lemma, supports=regret, source="Appendix A.2")
step = partial(to_regret, supports=[regret, rademacher])
assume = partial(step, expect="assumed")

# From the regret to the complexity.
to_regret("thm3.1/loss_range", "(prediction + target)^2/(4*c^2) <= 1", "c > 0, 0 <= prediction <= c, 0 <= target <= c")
to_regret(
    "thm3.1/symmetrise",
    "For losses in [0, 1], the minimax regret is at most twice the sequential Rademacher complexity of the loss class.",
    expect="assumed",
    source="Rakhlin, Sridharan and Tewari, as cited in Appendix A.2",
)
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
assume(
    "thm3.1/duality",
    "The supremum of a sum is at most the sum of the suprema, and the term in y alone has mean 0. Lemma A.1 writes the other "
    "two as traces, which Hölder's inequality for Schatten norms bounds by c^2 xx and 2c xy. Lemma 3.2 bounds xx and xy.",
)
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
