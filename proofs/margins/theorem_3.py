"""Theorem 3: the risk of a maximum-margin classifier in a Banach space

The paper sketches its proof. For a Delta fixed in advance, the steps here reach the catalogue's explicit form by another route,
and then compare that form with the printed rate. H is the annealed entropy at Delta/2.
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("margins.risk_banach")
explicit = bound.explicit
entropy = bc.bound("margins.entropy_banach")
step = partial(bc.Lemma, supports=bound, source="Theorem 3")
shared = partial(
    step,
    supports=[bound, "margins.risk_hilbert", "margins.risk_heavy_tail", "margins.risk_spectral"],
    source="Theorems 1 to 4, for a fixed Delta",
)

# For a margin that depends on the data, the paper sketches an argument from fat shattering. Its lift of x to (x, 0) does not
# carry the shifts that it is meant to absorb, so that case remains unproved.
step(
    "thm3/lifted_type",
    "T^p*vectors + scalars <= max(T, 1)^p*(vectors + scalars)",
    "T > 0, 1 < p <= 2, vectors >= 0, scalars >= 0",
    source="Section 1.4",
)

# If a separating hyperplane has risk above eps, one of its two shifts by Delta/2 is a gap-tolerant classifier with no training
# error and risk above eps/2. If that happens with probability b, any j given samples are just the errors of some classifier with
# probability at least b (eps/2)^j. The sum of these over all subsets is at most exp(H).
shared("thm3/subsets", "sum(binomial(ell, j)*(eps/2)^j, j, 0, ell) == (1 + eps/2)^ell", "ell integer, ell >= 1, eps > 0")
shared("thm3/chord", "exp(H)/(1 + eps/2)^ell <= exp(H - ell*eps*log(3/2))", "ell >= 1, 0 <= eps <= 1")
shared(
    "thm3/confidence",
    "exp(H - ell*eps*log(3/2)) == delta",
    "ell >= 1, 0 < delta < 1, eps := (H + log(1/delta))/(ell*log(3/2))",
)

H = entropy.formula_at(gamma="p", Delta="Delta/2")
step("thm3/explicit", f"({H} + log(1/delta))/(ell*log(3/2)) == {explicit.formula}", f"{explicit.where}, r > 0")
# What the printed form hides, if the main term T*r*ell^(1/p)/Delta is at least 1.
POLYLOG = "6*p^(1/p)*(1 - 1/p)^(1/p - 1)*log(ell + 1)^(1 - 1/p) + 64*log(ell + 1)/main"
step(
    "thm3/polylog",
    ["main := T*r*ell^(1/p)/Delta", f"polylog := {POLYLOG}", f"{explicit.formula} == ({bound.formula})/log(3/2)"],
    f"{explicit.where}, r > 0",
)
step(
    "thm3/one_logarithm",
    [f"{POLYLOG} <= 6*2*log(ell + 1)^(1 - 1/p) + 64*log(ell + 1)", "<= 88*log(ell + 1)"],
    "ell >= 1, 1 < p <= 2, main >= 1",
)
step(
    "thm3/rate",
    f"{bound.formula_at(polylog='88*log(ell + 1)')} <~ {bound.formula_at(polylog=1)}",
    f"{explicit.where}, r > 0",
    ignore_logs=True,
    budget=60,
)
