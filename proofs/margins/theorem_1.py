"""Theorem 1: features that decay by a power law"""

from functools import partial

import boundcheck as bc

bound = bc.bound("margins.risk_heavy_tail")
explicit = bound.explicit
moment = bc.bound("margins.moment_heavy_tail")
hilbert = bc.bound("margins.risk_hilbert")
step = partial(bc.Lemma, supports=bound, source="Theorem 1")
to_moment = partial(step, supports=[bound, moment])

to_moment(
    "thm1/one_feature", "x^2 <= (C*i^(-alpha))^2", f"{moment.where}, i >= 1, abs(x) <= C*i^(-alpha)", source="Theorem 1, (5)"
)
series = to_moment(
    "thm1/moment",
    ["sum((C*i^(-alpha))^2, i, 1, n) <= C^2*sum(i^(-2*alpha), i, 1, oo)", f"== {moment.formula}"],
    f"{moment.where}, n integer, n >= 1",
    source="Theorem 1, (6)",
)
features = to_moment(
    "thm1/features",
    "E[sum(X[i]^2, i, 1, n)] <= sum((C*i^(-alpha))^2, i, 1, n)",
    f"{moment.where}, n integer, n >= 1, X[i] random, all(abs(X[i]) <= C*i^(-alpha), i, 1, n)",
    budget=60,
)
to_moment("thm1/moment_theorem", moment.statement(), uses=[features, series], budget=60)

# Theorem 4 at that moment. The paper treats C as an absolute constant, so its polylog hides C too.
RADIUS = f"r := sqrt({moment.formula})"
step(
    "thm1/from_theorem_4",
    [RADIUS, f"{hilbert.formula} == {bound.formula_at(polylog='polylog*C')}"],
    f"{bound.where}, C > 0",
)
step("thm1/explicit", [RADIUS, f"{hilbert.explicit.formula} == {explicit.formula}"], explicit.where)
step(
    "thm1/rate",
    f"{explicit.formula} <~ {bound.formula_at(polylog=1)}",
    f"{explicit.where}, sqrt(zeta(2*alpha)*ell) >= Delta",
    constant_depends_on="C",
    ignore_logs=True,
    budget=60,
)
