"""Theorem 2: diffusion maps

The graph has n vertices, lambda is an eigenvalue of its random walk, and the map takes k steps.
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("margins.risk_spectral")
explicit = bound.explicit
moment = bc.bound("margins.moment_spectral")
hilbert = bc.bound("margins.risk_hilbert")
step = partial(bc.Lemma, supports=bound, source="Theorem 2")
to_moment = partial(step, supports=[bound, moment], source="Theorem 2, (7)")
STEPS = "k integer, k >= 0"

to_moment("thm2/moment_theorem", moment.repaired.statement(), budget=60)
to_moment(
    "thm2/whole_steps",
    "(lambda^k)^2 <= 1",
    "-1 <= lambda <= 1, k >= 0",
    expect="undefined",
    repair=to_moment("thm2/one_eigenvalue", "(lambda^k)^2 <= 1", f"-1 <= lambda <= 1, {STEPS}"),
    note="A negative eigenvalue has no fractional power, so k is to be read as a whole number.",
)
to_moment(
    "thm2/moment",
    ["sum(1, i, 1, m)/n <= sum(1, i, 1, n)/n", f"== {moment.formula}"],
    "m integer, n integer, 1 <= m <= n",
)
to_moment("thm2/attained", f"sum(lambda^0, i, 1, n)/n == {moment.repaired.formula}", "n integer, n >= 1, -1 <= lambda <= 1")
# One edge: the normalised Laplacian has the eigenvalues 0 and 2, and the walk has 1 and -1.
to_moment(
    "thm2/laplacian",
    f"(0^(2*k) + 2^(2*k))/2 <= {moment.formula}",
    STEPS,
    expect="refuted",
    repair=f"(1^(2*k) + (-1)^(2*k))/2 <= {moment.formula}",
    source="Section 1.1",
    note="Section 1.1 defines the map by the Laplacian's eigenvalues. Theorem 2 takes those of the walk, as (7) needs.",
)
# The triangle's walk has the eigenvalues 1, -1/2 and -1/2.
to_moment(
    "thm2/normalisation",
    f"1 + 2*(1/4)^k <= {moment.formula}",
    STEPS,
    expect="refuted",
    repair=f"(1 + 2*(1/4)^k)/3 <= {moment.repaired.formula}",
    note="The theorem scales each eigenfunction to mean square 1, and that multiplies (7) by n. It needs the proof's scaling.",
)

step("thm2/from_theorem_4", f"{hilbert.formula} == {bound.repaired.formula}", f"{bound.where}, r := sqrt({moment.formula})")
step("thm2/same_formula", f"{bound.formula} == {bound.repaired.formula}", bound.where)
step("thm2/same_explicit_form", f"{explicit.formula} == {bound.repaired.explicit.formula}", explicit.where)
step("thm2/explicit", f"{hilbert.explicit.formula_at(r=1)} == {explicit.formula}", explicit.where)
step(
    "thm2/rate",
    f"{explicit.formula} <~ {bound.formula_at(polylog=1)}",
    f"{explicit.where}, sqrt(ell) >= Delta",
    ignore_logs=True,
    budget=60,
)

# With the theorem's own scaling no polylog will do.
refutation = partial(step, source="Theorem 2, refuted")
# On a regular graph with k = 0, the n = 4 ell feature vectors are orthogonal and have norm sqrt(n). Give half of them each label.
# The maximum-margin classifier treats all unseen vertices alike, so it errs on the unseen ones of one class.
refutation("thm2/margin", "sqrt(n/plus + n/minus)/2 >= 2", "n := 4*ell, plus >= 1, minus >= 1, plus + minus <= ell")
refutation("thm2/risk", "(n/2 - seen)/n >= 1/4", "ell >= 1, n := 4*ell, seen <= ell")
refutation(
    "thm2/statement",
    f"1/4 <~ {bound.formula_at(polylog=1, Delta=1, delta='1/2')}",
    "ell integer, ell >= 1",
    ignore_logs=True,
    expect="refuted",
    note="The risk stays at 1/4 while the bound tends to 0. With the proof's scaling it stands or falls with Theorem 4.",
)
