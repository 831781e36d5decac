"""Theorem 6: the annealed entropy in a Hilbert space

Of ell samples, k lie in the ball of radius R. Each lies outside with probability rho. d bounds the VC dimension on the ball.
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("margins.entropy_hilbert")
lemma_2 = bc.bound("margins.vc_hilbert")
step = partial(bc.Lemma, supports=bound, source="Theorem 6")
shared = partial(step, supports=[bound, "margins.entropy_banach"], source="Theorems 6 and 7")
SAMPLES = "ell integer, ell >= 1"

# By Lemma 1 the labelings of the sample are at most those inside the ball times those outside. The latter are at most 2 for each
# point, the points are independent, and Markov's inequality bounds rho.
# By Sauer's lemma, which the paper uses without naming it, k points have no more labelings than subsets of size at most d.
shared("thm6/subsets", "sum(binomial(k, i), i, 0, d) <= (k + 1)^d", "k integer, d integer, k >= 0, d >= 0", budget=60)
step("thm6/dimension", f"(k + 1)^({lemma_2.formula}) <= (k + 1)^(R^2/Delta^2 + 1)", f"{lemma_2.where}, k >= 0")
# With one sample, k is 0 with probability rho and 1 otherwise.
shared(
    "thm6/random_k",
    "rho*2*(0 + 1)^d + (1 - rho)*(1 + 1)^d <= (rho*2 + (1 - rho))*(k + 1)^d",
    "0 < rho < 1, d >= 1, k integer, 0 <= k <= 1",
    expect="refuted",
    repair=shared("thm6/at_most_ell", "(k + 1)^d <= (ell + 1)^d", "d >= 1, 0 <= k <= ell"),
    note="k is random, so its power cannot leave the expectation. Bounding k by ell first gives (4), and the theorems stand.",
)
shared("thm6/outside", ["prod(rho*2 + (1 - rho), i, 1, ell) == (1 + rho)^ell", "<= exp(rho*ell)"], f"{SAMPLES}, 0 <= rho <= 1")
step(
    "thm6/together",
    "exp(rho*ell)*(ell + 1)^(R^2/Delta^2 + 1) <= exp(ell*(r/R)^2 + log(ell + 1)*(R^2/Delta^2 + 1))",
    f"{bound.where}, R > 0, 0 <= rho <= (r/R)^2",
    source="Theorem 6, (4)",
)
step(
    "thm6/radius",
    [
        "R := (ell*r^2*Delta^2)^(1/4)",
        f"ell*(r/R)^2 + log(ell + 1)*(R^2/Delta^2 + 1) == {bound.formula} - 1",
        f"<= {bound.formula}",
    ],
    f"{bound.where}, r > 0",
)

# Lemma 2 is false, but it is right where R^2/Delta^2 is a whole number m. Below, a = sqrt(ell)*r/Delta and L = log(ell + 1).
mended = partial(step, source="Theorem 6, mended")
IN_A = "(a + 1)*(1 + L)"
mended("thm6/in_terms_of_a", ["a := sqrt(ell)*r/Delta", "L := log(ell + 1)", f"{IN_A} == {bound.formula}"], bound.where)
step(
    "thm6/true_dimension",
    f"a + L*({lemma_2.repaired.formula}) <= {IN_A}",
    f"{SAMPLES}, L := log(ell + 1), {lemma_2.where}, a := R^2/Delta^2",
    expect="refuted",
    repair=mended("thm6/whole_radius", f"a^2/m + L*(m + 1) <= {IN_A}", "L >= 1, m >= 1, m <= a <= m + 1"),
    note="At the printed radius the mended Lemma 2 is not enough. With R^2 = floor(a)*Delta^2 it is, so the theorem stands.",
)
mended("thm6/lemma_2_is_right", f"{lemma_2.repaired.formula} == m + 1", "Delta > 0, m integer, m >= 1, R := sqrt(m)*Delta")
mended("thm6/two_samples", "log(ell + 1) >= 1", "ell integer, ell >= 2")
# For a < 1 the printed radius is below Delta, and the dimension is 1. For ell = 1 or r = 0 there are 2 labelings.
mended("thm6/small_a", f"a + L*1 <= {IN_A}", "0 < a < 1, L > 0")
mended("thm6/two_labelings", f"log(2) <= {bound.formula}", bound.where)
