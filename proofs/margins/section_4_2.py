"""Section 4.2: the type constant of l_p"""

from functools import partial

import boundcheck as bc

constant = bc.bound("margins.type_constant")
step = partial(bc.Lemma, supports=constant, source="Section 4.2")

step(
    "sec4.2/coordinates",
    "Up to p = 2, Jensen's inequality bounds the mean p-th power of each coordinate of a signed sum by its variance to the "
    "power p/2. The variance is a sum of squares, which the next step splits one term at a time.",
    expect="assumed",
)
step("sec4.2/up_to_two", f"(a + b)^(p/2) <= ({constant.formula})^p*(a^(p/2) + b^(p/2))", "a >= 0, b >= 0, 1 <= p <= 2", budget=60)
step("sec4.2/one_vector", f"x^p == ({constant.formula})^p*x^p", "x > 0, 1 <= p <= 2")

# The vectors (1, 1) and (1, -1) have the squared norm 2^(2/p), and each of their signed sums has the norm 2.
step(
    "sec4.2/above_two",
    f"2^2 <= ({constant.formula})^2*(2^(2/p) + 2^(2/p))",
    "p > 2",
    expect="refuted",
    repair=step("sec4.2/in_l_4", f"2^2 <= ({constant.repaired.formula_at(p=4)})^2*(2^(2/4) + 2^(2/4))"),
    note="Above p = 2 the constant exceeds 1. The paper's bounds hold for any constant T, so they stand.",
)
step(
    "sec4.2/khintchine",
    "Above p = 2 the type constant is Haagerup's best constant in Khintchine's inequality: the p-norm of a standard Gaussian.",
    expect="assumed",
    source="Section 4.2, mended",
)
for p, moment in {2: 1, 4: 3, 6: 15}.items():
    step(f"sec4.2/gaussian_moment_{p}", f"({constant.repaired.formula})^p == {moment}", f"p := {p}", source="Section 4.2, mended")
