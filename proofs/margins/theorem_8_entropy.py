"""Theorem 8, (12): the annealed entropy of sparse data

Of ell samples, m lie in the span of the first k coordinates. Each leaves it with probability rho.
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("margins.entropy_sparse")
step = partial(bc.Lemma, supports=bound, source="Theorem 8")
CUT = f"{bound.where}, k := ell^(1/alpha)"
TAIL = "C*k^(1 - alpha)/(alpha - 1)"

# A union bound over the later coordinates bounds rho. By Lemma 1 the labelings of the sample are at most those in the span times
# 2 for each other point, and the points are independent. Cover's theorem counts the labelings in the span.
step(
    "thm8/tail",
    "sum(i^(-alpha), i, floor(k) + 1, oo) <= k^(1 - alpha)/(alpha - 1)",
    "ell integer, ell >= 1, alpha > 1, k := ell^(1/alpha)",
    expect="refuted",
    repair=step("thm8/whole_k", "sum(i^(-alpha), i, k + 1, oo) <= k^(1 - alpha)/(alpha - 1)", "alpha > 1, k integer, k >= 1"),
    note="The comparison with an integral needs a whole k. Rounding k up mends it.",
)
SPAN = "k integer, m integer, 1 <= k <= m"
step(
    "thm8/count",
    "2*sum(binomial(m - 1, i), i, 0, k) <= exp(k*log(m/k) + 1)",
    SPAN,
    expect="refuted",
    repair=step(
        "thm8/cover",
        "2*sum(binomial(others, i), i, 0, k) <= 2*(others + 1)^k",
        "k integer, others integer, k >= 1, others >= 0",
        budget=60,
    ),
    note="Points in general position have more labelings than this, but at most 2*m^k. The next line, with e*m^k, stands.",
)
step("thm8/weaken", "exp(k*log(m/k) + 1) <= e*m^k", SPAN)
# With one sample, m is 0 with probability rho and 1 otherwise.
step(
    "thm8/random_m",
    "rho*2*e*0^k + (1 - rho)*e*1^k <= (rho*2 + (1 - rho))*e*m^k",
    "0 < rho < 1, k >= 1, m integer, 0 <= m <= 1",
    expect="refuted",
    repair=step("thm8/at_most_ell", "e*m^k <= e*ell^k", "k >= 1, 0 <= m <= ell"),
    note="m is random, so its power cannot leave the expectation. Bounding m by ell first gives the proof's later line.",
)
step(
    "thm8/outside",
    ["prod(1 + rho, i, 1, ell) == (1 + rho)^ell", "<= exp(rho*ell)"],
    "ell integer, ell >= 1, 0 <= rho <= 1",
    source="Theorem 8, (13) and (14)",
)
step(
    "thm8/rho",
    f"exp(rho*ell) == exp(ell*{TAIL})",
    f"{bound.where}, k >= 1, 0 <= rho <= 1, rho <= {TAIL}",
    expect="refuted",
    repair=f"exp(rho*ell) <= exp(ell*{TAIL})",
    source="Theorem 8, (15)",
    note="A harmless misprint: rho was only bounded.",
)
step("thm8/logarithm", f"log(e*ell^k*exp(ell*{TAIL})) == 1 + k*log(ell) + C*k/(alpha - 1)", CUT, source="Theorem 8, (16)")
step(
    "thm8/collect",
    f"1 + k*log(ell) + C*k/(alpha - 1) <= {bound.formula}",
    f"{CUT}, ell >= 2",
    expect="refuted",
    repair=step(
        "thm8/rounded_total",
        ["k := ceil(ell^(1/alpha))", f"log(2*ell^k*exp(C/(alpha - 1)*ell^(1/alpha))) == {bound.repaired.formula}"],
        bound.where,
    ),
    source="Theorem 8, (17)",
    note="The logarithm has moved to the other term, and the bound fails for small samples. Its order of growth survives.",
)

# The mended proof rounds k up, and counts 2*ell^k labelings in the span.
mended = partial(step, source="Theorem 8, mended")
mended("thm8/rounded_tail", f"ell*{TAIL} <= C/(alpha - 1)*ell^(1/alpha)", f"{bound.where}, k >= ell^(1/alpha)")
mended(
    "thm8/order_of_growth",
    f"{bound.repaired.formula} <~ {bound.formula}",
    f"{bound.where}, ell >= 2",
    constant_depends_on=["C", "alpha"],
)
# A continuous law on the first axis has C = 1, and 2*ell labelings.
step(
    "thm8/statement",
    f"log(2*ell) <= {bound.formula_at(C=1)}",
    "ell integer, ell >= 2, alpha > 1",
    expect="refuted",
    repair=f"log(2*ell) <= {bound.repaired.formula_at(C=1)}",
    source="Theorem 8, (12)",
    note="Data on a line have more entropy than the printed bound allows, if the sample is small and alpha is large.",
)

# The whole statement, mended. out[i] says whether a sample point leaves the span of the first k coordinates.
mended = partial(mended, budget=60)
SIZES = "ell integer, ell >= 1, k integer, k >= 1"
LEAVING = "out[i] random, independent(out), all(out[i] >= 0, i, 1, ell), all(E[out[i]] <= rho, i, 1, ell)"
OUTSIDE, INSIDE = "E[prod(1 + out[i], i, 1, ell)]", "sum(binomial(ell - 1, i), i, 0, k)"
UNION = "C*sum(j^(-alpha), j, k + 1, oo)"
meaning = mended(
    "thm8/annealed_entropy",
    f"sparse_entropy(ell, C, alpha) <= log({OUTSIDE}) + log(2*{INSIDE})",
    f"{bound.where}, {SIZES}, rho >= 0, rho >= {UNION}, {LEAVING}",
    expect="assumed",
    exists="out",
    model={"sparse_entropy(ell, C, alpha)": 0, "out[i]": 0},
    source="What the annealed entropy means, with Lemma 1, a union bound, and Cover's count of the labelings in the span",
)
product = mended("thm8/product", f"log({OUTSIDE}) <= ell*rho", f"ell integer, ell >= 1, {LEAVING}")
subsets = mended("thm8/subsets", f"1 <= {INSIDE} <= ell^k", SIZES)
inside = mended("thm8/inside", f"log(2*{INSIDE}) <= k*log(ell) + log(2)", SIZES, uses=[subsets])
any_rho = mended(
    "thm8/any_rho",
    "sparse_entropy(ell, C, alpha) <= ell*rho + k*log(ell) + log(2)",
    f"{bound.where}, {SIZES}, rho >= 0, rho >= {UNION}",
    uses=[meaning.at(k="k", rho="rho"), product.at(rho="rho"), inside],
)
beyond = mended("thm8/beyond", f"{TAIL} >= {UNION}", f"{bound.where}, {SIZES}", uses=["thm8/whole_k"])
any_k = mended(
    "thm8/any_k",
    f"sparse_entropy(ell, C, alpha) <= ell*{TAIL} + k*log(ell) + log(2)",
    f"{bound.where}, {SIZES}",
    uses=[beyond.at(k="k", C="C", alpha="alpha"), any_rho.at(k="k", rho=TAIL)],
)
K = "ceil(ell^(1/alpha))"
mended("thm8/entropy_theorem", bound.repaired.statement(), uses=[any_k.at(k=K), bc.use("thm8/rounded_tail", k=K)])
