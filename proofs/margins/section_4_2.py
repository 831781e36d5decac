"""Section 4.2: the type constant of l_p"""

from functools import partial

import boundcheck as bc

constant = bc.bound("margins.type_constant")
step = partial(bc.Lemma, supports=constant, source="Section 4.2")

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

# The whole statement up to p = 2: the inequality at two points, in each coordinate, for one sign after another.
step = partial(step, budget=60)
EXPONENT = "1 <= p <= 2"
concave = step("sec4.2/concave", "(u^r + v^r)/2 <= ((u + v)/2)^r", "u >= 0, v >= 0, 1/2 <= r <= 1")
subadditive = step("sec4.2/subadditive", "(u + v)^r <= u^r + v^r", "u >= 0, v >= 0, 1/2 <= r <= 1")
two_points = step(
    "sec4.2/two_points",
    "(abs(a + b)^p + abs(a - b)^p)/2 <= abs(a)^p + abs(b)^p",
    EXPONENT,
    uses=[concave.at(u="(a + b)^2", v="(a - b)^2", r="p/2"), subadditive.at(u="a^2", v="b^2", r="p/2")],
)
two_vectors = step(
    "sec4.2/two_vectors",
    "(norm(u + v, p)^p + norm(u - v, p)^p)/2 <= norm(u, p)^p + norm(v, p)^p",
    f"u vector, v vector, {EXPONENT}",
    uses=[two_points],
)
MOMENT, POWERS = "E[norm(sum(s[i]*x[i], i, 1, n), p)^p]", "sum(norm(x[i], p)^p, i, 1, n)"
signs = step(
    "sec4.2/signs", f"{MOMENT} <= {POWERS}", f"n integer, n >= 1, s[i] rademacher, x[i] vector, {EXPONENT}", uses=[two_vectors]
)
ratio = step("sec4.2/ratio", "(M/S)^(1/p) <= 1", "p >= 1, 0 <= M <= S, S > 0")
step("sec4.2/theorem", constant.statement("up_to_2"), uses=[signs, ratio.at(M=MOMENT, S=POWERS)])
