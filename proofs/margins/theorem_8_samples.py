"""Theorem 8: the sample size for sparse data

b is alpha/(alpha - 1), K is the proof's coefficient of log(2*ell), and A is the bracket in the printed sample size.
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("margins.sample_size_sparse")
entropy = bc.bound("margins.entropy_sparse")
step = partial(bc.Lemma, supports=bound, source="Theorem 8")
mended = partial(step, source="Theorem 8, mended")
K = "C*2^(1/alpha)/(alpha - 1)"
A = f"A := 4/eps^2*({K} + log(4/delta))"
CONDITION = f"eps^2*ell^(1 - 1/alpha)/4 >= {K}*log(2*ell) + log(4/delta)"
B = "B := 8/eps^2*(C/(alpha - 1) + 2 + log(8/delta))"
EXPONENT = f"({K}*ell^((1 - alpha)/alpha)*log(2*ell) - eps^2/4)"

step(
    "thm8/relative_bound",
    "Some classifier's risk exceeds its empirical risk by eps times the root of its risk with probability at most "
    "4 exp(H - eps^2 ell/4), where H is the entropy of 2 ell samples. The proof names Theorem 5, but uses this bound.",
    expect="assumed",
    source="Vapnik's bound on relative deviations",
)
DOUBLED = entropy.formula_at(ell="2*ell")
step(
    "thm8/doubled",
    f"{DOUBLED} <= {K}*ell^(1/alpha)*log(2*ell)",
    entropy.where,
    expect="refuted",
    repair=f"{DOUBLED} == {K}*ell^(1/alpha)*log(2*ell) + log(2*ell)",
    note="The + 1 of (12) is dropped. The mended sample size allows for it.",
)
step(
    "thm8/bracket",
    f"4*exp({EXPONENT})*ell <= delta",
    f"{bound.where}, ell >= 1, {CONDITION}",
    expect="refuted",
    repair=f"4*exp({EXPONENT}*ell) <= delta",
    note="A misprint: the factor ell belongs in the exponent.",
)
step("thm8/two_forms", [A, f"2*alpha*A^(alpha/(alpha - 1))*log(A)/(alpha - 1) == {bound.formula}"], bound.where)
step(
    "thm8/calculation",
    CONDITION,
    f"{bound.where}, ell := {bound.formula}",
    expect="refuted",
    # With w = ell^(1/b) and z = b*A, it is enough that w >= z*log(2*w).
    repair=mended("thm8/larger_value", "w >= z*log(2*w)", "z >= 5, w := 2*z*log(2*z)"),
    note="The printed value can miss the proof's own condition. The larger (2*b*A*log(2*b*A))^b meets it.",
)
mended("thm8/large_A", [A, "A >= 5"], bound.where)
mended("thm8/collect_condition", "K*log(2*w^b) + D <= (K + D)*b*log(2*w)", "K > 0, D > 0, b > 1, w >= 2")

# The goal itself is out of reach where the least risk is 0.
refutation = partial(step, source="Theorem 8, refuted")
refutation(
    "thm8/rare_point",
    "Put a small mass on e_1, with a label of its own, and the rest on 0. The least risk is 0, so any error misses the goal. "
    "While e_1 is unseen, ERM errs at least half the time for one of the two labels that it can have.",
    expect="assumed",
)
refutation("thm8/unseen", "(1 - mass)^ell/2 >= 1/4", "ell integer, ell >= 1, 0 < mass <= 1/(2*ell)")
refutation(
    "thm8/goal",
    "(1 - mass)^ell/2 <= delta",
    f"{bound.where}, ell := ceil({bound.formula}), mass := min(C, 1/(2*ell))",
    expect="refuted",
    repair=mended(
        "thm8/mended_size", ["b := alpha/(alpha - 1)", B, f"(2*b*B*log(b*B))^b/2 == {bound.repaired.formula}"], bound.where
    ),
    note="No sample size reaches the printed goal for every law. The mended one bounds each classifier's relative deviation.",
)

# The mended sample size is enough. m is 2*ell, u is m^(1/alpha), and w is m/u, which is m^(1/b).
mended("thm8/large_B", [B, "B >= 16"], bound.where)
mended("thm8/large_w", "w >= z*log(w)", "z >= 16, w >= 2*z*log(z)")
mended("thm8/w_and_u", ["b := alpha/(alpha - 1)", "m/m^(1/alpha) == m^(1/b)"], "alpha > 1, m >= 1")
ENTROPY = "C/(alpha - 1)*u + ceil(u)*log(m) + log(2)"
mended("thm8/entropy", ["u := m^(1/alpha)", f"{entropy.repaired.formula_at(ell='m')} == {ENTROPY}"], "C > 0, alpha > 1, m >= 3")
mended(
    "thm8/entropy_and_confidence",
    [B, f"{ENTROPY} + log(4/delta) <= (C/(alpha - 1) + 2 + log(8/delta))*u*log(m)", "== eps^2/8*B*u*log(m)"],
    f"{bound.where}, u >= 1, m >= 3",
)
mended(
    "thm8/confidence",
    "4*exp(H - eps^2*(m/2)/4) <= delta",
    "eps > 0, delta > 0, u >= 1, m >= 3, H + log(4/delta) <= eps^2/8*B*u*log(m), m/u >= B*log(m)",
)
