"""Theorem 4: the risk of a maximum-margin classifier in a Hilbert space

theorem_3.py has the steps from the entropy to the risk. Here the entropy is that of Theorem 6.
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("margins.risk_hilbert")
explicit = bound.explicit
banach = bc.bound("margins.risk_banach")
H = bc.bound("margins.entropy_hilbert").formula_at(Delta="Delta/2")
step = partial(bc.Lemma, supports=bound, source="Theorem 4")

step("thm4/special_case", f"{banach.formula_at(T=1, p=2)} == {bound.formula}", bound.where)
step("thm4/explicit", f"({H} + log(1/delta))/(ell*log(3/2)) == {explicit.formula}", explicit.where)
step(
    "thm4/polylog",
    ["polylog := 2*(1 + log(ell + 1))", f"{explicit.formula} == ({bound.formula} + (1 + log(ell + 1))/ell)/log(3/2)"],
    explicit.where,
)
step(
    "thm4/rate",
    f"{explicit.formula} <~ {bound.formula_at(polylog=1)}",
    f"{explicit.where}, r*sqrt(ell) >= Delta",
    ignore_logs=True,
    budget=60,
)
