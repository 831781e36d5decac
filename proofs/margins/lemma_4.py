"""Lemma 4: the VC dimension on a ball of a Banach space

n shattered points are centred and given random signs, of which s are plus. signed is the norm of their signed sum.
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("margins.vc_banach_upper")
step = partial(bc.Lemma, supports=bound, source="Lemma 4")
assume = partial(step, expect="assumed")
SPLIT = "n integer, s integer, 1 <= s <= n - 1"
LIKELY = "(1 - 2*exp(-lambda^2/4))"

# Shattering is invariant under translation, the triangle inequality bounds the centred points, and the centroids of the two
# classes are at least 2 Delta apart. The centred points of one class sum to some w, and those of the other to -w.
step("lem4/centred_norm", "(1 - 1/n)*R + sum(R/n, j, 2, n) < 2*R", "R > 0, n integer, n >= 1")
step("lem4/centroids", "w/s - (-w)/(n - s) == n/(2*s*(n - s))*(w - (-w))", SPLIT, source="Lemma 4, (8)")
step("lem4/likely", f"1 - {bc.bound('margins.chernoff').formula} == {LIKELY}", "lambda >= 0", source="Lemma 4, (10)")

step("lem4/centring_cost", "(x + mean)^p <= 2^(p - 1)*(x^p + mean^p)", "x >= 0, mean >= 0, 1 < p <= 2")
step("lem4/in_the_ball", "2^p*T^p*x^p <= 2^p*T^p*R^p", f"{bound.where}, 0 <= x <= R")
step(
    "lem4/signed_sum",
    "signed >= (n - lambda^2)*(2*Delta)",
    f"{SPLIT}, Delta > 0, lambda > 0, (2*s - n)^2 <= lambda^2*n, 2*Delta <= n/(2*s*(n - s))*signed",
    expect="refuted",
    repair="signed >= (n - lambda^2)*Delta",
    note="The factor 2 is too many. The next line already does without it, so the lemma stands.",
)

# What the two estimates of the mean give for n.
step(
    "lem4/rearrange",
    f"2^p*T^p*n*R^p/((n - lambda^2)^p*Delta^p*{LIKELY}) == 2^p*T^p*(R/Delta)^p/((1 - lambda^2/n)^p*{LIKELY})/n^(p - 1)",
    f"{bound.where}, lambda > 2*sqrt(log(2)), n > lambda^2",
)
step(
    "lem4/range",
    f"{LIKELY} > 0",
    "n integer, n >= 1, 0 < lambda < 2*sqrt(n)",
    expect="refuted",
    repair=step(
        "lem4/narrower_range", f"(1 - lambda^2/n)^p*{LIKELY} > 0", "1 < p <= 2, n >= 1, 2*sqrt(log(2)) < lambda < sqrt(n)"
    ),
    note="The proof divides by this, and by a power of 1 - lambda^2/n, so it needs a narrower range of lambda.",
)
FACTOR = f"2^p/((1 - lambda^2/n)^p*{LIKELY})"
step(
    "lem4/eight",
    f"{FACTOR} <= 3^p",
    "1 < p <= 2, lambda := 8, n integer, n >= 65",
    expect="refuted",
    repair=step("lem4/three", f"{FACTOR} <= 3^p", "1 < p <= 2, lambda := 3, n integer, n >= 58"),
    note="At n = 64 this divides by 0, and it fails up to n = 192. With lambda = 3 the lemma stands, with its 64.",
)
step("lem4/eight_later", f"{FACTOR} <= 3^p", "1 < p <= 2, lambda := 8, n integer, n >= 193", source="Lemma 4, mended")
step(
    "lem4/many_points",
    ["n + 64 <= (3^p*T^p*(R/Delta)^p)^(1/(p - 1)) + 64", f"== {bound.formula}"],
    f"{bound.where}, n >= 1, n^(p - 1) <= 3^p*T^p*(R/Delta)^p",
)
step("lem4/few_points", f"64 <= {bound.formula}", bound.where)

# The whole lemma. Averaging (8) over all signs needs no Chernoff bound. y[i] is the norm of a centred point, and Z is `signed`.
step = partial(step, source="Lemma 4, by averaging", budget=60)
SIGNS = "n integer, n >= 1, s[i] rademacher, Z sign_dependent"
SHATTERED = "Z >= 0, Z >= Delta*(n - sum(s[i], i, 1, n)^2/n)"
TYPE = "E[Z^p] <= T^p*sum(y[i]^p, i, 1, n)"
CENTRED = "all(0 <= y[i] <= 2*R, i, 1, n)"
meaning = assume(
    "lem4/dimension",
    "vc(R, Delta, T, p) == n",
    f"{bound.where}, {SIGNS}, {CENTRED}, {SHATTERED}, {TYPE}",
    exists="n, s, y, Z",
    model={"vc(R, Delta, T, p)": 1, "n": 1, "y[i]": 0, "Z": 0},
    source="What the dimension and the type mean: so many points are shattered, and each split's centroids are 2 Delta apart",
)
variance = step("lem4/variance", "E[sum(s[i], i, 1, n)^2] == n", "n integer, n >= 1, s[i] rademacher")
from_below = step("lem4/from_below", "E[Z] >= Delta*(n - 1)", f"Delta > 0, {SIGNS}, {SHATTERED}", uses=[variance])
jensen = step("lem4/jensen", "E[Z]^p <= E[Z^p]", "Z random, Z >= 0, 1 < p <= 2")
small = step("lem4/small_points", "sum(y[i]^p, i, 1, n) <= n*(2*R)^p", f"R > 0, 1 < p <= 2, n integer, n >= 1, {CENTRED}")
both_ways = step(
    "lem4/both_ways",
    "(Delta*(n - 1))^p <= T^p*n*(2*R)^p",
    f"{bound.where}, Delta*(n - 1) <= mean, n >= 1, mean^p <= moment, moment <= T^p*S, S <= n*(2*R)^p",
)
root = step("lem4/root", "n <= u^(p/(p - 1)) + 64", "u > 0, 1 < p <= 2, n >= 1, (n - 1)^p <= n*(2*u/3)^p")
solved = step(
    "lem4/solved",
    f"n <= {bound.formula}",
    f"{bound.where}, n >= 1, (Delta*(n - 1))^p <= T^p*n*(2*R)^p",
    uses=[root.at(u="3*T*R/Delta")],
)
any_points = step(
    "lem4/any_points",
    "(Delta*(n - 1))^p <= T^p*n*(2*R)^p",
    f"{bound.where}, {SIGNS}, {CENTRED}, {SHATTERED}, {TYPE}",
    uses=[from_below, jensen, small, both_ways.at(mean="E[Z]", moment="E[Z^p]", S="sum(y[i]^p, i, 1, n)")],
)
step("lem4/theorem", bound.statement(), uses=[meaning, any_points, solved.at(n="n")])
