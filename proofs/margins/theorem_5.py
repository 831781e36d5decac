"""Theorem 5: from the annealed entropy to the risk"""

from functools import partial

import boundcheck as bc

bound = bc.bound("margins.deviation")
entropy = bc.bound("margins.entropy_hilbert")
risk = bc.bound("margins.risk_hilbert")
step = partial(bc.Lemma, supports=bound, source="Theorem 5")

# The theorem itself is cited. Its class depends on the sample, so the usual symmetrisation does not apply as it stands.
step(
    "thm5/accuracy",
    f"{bound.formula} == delta",
    "ell integer, ell >= 1, H >= log(2), 0 < delta < 1, eps := sqrt(32*(H + log(8/delta))/ell)",
)
H, RISK = entropy.formula_at(r=1, Delta=1), risk.formula_at(r=1, Delta=1, delta="1/2", polylog=1)
step(
    "thm5/slow_rate",
    f"sqrt(32*({H} + log(16))/ell) <~ {RISK}",
    "ell integer, ell >= 1",
    ignore_logs=True,
    expect="refuted",
    supports=[bound, risk],
    source="Section 1.2",
    note="Section 1.2 draws Theorems 1 and 2 from Theorem 5, which gives only the square root of their rate. Section 1.4 "
    "sketches another route, and theorem_3.py takes a third.",
)

# Why no instance comes near. Where N <= exp(H) classifiers count, Hoeffding's inequality bounds the tail by N*exp(-2*ell*eps^2).
step(
    "thm5/never_pressed",
    "exp(H - 2*z) <= 16^(-63)*exp(H - z/32)",
    "H >= log(2), 8*exp(H - z/32) <= 1",
    source="docs/papers/margins.md",
)
