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
# Put a small mass on e_1, with a label of its own, and the rest on 0. The least risk is 0, so any error misses the goal. While
# e_1 is unseen, ERM errs at least half the time for one of the two labels that it can have.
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

# The whole statement, mended. failure(ell, ...) is the probability that some hyperplane's relative deviation exceeds eps.
mended = partial(mended, budget=60)
relative_bound = step(
    "thm8/relative_bound",
    "failure(ell, eps, C, alpha) <= 4*exp(sparse_entropy(2*ell, C, alpha) - eps^2*ell/4)",
    "ell integer, ell >= 1, eps > 0, C > 0, alpha > 1",
    expect="assumed",
    model={"failure(ell, eps, C, alpha)": 0, "sparse_entropy(ell, C, alpha)": 0},
    source="Vapnik's bound on relative deviations, which the proof of Theorem 8 uses",
)
inverted = mended("thm8/inverted", "w <= 2*z*log(z)", "z >= 16, w > 0, w <= z*log(w)")
in_m = mended(
    "thm8/in_m",
    "m <= (2*b*B*log(b*B))^b",
    "b > 1, B >= 16, m >= 1, m^(1/b) <= B*log(m)",
    uses=[inverted.at(w="m^(1/b)", z="b*B")],
)
FORMULA_B = f"({B.partition(' := ')[2]})"
UNMET = f"eps^2*m/8 <= {ENTROPY} + log(4/delta)"
per_u = mended(
    "thm8/per_u",
    f"m/u <= {FORMULA_B}*log(m)",
    f"{bound.where}, u >= 1, m >= 3, {UNMET}",
    uses=[bc.use("thm8/entropy_and_confidence", B=FORMULA_B, m="m", u="u")],
)
TOO_FEW = f"eps^2*ell/4 <= {entropy.repaired.formula_at(ell='2*ell')} + log(4/delta)"
AT_B = {"b": "alpha/(alpha - 1)", "B": FORMULA_B}
FEW = f"ell <= {bound.repaired.formula}"
large_b = bc.use("thm8/large_B", B=FORMULA_B)
at_least_one = mended("thm8/at_least_one", "2 <= (2*b*B*log(b*B))^b", "b > 1, B >= 16")
too_few = [
    mended(
        "thm8/too_few",
        FEW,
        f"{bound.where}, ell >= 2, {TOO_FEW}",
        uses=[large_b, per_u.at(m="2*ell", u="(2*ell)^(1/alpha)"), in_m.at(AT_B, m="2*ell")],
    ),
    mended("thm8/one_sample", FEW, f"{bound.where}, ell <= 1", uses=[large_b, at_least_one.at(AT_B)]),
]
solved = mended("thm8/solved", FEW, f"{bound.where}, ell integer, ell >= 1, {TOO_FEW}", uses=too_few)
exponent = mended("thm8/exponent", "x <= H + log(4/delta)", "0 < delta <= 4*exp(H - x)")
mended(
    "thm8/sample_size_theorem",
    bound.repaired.statement(),
    uses=[relative_bound, entropy.repaired, exponent.at(x="eps^2*ell/4", H="sparse_entropy(2*ell, C, alpha)"), solved],
)
