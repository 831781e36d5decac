"""Theorems 6 and 7 as a whole: split the sample at a radius R, and choose R

Y[i] is the norm of a sample point. Each point outside the ball at most doubles the number of labelings.
"""

from functools import partial

import lemma_2

import boundcheck as bc

hilbert = bc.bound("margins.entropy_hilbert")
banach = bc.bound("margins.entropy_banach")
step = partial(bc.Lemma, supports=[hilbert, banach], source="Theorems 6 and 7", budget=60)
SAMPLES, L = "ell integer, ell >= 1", "log(ell + 1)"
H, VC = "entropy(ell, r, Delta, T, p, gamma)", "vc(R, Delta, T, p)"
NORMS = "Y[i] random, independent(Y), all(Y[i] >= 0, i, 1, ell), all(E[Y[i]^gamma] == r^gamma, i, 1, ell)"
OUTSIDE, INSIDE = "E[prod(1 + indicator(Y[i] > R), i, 1, ell)]", "sum(binomial(ell, i), i, 0, d)"

meaning = step(
    "thm6/entropy",
    f"{H} <= min(ell*log(2), log({OUTSIDE}) + log({INSIDE}))",
    f"{banach.where}, R > 0, d integer, d >= 0, d == {VC}, {NORMS}",
    expect="assumed",
    exists="Y, d",
    model={H: 0, VC: 1, "Y[i]": "r", "d": 1},
    source="What the annealed entropy means, with Lemma 1, and Sauer's lemma for the points in the ball",
)
markov = step(
    "thm6/markov",
    "E[1 + indicator(Y > R)] <= 1 + (r/R)^gamma",
    "R > 0, r >= 0, gamma > 0, Y random, Y >= 0, E[Y^gamma] == r^gamma",
)
product = step(
    "thm6/product",
    "E[prod(Z[i], i, 1, ell)] <= exp(ell*rho)",
    f"{SAMPLES}, Z[i] random, independent(Z), all(Z[i] >= 1, i, 1, ell), all(E[Z[i]] <= 1 + rho, i, 1, ell)",
)
outside = step(
    "thm6/points_outside",
    f"log({OUTSIDE}) <= ell*(r/R)^gamma",
    f"{SAMPLES}, R > 0, r >= 0, gamma > 0, {NORMS}",
    uses=[product.at({"Z[i]": "1 + indicator(Y[i] > R)", "rho": "(r/R)^gamma"}), markov.at(R="R", r="r", gamma="gamma")],
)
subsets = step("thm6/few_subsets", f"1 <= {INSIDE} <= (ell + 1)^d", f"{SAMPLES}, d integer, d >= 0")
inside = step("thm6/points_inside", f"log({INSIDE}) <= {L}*d", f"{SAMPLES}, d integer, d >= 0", uses=[subsets])
any_radius = step(
    "thm6/any_radius", f"{H} <= ell*(r/R)^gamma + {L}*{VC}", f"{banach.where}, R > 0", uses=[meaning.at(R="R"), outside, inside]
)
trivial = step("thm6/trivial", f"{H} <= ell*log(2)", banach.where, uses=[meaning.at(R=1)])

# In a Hilbert space, with a = sqrt(ell)*r/Delta. The radius makes R^2/Delta^2 a whole number, or else 1/3.
step = partial(step, supports=hilbert, source="Theorem 6, mended")
IN_HILBERT, A = "entropy(ell, r, Delta, 1, 2, 2)", "(sqrt(ell)*r/Delta)"
THE_BOUND, IN_A = f"{IN_HILBERT} <= {hilbert.formula}", f"(a + 1)*(1 + {L})"
WHOLE, THIRD = "sqrt(m)*Delta", "Delta/sqrt(3)"
at_m = step(
    "thm6/at_m",
    f"{IN_HILBERT} <= {A}^2/m + {L}*(m + 1)",
    f"{hilbert.where}, m integer, m >= 1",
    uses=[any_radius.at(R=WHOLE), lemma_2.whole_ratio.at(R=WHOLE, m="m")],
)
at_a_third = step(
    "thm6/at_a_third",
    f"{IN_HILBERT} <= 3*{A}^2 + {L}",
    hilbert.where,
    uses=[any_radius.at(R=THIRD), lemma_2.small_ball.at(R=THIRD)],
)
rounded = step("thm6/rounded", f"a^2/m + {L}*(m + 1) <= {IN_A}", "ell >= 2, m >= 1, m <= a <= m + 1")
small = step("thm6/small", f"3*a^2 + {L} <= {IN_A}", "ell >= 2, 0 <= a <= 1")
FROM_TWO = f"{hilbert.where}, ell >= 2"
cases = [
    step("thm6/far", THE_BOUND, f"{FROM_TWO}, {A} >= 1", uses=[at_m.at(m=f"floor({A})"), rounded.at(a=A, m=f"floor({A})")]),
    step("thm6/near", THE_BOUND, f"{FROM_TWO}, {A} <= 1", uses=[at_a_third, small.at(a=A)]),
]
many = step("thm6/many_samples", THE_BOUND, FROM_TWO, uses=cases)
one = step("thm6/one_sample", THE_BOUND, f"{hilbert.where}, ell <= 1", uses=[trivial])
step("thm6/theorem", hilbert.statement(), uses=[many, one])

# In a Banach space, with u = 3*T*R/Delta and v = 3*T*r/Delta.
step = partial(step, supports=banach, source="Theorem 7")
Q, ETA, V = "p/(p - 1)", "(p/(p + gamma*(p - 1)))", "(3*T*r/Delta)"
RADIUS = "u*Delta/(3*T)"
in_u = step(
    "thm7/in_u",
    f"{H} <= ell*({V}/u)^gamma + {L}*(u^({Q}) + 64)",
    f"{banach.where}, u > 0",
    uses=[any_radius.at(R=RADIUS), bc.use("margins.vc_banach_upper", R=RADIUS)],
)
THE_BOUND = f"{H} <= {banach.formula}"
BEST = f"((1 - {ETA})/{ETA}*ell*{V}^gamma/{L})^({ETA}*(p - 1)/p)"
tuned = step("thm7/tuned", f"ell*({V}/({BEST}))^gamma + {L}*(({BEST})^({Q}) + 64) == {banach.formula}", f"{banach.where}, r > 0")
spread = step("thm7/spread", THE_BOUND, f"{banach.where}, r > 0", uses=[in_u.at(u=BEST), tuned])
# With r = 0 the radius tends to 0.
AT_ZERO = f"{banach.where}, r <= 0"
nearly = step("thm7/nearly", f"{H} <= {L}*(a + 64)", f"{AT_ZERO}, a > 0", uses=[in_u.at(u="a^((p - 1)/p)")])
limit = step("thm7/limit", "g <= 0", "g <= abs(g)/2 + indicator(g == 0)")
EXCESS = f"({H}/{L} - 64)"
at_zero = step(
    "thm7/at_zero",
    f"{H} <= 64*{L}",
    AT_ZERO,
    uses=[nearly.at(a=f"abs({EXCESS})/2 + indicator({EXCESS} == 0)"), limit.at(g=EXCESS)],
)
concentrated = step("thm7/concentrated", THE_BOUND, AT_ZERO, uses=[at_zero])
step("thm7/theorem", banach.statement(), uses=[spread, concentrated])
